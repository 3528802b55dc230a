package server

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"relaybay/internal/api"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

const (
	// loadPause joins a burst of changes into one load.
	loadPause = 50 * time.Millisecond
	// loadPatience keeps a connection that has been cut from holding up every machine.
	loadPatience = 15 * time.Second
	// retryPause is the wait after the database has failed.
	retryPause = 250 * time.Millisecond
)

// fleets keeps this replica's copy of the fleet.
type fleets struct {
	store   *store.Store
	current atomic.Pointer[fleet]
	loading sync.Mutex
}

// fleet is a store.Fleet, with the feeds that have been made of it.
type fleet struct {
	*store.Fleet
	// readAt is when its loading began, and superseded is closed once there is a later one.
	readAt     time.Time
	superseded chan struct{}
	// maps holds a func() (encodedMaps, error) for each set of projects that some machine reads.
	maps sync.Map
}

// latest gives a fleet that holds every change committed before the call, on any replica.
// So a machine that moves between replicas is never given an older feed than it has.
func (f *fleets) latest(ctx context.Context) (*fleet, error) {
	asked := time.Now()
	ctx, cancel := context.WithTimeout(ctx, loadPatience)
	defer cancel()
	revision, err := f.store.Revision(ctx)
	if known := f.current.Load(); err != nil || known != nil && known.Revision == revision {
		return known, err
	}
	f.loading.Lock()
	defer f.loading.Unlock()
	known := f.current.Load()
	if known != nil && (known.Revision == revision || known.readAt.After(asked)) {
		return known, nil
	}
	next := &fleet{readAt: time.Now(), superseded: make(chan struct{})}
	if next.Fleet, err = f.store.Fleet(ctx); err != nil {
		return nil, err
	}
	if f.current.Store(next); known != nil {
		close(known.superseded)
	}
	return next, nil
}

// knows reports whether a credential was a machine's at the last load.
func (f *fleets) knows(credential string) bool {
	known := f.current.Load()
	if known == nil {
		return false
	}
	_, err := known.Member(credential)
	return err == nil
}

// watch loads each change, which wakes the machines that wait, until the context ends.
func (f *fleets) watch(ctx context.Context, log *slog.Logger) {
	for failing := false; ; {
		known, err := f.latest(ctx)
		if err == nil {
			if failing {
				log.Info("the database is back")
			}
			failing = false
			time.Sleep(loadPause)
			_, err = f.store.WaitForChange(ctx, known.Revision)
		}
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			if !failing {
				log.Error("the database failed", "error", err)
			}
			failing = true
			time.Sleep(retryPause)
		}
	}
}

// encodedFeed is an api.Feed whose maps are shared with other machines', so that memory does not grow with both.
type encodedFeed struct {
	tag       string
	revision  int64
	maps, own []byte
}

func (e *encodedFeed) write(w io.Writer) {
	_, _ = fmt.Fprintf(w, `{"tag":%q,"revision":%d,"own":%s,"maps":`, e.tag, e.revision, e.own)
	_, _ = w.Write(e.maps)
	_, _ = io.WriteString(w, "}")
}

type encodedMaps struct {
	text   []byte
	digest string
}

func (f *fleet) feedOf(credential string) (*encodedFeed, error) {
	member, err := f.Member(credential)
	if err != nil {
		return nil, err
	}
	var readable strings.Builder
	for i := range f.Projects {
		if member.Reads(f.Projects[i].Slug) {
			readable.WriteString(f.Projects[i].Slug + " ")
		}
	}
	encode, _ := f.maps.LoadOrStore(readable.String(), sync.OnceValues(func() (encodedMaps, error) { return f.mapsOf(member) }))
	maps, err := encode.(func() (encodedMaps, error))()
	if err != nil {
		return nil, err
	}
	own, err := json.Marshal(member)
	return &encodedFeed{maps.digest + "." + digestOf(own), f.Revision, maps.text, own}, err
}

func (f *fleet) mapsOf(member *store.Member) (encodedMaps, error) {
	maps := api.Maps{Policy: f.Policy, Projects: []policy.Project{}}
	for _, project := range f.Projects {
		if project.Origin != "" {
			project.Root = "" // it is a folder on the machine that applied it; other machines go by the remote
		}
		if member.Reads(project.Slug) {
			maps.Projects = append(maps.Projects, project)
		}
	}
	text, err := json.Marshal(maps)
	return encodedMaps{text, digestOf(text)}, err
}

func digestOf(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:12])
}
