package store_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"relaybay/internal/testkit"
	"relaybay/internal/testkit/spooled"
	"relaybay/pkg/access"
	"relaybay/pkg/policy"
	"relaybay/pkg/spool"
	"relaybay/pkg/store"
)

// spoolActions spools live actions from the last five days, out of order and with shared times.
func (s *shop) spoolActions(count int) []spool.Event {
	random := rand.New(rand.NewPCG(1, 2))
	events := make([]spool.Event, count)
	for i := range events {
		events[i] = spool.Event{
			Type: spool.LiveAction, At: s.now.Add(-time.Duration(random.IntN(100)) * time.Hour), ToolUseID: fmt.Sprint(i), Masked: true,
			Reveals: i%3 == 0,
			Project: []string{"acme-shop", "blog"}[random.IntN(2)], Environment: []string{"production", "eu"}[random.IntN(2)],
			Verdict: policy.Verdict(random.IntN(4)), Effect: policy.Effect(1 + random.IntN(4)),
			Command: spooled.Text([]string{"kubectl get pods", `psql -c "DROP TABLE t"`, "ssh w1 rm 100%"}[random.IntN(3)]),
		}
	}
	s.must(spool.Append(s.dir, events...))
	return events
}

// all pages through a filter and gives the calls' ids.
func (s *shop) all(t rapid.TB, filter store.Filter) (ids []string) {
	for {
		page, err := s.Journal(s.t.Context(), filter)
		if err != nil {
			t.Fatal(err)
		}
		for _, event := range page.Events {
			ids = append(ids, event.ToolUseID)
		}
		if page.Next == 0 {
			return ids
		}
		if filter.AfterID != 0 {
			filter.AfterID = page.Latest
		} else {
			filter.BeforeID = page.Next
		}
	}
}

func TestEveryFilterPagesThroughExactlyItsEvents(t *testing.T) {
	s := openShop(t)
	events := s.spoolActions(120)
	testkit.Property(t, func(t *rapid.T) {
		one := func(choices ...string) string { return rapid.SampledFrom(append(choices, "", "")).Draw(t, "choice") }
		f := store.Filter{
			Project: one("acme-shop"), Environment: one("eu"), Verdict: one("pass", "deny"), Effect: one("read"), Type: store.LiveAction,
			Search: one("drop table", "KUBE", "rm", `"DROP`, "0% w1", "NOT *", "zq", "%", `"`, "-C", "w"), Limit: rapid.IntRange(5, 60).Draw(t, "limit"),
			Since: s.now.Add(-time.Duration(rapid.IntRange(0, 200).Draw(t, "since")) * time.Hour), Until: s.now.Add(-time.Hour),
			AfterID: rapid.Int64Range(-1, 0).Draw(t, "forwards"), Reveals: one("reveals") != "",
		}
		var want []string
		for _, e := range events {
			is := func(wanted, value string) bool { return wanted == "" || wanted == value }
			lacks := func(word string) bool {
				return !strings.Contains(strings.ToLower(e.Command.String()), strings.ToLower(word))
			}
			if is(f.Project, e.Project) && is(f.Environment, e.Environment) && is(f.Verdict, e.Verdict.String()) && is(f.Effect,
				e.Effect.String()) &&
				(e.Reveals || !f.Reveals) && !e.At.Before(f.Since) && e.At.Before(f.Until) && !slices.ContainsFunc(strings.Fields(f.Search), lacks) {
				want = append(want, e.ToolUseID)
			}
		}
		got := s.all(t, f)
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Fatalf("%+v:\n got %v\nwant %v", f, got, want)
		}
	})
}

func TestATallyCountsWhatItsFilterLists(t *testing.T) {
	s := openShop(t)
	s.spoolActions(120)
	for _, filter := range []store.Filter{
		{}, {Project: "acme-shop"}, {Verdict: "deny"}, {Project: "blog", Verdict: "ask"}, {Environment: "eu"}, {Search: "drop"},
		{Outcome: store.Blocked, Effect: "read"}, {Since: s.now.Add(-30 * time.Hour), Until: s.now.Add(-time.Hour)},
	} {
		filter.Limit = store.MaxPage
		page, err := s.Journal(t.Context(), filter)
		testkit.Must(t, err)
		tally, err := s.Tally(t.Context(), filter, 7)
		if err != nil || tally.Matches != len(page.Events) || tally.Matches == 0 {
			t.Fatalf("%+v: %d listed, %+v, %v", filter, len(page.Events), tally, err)
		}
		for _, day := range tally.Days {
			var want [4]int
			for _, e := range page.Events {
				if e.Type == store.LiveAction && e.At.YearDay() == day.Date.YearDay() {
					want[slices.Index(policy.VerdictNames, e.Verdict)]++
				}
			}
			if day.Counts != want {
				t.Errorf("%+v on %v: got %v, want %v", filter, day.Date, day.Counts, want)
			}
		}
	}
}

func TestDailyCountsAndSearchFollowAPrune(t *testing.T) {
	s := openShop(t)
	events, cut := s.spoolActions(200), s.now.Add(-50*time.Hour)
	s.must(s.Prune(t.Context(), cut, store.Options{}))
	events = slices.DeleteFunc(events, func(e spool.Event) bool { return e.At.Before(cut) })
	for _, project := range []string{"", "blog"} {
		days, err := s.Days(t.Context(), project, 7)
		testkit.Must(t, err)
		for _, day := range days {
			var want [4]int
			for _, e := range events {
				if e.At.YearDay() == day.Date.YearDay() && (project == "" || e.Project == project) {
					want[e.Verdict]++
				}
			}
			if day.Counts != want {
				t.Errorf("%q on %v: got %v, want %v", project, day.Date, day.Counts, want)
			}
		}
	}
	gets := slices.DeleteFunc(events, func(e spool.Event) bool { return e.Command.String() != "kubectl get pods" })
	if got := s.all(t, store.Filter{Search: "pods"}); len(got) != len(gets) {
		t.Errorf("the search found %d events of %d", len(got), len(gets))
	}
}

func TestOutcomesReachTheirOwnCall(t *testing.T) {
	s := openShop(t)
	event := func(kind spool.Type, session, id string, verdict policy.Verdict) spool.Event {
		return spool.Event{Type: kind, At: s.now, Project: "acme-shop", Session: session, ToolUseID: id, Verdict: verdict}
	}
	s.must(spool.Append(s.dir, event(spool.LiveAction, "a", "1", policy.Ask), event(spool.LiveAction, "b", "1", policy.Ask),
		event(spool.LiveAction, "a", "2", policy.Warn), event(spool.LiveAction, "a", "3", policy.Deny), event(spool.Ran, "a", "1", 0)))
	testkit.Must(t, s.Node.TakeInSpool(t.Context()))
	s.must(spool.Append(s.dir, event(spool.Failed, "a", "2", 0), event("from.the.future", "a", "1", 0)))
	page, err := s.Journal(t.Context(), store.Filter{Type: store.LiveAction})
	testkit.Must(t, err)
	var got []store.Outcome
	for _, e := range page.Events {
		got = append(got, e.Outcome)
	}
	if want := []store.Outcome{store.Blocked, store.Failed, store.NotRun, store.Ran}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAShortWordIsFoundHoweverManyWaysItGoesOn(t *testing.T) {
	s := openShop(t)
	events := []spool.Event{{Command: spooled.Text("echo 删除")}, {Command: spooled.Text("ssh w1 ЯД")}}
	for i := range 100 {
		events = append(events, spool.Event{Command: spooled.Text(fmt.Sprintf("echo #%02d", i))})
	}
	for i := range events {
		events[i].Type, events[i].At = spool.LiveAction, s.now
	}
	s.must(spool.Append(s.dir, events...))
	for word, want := range map[string]int{"#": 100, "#7": 10, "#x": 0, "删除": 1, "除": 1, "яд": 1, "echo #": 100} {
		if got := len(s.all(t, store.Filter{Search: word})); got != want {
			t.Errorf("%q: got %d events, want %d", word, got, want)
		}
	}
}

func TestATeammatePagesThroughTheirFewEventsAmongManyHidden(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	testkit.Must(t, s.AddAccount(ctx, "ana", 0))
	testkit.Must(t, s.AddGrant(ctx, store.Grant{Role: access.RoleViewer, User: "ana"}))
	token, err := s.NewToken(ctx, "ana")
	testkit.Must(t, err)
	var want []string
	for i := range 300 {
		event := spool.Event{Type: spool.LiveAction, At: s.now.Add(time.Duration(i/2) * time.Second), Project: "acme-shop",
			Session: "hidden", ToolUseID: fmt.Sprint(i)}
		if i%25 < 2 {
			event.Session = fmt.Sprint("hers-", i%3)
			event, want = event.WithDetail(spool.LiveAction, spool.AgentDetail{Account: access.HolderOf(token).Account}),
				append(want, event.ToolUseID)
		}
		s.must(spool.Append(s.dir, event))
	}
	slices.Reverse(want)
	s.Session = s.Node.As(store.Identity{Door: store.DoorCLI, Token: token})
	if got := s.all(t, store.Filter{Type: store.LiveAction, Limit: 5}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
