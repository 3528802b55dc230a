package store_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"relaybay/internal/testkit"
	"relaybay/internal/testkit/spooled"
	"relaybay/pkg/policy"
	"relaybay/pkg/spool"
	"relaybay/pkg/store"
)

// openReplicas opens several stores on one empty database at the same moment, and registers a project.
func openReplicas(t *testing.T, count int) []*store.Store {
	open, replicas := newDatabase(t), make([]*store.Store, count)
	testkit.Must(t, errors.Join(atOnce(count, func(i int) (err error) {
		if replicas[i], err = store.Open(t.Context(), open(), store.NoMachine{}); err == nil {
			t.Cleanup(func() { _ = replicas[i].Close() })
		}
		return err
	})...))
	_, err := asOwner(replicas[0]).Apply(t.Context(),
		&policy.Project{Slug: "shop", Environments: []policy.Environment{{Name: "live", Kind: policy.Live}}}, anyway)
	testkit.Must(t, err)
	return replicas
}

func asOwner(s *store.Store) *store.Session { return s.As(store.Identity{Door: store.DoorCLI}) }

func atOnce(count int, work func(i int) error) []error {
	var running sync.WaitGroup
	errs := make([]error, count)
	for i := range count {
		running.Go(func() { errs[i] = work(i) })
	}
	running.Wait()
	return errs
}

func successes(errs []error) int {
	return len(slices.DeleteFunc(errs, func(err error) bool { return err != nil }))
}

func TestWhatMayHappenOnceHappensOnceAcrossReplicas(t *testing.T) {
	replicas, ctx := openReplicas(t, 2), t.Context()
	call := spool.Event{Type: spool.LiveAction, At: time.Now(), Session: "s", Project: "shop", Environment: "live", Command: spooled.Text("dropdb shop")}
	batch := []spool.Event{call, call.WithDetail(spool.ApprovalAsked, spool.AgentDetail{Call: "c"})}
	testkit.Must(t, errors.Join(atOnce(8, func(i int) error { return replicas[i%2].TakeIn(ctx, "one batch", batch) })...))
	page, err := asOwner(replicas[0]).Journal(ctx, store.Filter{Type: store.LiveAction})
	if err != nil || len(page.Events) != 1 {
		t.Errorf("a batch that came eight times left %s, %v", toText(page), err)
	}
	for what, change := range map[string]func(*store.Session) error{
		"approving a call": func(s *store.Session) error { _, err := s.Approve(ctx, 1, 0, ""); return err },
		"adding a login":   func(s *store.Session) error { return s.AddAccount(ctx, "ana", 0) },
		"adding an environment": func(s *store.Session) error {
			_, err := s.AddEnvironment(ctx, "shop", &policy.Environment{Name: "test", Kind: policy.Test}, anyway)
			return err
		},
	} {
		errs := atOnce(8, func(i int) error { return change(asOwner(replicas[i%2])) })
		if text := fmt.Sprint(errs); successes(errs) != 1 || strings.Contains(text, "the store failed") {
			t.Errorf("%s: %s", what, text)
		}
	}
}

func TestEditsAtTheSameTimeAreAllKept(t *testing.T) {
	replicas, ctx := openReplicas(t, 2), t.Context()
	testkit.Must(t, errors.Join(atOnce(16, func(i int) (err error) {
		s, name := asOwner(replicas[i%2]), fmt.Sprintf("h%d.example", i)
		if i < 8 {
			_, err = s.EditEnvironment(ctx, "shop", "live", anyway, func(env *policy.Environment) error {
				env.Hosts = append(env.Hosts, name)
				return nil
			})
			return err
		}
		_, err = s.EditPolicy(ctx, anyway, func(p *policy.Policy) error {
			p.Rules = append(p.Rules, policy.Rule{ID: name, Program: "p", Effect: 2})
			return nil
		})
		return err
	})...))
	project, err := asOwner(replicas[1]).Project(ctx, "shop")
	testkit.Must(t, err)
	if hosts, rules := project.Environments[0].Hosts, project.Layers.Global.Rules; len(hosts) != 8 || len(rules) != 8 {
		t.Errorf("kept %v and %v", hosts, rules)
	}
}

func TestAReplicaIsWokenByAnothersChange(t *testing.T) {
	replicas := openReplicas(t, 2)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for range 3 {
		before, err := replicas[1].Revision(ctx)
		testkit.Must(t, err)
		testkit.Must(t, errors.Join(atOnce(2, func(i int) error {
			if i == 0 {
				time.Sleep(20 * time.Millisecond) // so that the other is most likely waiting by then
				_, err := asOwner(replicas[0]).Unlock(ctx, "shop", "live", "", time.Minute)
				return err
			}
			after, err := replicas[1].WaitForChange(ctx, before)
			if after != before+1 {
				t.Errorf("woken at revision %d, after %d", after, before)
			}
			return err
		})...))
	}
}

func TestAFollowerMissesNoEventWhileReplicasTakeThemIn(t *testing.T) {
	const senders, batches = 4, 10
	replicas, ctx := openReplicas(t, 2), t.Context()
	var sending atomic.Int64
	sending.Store(senders)
	seen := map[string]int{}
	testkit.Must(t, errors.Join(atOnce(senders+1, func(i int) error {
		if i < senders {
			defer sending.Add(-1)
			for batch := range batches {
				id := fmt.Sprint(i, "-", batch)
				// Text that PostgreSQL refuses as it stands.
				odd := spool.Event{Type: spool.LiveAction, At: time.Now(), Session: "s\x00", Project: "p\xff", ToolUseID: id, Command: spooled.Text("\x00 \xfe")}
				if err := replicas[i%2].TakeIn(ctx, id, []spool.Event{odd}); err != nil {
					return err
				}
			}
			return nil
		}
		for after, last := int64(-1), false; !last; {
			last = sending.Load() == 0
			page, err := asOwner(replicas[0]).Journal(ctx, store.Filter{Type: store.LiveAction, AfterID: after})
			if err != nil {
				return err
			}
			for _, event := range page.Events {
				seen[event.ToolUseID]++
			}
			after = page.Latest
		}
		return nil
	})...))
	if counts := slices.Collect(maps.Values(seen)); len(counts) != senders*batches || slices.Max(counts) != 1 {
		t.Errorf("the follower saw %v", seen)
	}
}
