package store_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"relaybay/internal/node"
	"relaybay/internal/testkit"
	"relaybay/pkg/config"
	"relaybay/pkg/home"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store"
)

var anyway = store.Options{Confirm: store.ConfirmAll}

// shop is a store that holds the sample project, with a clock that the test moves.
type shop struct {
	*node.Session
	t     testing.TB
	files *testkit.Sandbox
	dir   home.Dir
	now   time.Time
}

func openShop(t testing.TB) *shop {
	t.Helper()
	files := testkit.WorldFiles(t)
	s := &shop{t: t, files: files, dir: home.Dir(files.Data), now: time.Date(2026, 3, 10, 12, 0, 0, 0, time.Local)}
	opened := openNode(t, s.dir)
	opened.Now = func() time.Time { return s.now }
	s.Session = opened.As(store.Identity{Door: store.DoorCLI})
	project, err := config.ReadProject(files.Path("relaybay.toml"), policy.Policy{})
	testkit.Must(t, err)
	project.Root, project.Origin = snapshot.Place(files.Project)
	s.must(s.Apply(t.Context(), project, store.Options{}))
	return s
}

func (s *shop) must(_ any, err error) {
	s.t.Helper()
	testkit.Must(s.t, err)
}

func (s *shop) project() *store.Project {
	s.t.Helper()
	project, err := s.Project(s.t.Context(), "acme-shop")
	testkit.Must(s.t, err)
	return project
}

func (s *shop) production() *store.Environment { return &s.project().Environments[2] }

func (s *shop) set(options store.Options, key, value string) error {
	_, err := s.EditEnvironment(s.t.Context(), "acme-shop", "production", options,
		func(env *policy.Environment) error { return config.SetField(env, key, value) })
	return err
}

func TestOnlyWhatChangedGetsANewStamp(t *testing.T) {
	s := openShop(t)
	before, edited := s.project(), s.project().Map()
	s.now = s.now.Add(time.Hour)
	edited.Environments[2].Database[1].Notes = "ask first"
	edited.Environments[2].Name = "live"
	slices.Reverse(edited.Environments[:2])
	s.must(s.Apply(t.Context(), edited, store.Options{}))

	after := s.project()
	if moved, old := after.Environments[0], before.Environments[1]; moved.ID != old.ID || moved.Version != old.Version ||
		moved.Stamp != old.Stamp {
		t.Errorf("an environment that only moved was stamped: %+v", moved.Stamp)
	}
	for _, entry := range after.Environments[2].Entries {
		if entry.ChangedAt.Equal(s.now) != (entry.Path() == "database[1]") || entry.ChangedBy == "" {
			t.Errorf("%s has the stamp %+v", entry.Path(), entry.Stamp)
		}
	}
}

func TestAStaleFormIsRefused(t *testing.T) {
	s := openShop(t)
	form := store.Options{IfVersion: s.production().Version}
	s.must(s.RemoveEnvironment(t.Context(), "acme-shop", "local", store.Options{}))
	testkit.Must(t, s.set(form, "notes", "first"))
	if err := s.set(form, "notes", "second"); !errors.Is(err, store.ErrStale) {
		t.Errorf("got %v", err)
	}
	global, err := s.Policy(t.Context())
	testkit.Must(t, err)
	s.files.SetPolicy("# edited")
	_, err = s.EditPolicy(t.Context(), store.Options{IfVersion: global.Version}, func(*policy.Policy) error { return nil })
	if !errors.Is(err, store.ErrStale) {
		t.Errorf("got %v", err)
	}
}

func TestAConfirmationCoversOnlyWhatWasShown(t *testing.T) {
	s := openShop(t)
	refusal, ok := errors.AsType[*store.LoosensError](s.set(store.Options{}, "level", "ask"))
	if !ok || s.production().Level != "" {
		t.Fatal("live was loosened with no confirmation")
	}
	shown := store.Options{Confirm: store.ConfirmOnly(refusal.Loosens)}
	if _, ok := errors.AsType[*store.LoosensError](s.set(shown, "level", "full")); !ok {
		t.Error("consent to ask was taken for consent to full")
	}
	testkit.Must(t, s.set(shown, "level", "ask"))
}

func TestProblemsNameTheFormsField(t *testing.T) {
	_, err := openShop(t).EditEnvironment(t.Context(), "acme-shop", "production", anyway, func(env *policy.Environment) error {
		return config.SetEntry(env, "database", 1, map[string]string{"secret.env": "ghp_" + strings.Repeat("aB3x", 9)})
	})
	if problems, _ := errors.AsType[config.Problems](err); len(problems) != 1 ||
		problems[0].Field != "database[1].secret.env" || !problems[0].Secret {
		t.Errorf("got %v", err)
	}
}

func TestAnUnlockSurvivesApplyAndEndsByTheClock(t *testing.T) {
	s := openShop(t)
	s.must(s.Unlock(t.Context(), "acme-shop", "production", policy.CapKubectl, 30*time.Minute))
	edited := s.project().Map()
	edited.Environments[2].Notes, edited.Environments[2].Unlocks = "new", nil
	edited.Environments[1].Unlocks = []policy.Unlock{{Capability: policy.Default, Until: s.now.Add(time.Hour)}}
	s.must(s.Apply(t.Context(), edited, store.Options{}))
	if len(s.project().Environments[1].Unlocks) > 0 {
		t.Error("an edit made an unlock")
	}
	for _, want := range []policy.Verdict{policy.Pass, policy.Ask} {
		got, err := s.Check(t.Context(), s.files.Project, "kubectl --context acme-prod delete ns shop")
		if err != nil || got.Verdict != want {
			t.Errorf("at %v: got %v, %v; want %v", s.now, got.Verdict, err, want)
		}
		s.now = s.now.Add(30 * time.Minute)
	}
}

func TestAProposalIsStaleOnlyWhenWhatItTouchesHasChanged(t *testing.T) {
	s := openShop(t)
	propose := func(environment string, change map[string]any) int64 {
		p, err := s.Propose(t.Context(), "acme-shop", environment, change, "needed")
		testkit.Must(t, err)
		return p.ID
	}
	wants := map[int64]store.Status{
		propose("production", map[string]any{"hosts": "new.example"}): store.Waiting,
		propose("production", map[string]any{"level": "ask"}):         store.Stale,
		propose("staging", map[string]any{"level": "ask"}):            store.Stale,
		propose("local", map[string]any{"notes": "n"}):                store.Stale,
		propose("preview", map[string]any{"kind": "test"}):            store.Stale,
	}
	s.must(s.Edit(t.Context(), "acme-shop", anyway, func(p *policy.Project) error {
		p.Environments[2].Level, p.Environments[1].Kind = policy.LevelNone, policy.Live
		p.Environments[0] = policy.Environment{Name: "preview", Kind: policy.Local}
		return nil
	}))
	if s.project().Environments[1].MaySignIn {
		t.Error("sign-in stayed on through a change of kind")
	}
	for id, want := range wants {
		if p, err := s.Proposal(t.Context(), id); err != nil || p.Status != want {
			t.Errorf("proposal %d: got %+v, %v; want %s", id, p, err, want)
		}
		if _, err := s.Accept(t.Context(), id, store.ConfirmAll, ""); errors.Is(err, store.ErrStale) != (want == store.Stale) {
			t.Errorf("accepting proposal %d: %v", id, err)
		}
	}
}

func TestAProjectFromReorderingToRemoval(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	s.must(s.MoveEnvironment(ctx, "acme-shop", "production", 0, store.Options{}))
	s.must(s.Propose(ctx, "acme-shop", "local", map[string]any{"notes": "n"}, "worth knowing"))
	s.must(s.Unlock(ctx, "acme-shop", "production", "", time.Hour))
	s.shows(s.Lock(ctx, "acme-shop", "production"))("true")
	s.shows(s.Lock(ctx, "acme-shop", "production"))("false")
	overview := must(s.Overview(ctx, "acme-shop", 5))(t)
	s.shows([]string{overview.Project.Environments[0].Name, overview.Proposals[0].Reason}, nil)(`"production","worth knowing"`)

	s.must(s.RemoveProject(ctx, "acme-shop", anyway))
	s.shows(s.CountProposals(ctx, store.ProposalFilter{All: true}))("[0]")
	s.shows(s.Event(ctx, must(s.Journal(ctx, store.Filter{}))(t).Latest))("removed the project")
}
