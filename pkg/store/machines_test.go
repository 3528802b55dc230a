package store_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"relaybay/internal/testkit"
	"relaybay/internal/testkit/spooled"
	"relaybay/pkg/access"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/spool"
	"relaybay/pkg/store"
)

// laptop is a joined machine, with the token of its person.
type laptop struct {
	store.Membership
	token string
}

func (s *shop) join(login, role, workspace string) laptop {
	s.t.Helper()
	ctx := s.t.Context()
	testkit.Must(s.t, s.AddAccount(ctx, login, 0))
	testkit.Must(s.t, s.AddGrant(ctx, store.Grant{Role: role, User: login, Workspace: workspace}))
	token, err := s.NewToken(ctx, login)
	testkit.Must(s.t, err)
	joined, err := s.Node.Join(ctx, token, "Laptop.local", store.MachineReport{Version: "1"})
	testkit.Must(s.t, err)
	return laptop{joined, token}
}

func (s *shop) on(l laptop, token string) *store.Session {
	return s.Node.Store.As(store.Identity{Door: store.DoorCLI, Machine: l.Credential, Token: token})
}

func (s *shop) send(l laptop, batch string, events ...spool.Event) {
	s.t.Helper()
	testkit.Must(s.t, s.Node.TakeInFrom(s.t.Context(), l.Credential, batch, events))
}

func (s *shop) member(l laptop) *store.Member {
	s.t.Helper()
	fleet, err := s.Node.Fleet(s.t.Context())
	testkit.Must(s.t, err)
	member, err := fleet.Member(l.Credential)
	testkit.Must(s.t, err)
	return member
}

func (s *shop) callOnLive(command string) spool.Event {
	return spool.Event{
		Type: spool.LiveAction, At: s.now, Client: "codex", Session: "same", ToolUseID: "call", Command: spooled.Text(command),
		Project: "acme-shop", Environment: "production", Effect: policy.Write, Verdict: policy.Ask,
	}
}

func TestAMachinesEventsAreUntrusted(t *testing.T) {
	s := openShop(t)
	ana, ben := s.join("ana", access.RoleMember, "acme-shop"), s.join("ben", access.RoleMember, "acme-shop")
	secret := access.Holder{Account: 7}.Token(strings.Repeat("Q7", 14))
	forged := s.callOnLive("deploy\x00 "+secret).WithDetail(spool.LiveAction, spool.AgentDetail{Account: 1})
	forged.At = s.now.Add(time.Hour)
	elsewhere := s.callOnLive("elsewhere")
	elsewhere.Project = "payroll"
	for range 2 {
		s.send(ana, "1", forged, elsewhere)
	}
	s.send(ben, "1", spool.Event{Type: spool.Ran, Session: "same", ToolUseID: "call"}, s.callOnLive("restart"))

	page, err := s.Journal(t.Context(), store.Filter{Type: store.LiveAction, Person: "Ana", Machine: ana.Machine, Client: "codex"})
	if testkit.Must(t, err); len(page.Events) != 2 || ana.Machine == ben.Machine {
		t.Fatalf("%s and %s gave %+v", ana.Machine, ben.Machine, page.Events)
	}
	got := page.Events[1]
	if got.Command != "deploy [masked]" || got.At.After(s.now) || got.Outcome != store.NotRun || page.Events[0].Project != "" {
		t.Errorf("got %+v", page.Events)
	}
	agents, err := s.Agents(t.Context(), store.AgentFilter{})
	if testkit.Must(t, err); len(agents) != 2 || agents[1].Owner != "ana" || agents[1].Machine != ana.Machine || agents[0].Owner != "ben" {
		t.Errorf("got %+v", agents)
	}
}

// A batch that the store fails on is sent for ever, and holds up all of that machine's later events.
func TestNoEventMakesItsBatchFail(t *testing.T) {
	s := openShop(t)
	ana, batches := s.join("ana", access.RoleAdmin, ""), 0
	text := rapid.SampledFrom([]string{"", "a", "A", "acme-shop", "*", "%", "\x00", "\xff", "é/..", "'", strings.Repeat("long", 4000)})
	types := rapid.SampledFrom([]spool.Type{
		spool.LiveAction, spool.Ran, spool.Started, spool.Ended, spool.Claimed, spool.ApprovalAsked, spool.PullRequestOpened, spool.Gap, "new",
	})
	event := rapid.Custom(func(t *rapid.T) spool.Event {
		draw := func() string { return text.Draw(t, "text") }
		return spool.Event{
			At: time.UnixMilli(rapid.Int64Range(-1<<50, 1<<50).Draw(t, "at")), Client: draw(), Session: draw(), Subagent: draw(), AgentType: draw(),
			ToolUseID: draw(), Command: spooled.Text(draw()), Dir: draw(), Project: draw(), Environment: draw(), Rule: draw(),
		}.WithDetail(types.Draw(t, "type"), spool.AgentDetail{
			Agent: rapid.Int64Range(-1, 9).Draw(t, "agent"), Client: draw(), Cleared: true, Claim: draw(), Call: draw(), Code: draw(), PullRequest: draw(),
		})
	})
	testkit.Property(t, func(t *rapid.T) {
		batches++
		if err := s.Node.TakeInFrom(s.t.Context(), ana.Credential, fmt.Sprint(batches), rapid.SliceOfN(event, 1, 8).Draw(t, "events")); err != nil {
			t.Fatal(err)
		}
	})
	s.must(s.Journal(t.Context(), store.Filter{}))
	s.must(s.Agents(t.Context(), store.AgentFilter{}))
	s.must(s.Approvals(t.Context(), store.ProposalFilter{}))
	s.must(s.Node.Fleet(t.Context()))
}

func TestBatchesThatArriveTogetherAreEachTakenInOnce(t *testing.T) {
	s := openShop(t)
	laptops := []laptop{s.join("ana", access.RoleMember, ""), s.join("ben", access.RoleMember, "")}
	var sending sync.WaitGroup
	for i := range 60 {
		sending.Go(func() {
			l, id := laptops[i%2], fmt.Sprint(i/6) // each id comes three times from each machine
			call := s.callOnLive(l.Person + id)
			call.ToolUseID = id
			events := []spool.Event{call}
			if l.Person == "ana" {
				events = append(events, spool.Event{Type: spool.Ran, Session: call.Session, ToolUseID: id})
			}
			if err := s.Node.TakeInFrom(t.Context(), l.Credential, id, events); err != nil {
				t.Error(err)
			}
		})
	}
	sending.Wait()
	page, err := s.Journal(t.Context(), store.Filter{Type: store.LiveAction})
	testkit.Must(t, err)
	seen := map[string]bool{}
	for _, e := range page.Events {
		if seen[e.Command] || !strings.HasPrefix(e.Command, e.Person) || (e.Outcome == store.Ran) != (e.Person == "ana") {
			t.Errorf("got %+v", e)
		}
		seen[e.Command] = true
	}
	if len(seen) != 20 {
		t.Errorf("got %v", seen)
	}
}

func TestASecondPersonsApprovalReachesOneMachine(t *testing.T) {
	s := openShop(t)
	s.files.SetPolicy("guard.approval = 'other'\nnotify.webhook.env = 'CHAT'")
	ana, ben := s.join("ana", access.RoleAdmin, "acme-shop"), s.join("ben", access.RoleAdmin, "acme-shop")
	s.send(ana, "1", s.callOnLive("restart").WithDetail(spool.ApprovalAsked, spool.AgentDetail{Call: "fingerprint"}))
	s.send(ben, "1", s.callOnLive("look"))

	if _, err := s.on(ana, ana.token).Approve(t.Context(), 1, 0, ""); err == nil || !strings.Contains(err.Error(), "second person") {
		t.Fatalf("her own approval: %v", err)
	}
	if _, err := s.on(ben, "").Approve(t.Context(), 1, 0, ""); !errors.Is(err, access.NeedsPerson{}) {
		t.Fatalf("a machine's approval: %v", err)
	}
	s.must(s.on(ben, ben.token).Approve(t.Context(), 1, 0, ""))
	key := snapshot.SessionKey("same")
	if hers, his := s.member(ana).Records[key], s.member(ben).Records[key]; !strings.Contains(string(hers), "fingerprint") || his != nil {
		t.Errorf("her machine has %q, and his %q", hers, his)
	}

	notice, _, err := s.Node.NextNotice(t.Context())
	if testkit.Must(t, err); notice == nil || notice.Detail != "restart" || !strings.Contains(notice.Headline, "of ana") {
		t.Fatalf("got %+v", notice)
	}
	testkit.Must(t, s.Node.SettleNotice(t.Context(), notice, false))
	if early, waiting, _ := s.Node.NextNotice(t.Context()); early != nil || !waiting {
		t.Errorf("a notice that failed came again at once, or was lost")
	}
	s.now = s.now.Add(time.Second)
	if again, _, _ := s.Node.NextNotice(t.Context()); again == nil || again.Tries != 2 {
		t.Errorf("got %+v", again)
	}
}

func TestAMachineReadsWhatItsPersonDoesUntilItIsRevoked(t *testing.T) {
	s := openShop(t)
	ana, ben := s.join("ana", access.RoleViewer, "acme-shop"), s.join("ben", access.RoleViewer, "")
	s.send(ana, "1", s.callOnLive("look"))
	testkit.Must(t, s.RemoveGrant(t.Context(), store.Grant{Role: access.RoleViewer, User: "ana", Workspace: "acme-shop"}))
	herAgent := s.Node.Store.As(store.Identity{Door: store.DoorMCP, Machine: ana.Credential, Session: "same"})
	if _, err := herAgent.Project(t.Context(), "acme-shop"); err == nil || s.member(ana).Reads("acme-shop") {
		t.Error("her machine reads the map without a grant")
	}
	testkit.Must(t, s.AddToGroup(t.Context(), "ops", "ana"))
	testkit.Must(t, s.AddGrant(t.Context(), store.Grant{Role: access.RoleViewer, Group: "ops", Workspace: "acme-shop"}))
	if !s.member(ana).Reads("acme-shop") || s.member(ana).Reads("payroll") {
		t.Error("her group's grant does not reach her machine as it is")
	}

	testkit.Must(t, s.Node.NoteReport(t.Context(), ben.Credential, store.MachineReport{Status: &store.MachineStatus{HookOn: true}}))
	if err := s.on(ben, ben.token).RevokeMachine(t.Context(), ana.Machine); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("he revoked her machine: %v", err)
	}
	testkit.Must(t, s.on(ana, ana.token).RevokeMachine(t.Context(), ana.Machine))
	if _, err := s.on(ana, ana.token).Me(t.Context()); !errors.Is(err, store.ErrRevoked) {
		t.Errorf("got %v", err)
	}
	machines, err := s.Machines(t.Context())
	if testkit.Must(t, err); len(machines) != 2 || machines[0].State != store.MachineRevoked || machines[1].State != store.MachineUnguarded {
		t.Errorf("got %+v", machines)
	}
	s.now = s.now.AddDate(0, 0, 5)
	if own, _ := s.on(ben, "").Machines(t.Context()); len(own) != 1 || own[0].State != store.MachineSilent {
		t.Errorf("got %+v", own)
	}
	testkit.Must(t, s.Node.Leave(t.Context(), ben.Credential))
}

func TestReplicasShareTheDashboardsSessions(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	kept, until := s.Node.Browsers(), s.now.Add(time.Hour)
	for i, key := range []string{"a", "b", "b", "c"} {
		if added, err := kept.Add(ctx, key, "ana", []byte{0, byte(i)}, until, 2); err != nil || added == (i == 2) {
			t.Fatalf("adding %s gave %v, %v", key, added, err)
		}
	}
	testkit.Must(t, kept.Replace(ctx, "b", []byte("new")))
	oldest, _ := kept.Get(ctx, "a")
	taken, _ := kept.Take(ctx, "b")
	again, _ := kept.Take(ctx, "b")
	s.now = until
	if expired, _ := kept.Get(ctx, "c"); oldest != nil || string(taken) != "new" || again != nil || expired != nil {
		t.Errorf("got %q, %q, %q, %q", oldest, taken, again, expired)
	}
}
