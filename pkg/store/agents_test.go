package store_test

import (
	"fmt"
	"testing"
	"time"

	"relaybay/internal/testkit"
	"relaybay/internal/testkit/spooled"
	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/spool"
	"relaybay/pkg/store"
)

func TestASpawnedAgentFromItsPromptToItsPurge(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	testkit.Must(t, s.AddAccount(ctx, "ana", 0))
	testkit.Must(t, s.AddToGroup(ctx, "ops"))
	id := must(s.Spawn(ctx, store.Spawn{Slug: "lead", Prompt: "Begin."}))(t).Agent.ID
	s.must(s.Spawn(ctx, store.Spawn{Slug: "lead/tests", Prompt: "Test."}))
	s.shows(s.SetAgent(ctx, "lead", store.AgentSettings{
		AccessSetting: store.AccessSetting{Access: access.Selected, Users: []string{"ana"}, Groups: []string{"ops"}},
	}))(`"users":["ana"],"groups":["ops"]`)
	begin := func(prompt string) *store.Run {
		run := must(s.Node.NextRun(ctx, id))(t)
		s.shows(run, s.Node.BeginRun(ctx, run))(prompt)
		return run
	}
	testkit.Must(t, s.Node.GiveBack(ctx, begin("Begin.")))
	s.must(s.Send(ctx, "lead", "And then this."))
	run := begin(`Begin.\n\nrelaybay: follow-up from`)
	run.Resume = true
	testkit.Must(t, s.Node.RecordRun(ctx, run, store.HistoryEntry{Kind: store.HistoryOutput, Text: "Done\x00."}))

	s.must(spool.Append(s.dir, spool.Event{At: s.now, Session: "cleared"}.WithDetail(spool.Started, spool.AgentDetail{Agent: id, Cleared: true})))
	itself := s.Node.As(store.Identity{Door: store.DoorMCP, Token: run.Token})
	s.shows(itself.Self(ctx))("lead")
	s.shows(itself.EditTasks(ctx, "lead", func(tasks []store.Task) ([]store.Task, error) {
		return append(tasks, store.Task{Title: "b", Status: store.TaskInProgress}, store.Task{Title: "a"}), nil
	}))(`[{"title":"b","status":"in_progress"},{"title":"a","status":"pending"}]`)
	s.shows(s.Sleep(ctx, "lead"))(`"state":"asleep"`)
	s.shows(s.Wake(ctx, "lead"))(`"waiting_follow_ups":1`)
	s.shows(s.Attach(ctx, "lead", store.Options{}))(`"Resume":true`)
	s.shows(s.Agents(ctx, store.AgentFilter{Under: "lead", Active: true, Offset: 1, Limit: 5}))(`"slug":"lead/tests"`, `"parent":"lead"`)
	s.shows(s.History(ctx, "lead", 0))("And then this.", "Done", "woke it")

	if stopped := must(s.Stop(ctx, "lead"))(t); len(stopped) != 2 || !s.Node.Revoked(ctx, run) {
		t.Errorf("stopped %v, and the credential is revoked: %v", stopped, s.Node.Revoked(ctx, run))
	}
	s.shows(s.Spawn(ctx, store.Spawn{Slug: "lead", Resurrect: true, Prompt: "Again."}))(`"session":"cleared"`)
	s.must(s.Spawn(ctx, store.Spawn{Slug: "lead", ForceNew: true, Prompt: "Afresh."}))
	if purged := must(s.Purge(ctx, fmt.Sprint("lead~", id)))(t); len(purged) != 2 {
		t.Errorf("purged %v", purged)
	}
	s.shows(s.CountAgents(ctx, store.AgentFilter{}))("[1]")
}

func TestASessionFromItsStartUntilItIsForgotten(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	report := func(session, subagent string, kind spool.Type, detail spool.AgentDetail) {
		event := spool.Event{At: s.now, Session: session, Subagent: subagent, Project: "acme-shop", Command: spooled.Text("make deploy")}
		s.must(spool.Append(s.dir, event.WithDetail(kind, detail)))
	}
	report("first", "", spool.Started, spool.AgentDetail{Client: "7"})
	report("first", "helper", spool.Started, spool.AgentDetail{})
	report("first", "", spool.Ended, spool.AgentDetail{})
	report("second", "", spool.Started, spool.AgentDetail{Client: "7", Cleared: true})
	report("second", "", spool.Started, spool.AgentDetail{Client: "7"})
	report("second", "", spool.PullRequestOpened, spool.AgentDetail{PullRequest: "acme/shop#1"})
	for _, call := range []string{"a", "b", "c"} {
		report("second", "", spool.ApprovalAsked, spool.AgentDetail{Call: call, Code: spool.RequestCodePrefix + call})
	}
	report("second", "", spool.Ran, spool.AgentDetail{Call: "a"})

	// The MCP server still knows the session that the client was launched with.
	s.shows(s.Node.As(store.Identity{Door: store.DoorMCP, Session: "first"}).Self(ctx))("session-second")
	s.shows(s.Approval(ctx, 1))(`"status":"withdrawn"`)
	s.shows(s.Refuse(ctx, must(s.ApprovalWithCode(ctx, spool.RequestCodePrefix+"b"))(t).ID, "Not today."))(`"id":2`, `"status":"rejected"`)
	s.must(s.Approve(ctx, 3, 0, ""))
	snap := must(snapshot.Open(s.dir))(t)
	defer snap.Close()
	report("second", "", spool.Claimed, spool.AgentDetail{Claim: snap.Agent(snapshot.SessionKey("second")).Orders().Approvals[0].Claim})
	s.shows(s.Approval(ctx, 3))(`"status":"used"`)
	s.shows(s.Agents(ctx, store.AgentFilter{}))("acme/shop#1", `"slug":"session-first/subagent-helper"`, `"state":"ended"`)

	report("second", "", spool.Ended, spool.AgentDetail{})
	s.shows(s.CountAgents(ctx, store.AgentFilter{}))("[3]")
	s.now = s.now.AddDate(0, 2, 0)
	report("second", "", spool.Ended, spool.AgentDetail{})
	s.shows(s.CountAgents(ctx, store.AgentFilter{}))("[1]")
	s.now = s.now.Add(time.Minute)
	s.shows(s.Prune(ctx, s.now, store.Options{DryRun: true}))(toText(len(must(s.Journal(ctx, store.Filter{}))(t).Events)))
	s.must(s.Prune(ctx, s.now, store.Options{}))
	s.shows(s.CountAgents(ctx, store.AgentFilter{}))("[0]")
}

func TestAJoinedMachineRunsItsOwnSpawnedAgent(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	ana := s.join("ana", access.RoleMember, "acme-shop")
	spawn := store.Spawn{Slug: "job", Workspace: "acme-shop", Dir: "/src/shop", DirWorkspace: "acme-shop", Prompt: "Begin."}
	id, runs := must(s.on(ana, ana.token).Spawn(ctx, spawn))(t).Agent.ID, s.Node.RunsOf(ana.Credential)
	s.shows(s.member(ana), nil)(`"busy":true`)
	run := must(runs.WaitingRun(ctx, id))(t)
	s.shows(runs.StartRun(ctx, *run, run.Claims))("Begin.")
	testkit.Must(t, runs.EndRun(ctx, id, false))
	s.shows(s.Agent(ctx, "job"))(`"state":"idle"`)
	s.refuses(second(s.Attach(ctx, "job", store.Options{})), "another machine")
}
