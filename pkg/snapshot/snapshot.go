// Package snapshot is the compiled, read-only copy of the store that the hook judges by,
// so that the hook takes no database lock and needs no daemon.
package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"relaybay/pkg/access"
	"relaybay/pkg/home"
	"relaybay/pkg/policy"
	"relaybay/pkg/textfile"
)

// The reasons for which a snapshot must be published again before a call is judged.
var (
	ErrMissing = errors.New("the snapshot is missing")
	ErrDamaged = errors.New("the snapshot is damaged")
	ErrStale   = errors.New("the snapshot is older than the store or policy.toml")
)

// MaxPolicyBytes is the largest policy.toml that is read.
const MaxPolicyBytes = 1 << 20

// Snapshot reads records as they are asked for. It is not safe for concurrent use.
// A look-up that meets damage gives nothing and sets Err, which the caller checks once at the end.
type Snapshot struct {
	// Home is the folder that the snapshot belongs to.
	Home home.Dir
	// Empty says that no project is registered.
	Empty bool
	// PolicyProblem says why policy.toml is not the policy in force, if it is not.
	PolicyProblem string
	// Holder is who the judged agent's token says it is. Whoever opens the snapshot may set it; see Person.
	Holder access.Holder

	file     *os.File
	table    *table
	source   string
	projects map[string]*policy.Project
	global   *policy.Policy
	err      error

	// now is set by WatchClock, and unlockSeen is when an earlier call last saw an unlock.
	now, unlockSeen time.Time
	// hasFolders says that some project's file lies below the top of its repository.
	hasFolders bool
	// ignoresFiles is set on the snapshot of an unapplied file, which has only that one map.
	ignoresFiles bool
	// What has been worked out so far, by folder or by project and environment.
	locations    map[string]*Location
	repositories map[string]repository
	ownNames     map[string][]Name
	checkouts    map[string]checkout
	files        map[string]*ProjectFile
	live         map[[2]string]bool
}

// Open opens the published snapshot, provided that it is up to date.
func Open(dir home.Dir) (*Snapshot, error) {
	if abandoned(dir) {
		return nil, ErrStale
	}
	s := &Snapshot{Home: dir}
	contents, size, err := s.openFile(dir.Path(publishedFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrMissing
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the snapshot: %w", err)
	}
	s.table, err = openTable(contents, size)
	if err == nil {
		err = s.readState()
	}
	if text, _ := PolicyText(dir); err == nil && s.source != fingerprint(text) {
		err = ErrStale
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// maxReadWhole is the size up to which one read costs less than those of a call's look-ups.
const maxReadWhole = 16 << 10

// openFile keeps the file open until Close. Windows could publish nothing for that long, so there it is read at once.
func (s *Snapshot) openFile(path string) (contents io.ReaderAt, size int64, err error) {
	if runtime.GOOS == "windows" {
		data, err := robustio.ReadFile(path)
		return bytes.NewReader(data), int64(len(data)), err
	}
	if s.file, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0); err != nil {
		return nil, 0, err
	}
	info, err := s.file.Stat()
	if err != nil {
		s.Close()
		return nil, 0, err
	}
	if info.Size() <= maxReadWhole {
		data := make([]byte, info.Size())
		n, _ := s.file.ReadAt(data, 0) // what is cut short is found to be damaged
		return bytes.NewReader(data[:n]), info.Size(), nil
	}
	return s.file, info.Size(), nil
}

// InMemory compiles contents without publishing them, to judge by a map that is not stored.
func InMemory(dir home.Dir, contents Contents) (*Snapshot, error) {
	data, err := compile(contents)
	if err != nil {
		return nil, err
	}
	return fromBytes(dir, data)
}

func fromBytes(dir home.Dir, data []byte) (*Snapshot, error) {
	table, err := openTable(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	s := &Snapshot{Home: dir, table: table}
	return s, s.readState()
}

// PolicyText reads policy.toml; a missing file is an empty one. With an error, the text stands for that
// error, so that a file which stays unreadable is not taken for a fresh edit on every call.
func PolicyText(dir home.Dir) (string, error) {
	text, err := textfile.Read(dir.Policy(), MaxPolicyBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "\x00unreadable", err
	}
	return text, nil
}

func (s *Snapshot) readState() error {
	fields := strings.SplitN(string(s.get(keyState)), "\n", 4)
	if len(fields) != 4 {
		return ErrDamaged
	}
	s.source, s.Empty, s.hasFolders, s.PolicyProblem = fields[0], fields[1] == "0", fields[2] == "true", fields[3]
	return nil
}

// Close releases the file.
func (s *Snapshot) Close() {
	if s.file != nil {
		_ = s.file.Close() // nothing was written
	}
}

// Err gives ErrDamaged if any look-up so far met damage.
func (s *Snapshot) Err() error { return s.err }

func (s *Snapshot) get(key string) []byte {
	value, err := s.table.get(key)
	if err != nil {
		s.err = err
	}
	return value
}

// fields gives the fields of a record that holds rows of a width.
func (s *Snapshot) fields(key string, width int) []string {
	var fields []string
	for record := s.get(key); len(record) > 0 || len(fields)%width != 0; {
		field, rest, ok := cutField(record)
		if !ok {
			s.err = ErrDamaged
			return nil
		}
		fields, record = append(fields, string(field)), rest
	}
	return fields
}

// cached gives what a cache holds for a key, working it out the first time.
func cached[V any](cache *map[string]V, key string, compute func() V) V {
	value, known := (*cache)[key]
	if !known {
		value = compute()
		if *cache == nil {
			*cache = map[string]V{}
		}
		(*cache)[key] = value
	}
	return value
}

func (s *Snapshot) decode(data []byte, into any) bool {
	if len(data) > 0 && json.Unmarshal(data, into) != nil {
		s.err = ErrDamaged
		return false
	}
	return len(data) > 0
}

// Record gives one of Contents.Records, or nil.
func (s *Snapshot) Record(key string) []byte { return s.get(keyRecord + key) }

// HasRules reports whether any owner's rule may cover a program.
func (s *Snapshot) HasRules(program string) bool {
	return s.get(keyRule+program) != nil || s.get(keyRule+"*") != nil
}

// Layers gives the policies that hold for a project, or outside any project for nil.
func (s *Snapshot) Layers(project *policy.Project) policy.Layers {
	if s.global == nil {
		s.global = &policy.Policy{}
		s.decode(s.get(keyPolicy), s.global)
	}
	layers := policy.Layers{Global: *s.global}
	if project != nil {
		layers.Project = project.Policy
	}
	if layers.NeedsSecondPerson(policy.Live) {
		layers.Person = s.Person()
	}
	return layers
}

// Slugs lists the projects, oldest first.
func (s *Snapshot) Slugs() []string { return s.fields(keySlugs, 1) }

// Map gives a project with its access entries, or nil.
func (s *Snapshot) Map(slug string) *policy.Project {
	var project policy.Project
	if !s.decode(s.get(keyMap+slug), &project) {
		return nil
	}
	return &project
}

// Project gives a project, or nil. Its environments come without their access entries: see ProjectNames.
func (s *Snapshot) Project(slug string) *policy.Project {
	if project, read := s.projects[slug]; read || slug == "" {
		return project
	}
	var record projectRecord
	if !s.decode(s.get(keyProject+slug), &record) {
		return nil
	}
	project := &policy.Project{Slug: slug, Name: record.Name, Root: record.Root, Origin: record.Origin, Folder: record.Folder}
	s.decode(record.Policy, &project.Policy)
	for _, env := range record.Environments {
		project.Environments = append(project.Environments, policy.Environment{
			Name: env.Name, Kind: env.Kind, BaseURL: env.BaseURL, Level: env.Level, Levels: env.Levels, Unlocks: s.withoutEnded(env.Unlocks),
		})
	}
	if s.projects == nil {
		s.projects = map[string]*policy.Project{}
	}
	s.projects[slug] = project
	return project
}
