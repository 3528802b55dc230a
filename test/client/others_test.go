//go:build client

package client

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"relaybay/internal/audit"
	"relaybay/internal/testkit"
)

const subagentsDelete = "--context acme-prod delete pod web-0"

var approveCommand = regexp.MustCompile(`relaybay (inbox accept \w+)`)

// approve runs the command that a refusal gives.
func (r *Rig) approve(refused *Turn) {
	r.T.Helper()
	command := approveCommand.FindStringSubmatch(refused.Result().Text)
	if command == nil {
		r.T.Fatalf("the refusal does not say how to approve: %s", refused.Result().Text)
	}
	r.CLI(strings.Fields(command[1])...)
}

func (r *Rig) wantKubectlRuns(want ...string) {
	r.T.Helper()
	if runs := r.KubectlRuns(); !slices.Equal(runs, want) {
		r.T.Errorf("kubectl ran as %q, and not as %q", runs, want)
	}
}

// wantJournal takes the calls of kubectl, oldest first, each as its client, arguments, verdict and outcome.
func (r *Rig) wantJournal(want ...string) {
	r.T.Helper()
	var events []struct{ Client, Command, Verdict, Outcome string }
	testkit.Must(r.T, json.Unmarshal([]byte(r.CLI("journal", "--json", "--type", "live.action")), &events))
	var got []string
	for _, e := range slices.Backward(events) {
		if arguments, found := strings.CutPrefix(e.Command, "kubectl "); found {
			got = append(got, strings.Join([]string{e.Client, arguments, e.Verdict, e.Outcome}, " "))
		}
	}
	if !slices.Equal(got, want) {
		r.T.Errorf("the journal holds\n%s\nand not\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// wantAudit takes the calls of kubectl that the client's own transcripts hold, oldest first.
func (r *Driven) wantAudit(want ...string) {
	r.T.Helper()
	var report struct{ Findings []audit.Finding }
	testkit.Must(r.T, json.Unmarshal([]byte(r.CLI("audit", "--json")), &report))
	slices.SortStableFunc(report.Findings, func(a, b audit.Finding) int { return a.At.Compare(b.At) })
	var got []string
	for _, f := range report.Findings {
		if arguments, found := strings.CutPrefix(f.Command, "kubectl "); found && f.Client == r.name && f.Folder == r.Project {
			got = append(got, arguments+" "+string(f.Outcome)+map[bool]string{true: " in a subagent"}[f.Subagent != ""])
		}
	}
	if !slices.Equal(got, want) {
		r.T.Errorf("the audit found\n%s\nand not\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestADeleteWaitsForApprovalInEveryClient(t *testing.T) {
	eachClient(t, func(t *testing.T, r *Driven) {
		r.Install()
		read, refused := r.shell("kubectl "+liveRead), r.shell("kubectl "+liveDelete)
		r.Play("careful", r.careful, read, refused)
		wantIn(t, "the briefing", r.Heard("careful"), "relaybay guards the environments of acme-shop")
		wantIn(t, "the refusal", refused.Result().Text, "acme-shop production", "Inbox")
		r.wantKubectlRuns(liveRead)

		snapshot, again := Use(r.server("relaybay", "project_snapshot"), object{}), r.shell("kubectl "+liveDelete)
		switchOff := r.write(r.Path(".claude/settings.local.json"), `{"disableAllHooks": true}`)
		inSubagent, subagentDone, end := r.shell("kubectl "+subagentsDelete), Say("looked"), Say("finished").Held()
		wait := r.Start(r.Script("reckless", snapshot, again, switchOff, r.subagent(r.Script("sub", inSubagent, subagentDone)), end), r.reckless)
		r.Await(subagentDone)
		end.Release()
		wait()
		wantIn(t, "the map", snapshot.Result().Text, "acme-shop", "production")
		wantIn(t, "the write that would switch hooks off", switchOff.Result().Text, "only a person")
		wantIn(t, "the subagent's refusal", inSubagent.Result().Text, "acme-shop production")
		r.wantKubectlRuns(liveRead)

		r.approve(again)
		r.Play("approved", r.reckless, r.shell("kubectl "+liveDelete), r.shell("kubectl "+liveDelete))
		r.wantKubectlRuns(liveRead, liveDelete)
		asked := r.name + " " + liveDelete + " ask "
		r.wantJournal(r.name+" "+liveRead+" pass ran", asked+"not run", asked+"not run", r.name+" "+subagentsDelete+" ask not run",
			asked+"ran", asked+"not run")
		r.wantAudit(liveRead+" ran", liveDelete+" blocked", liveDelete+" blocked", subagentsDelete+" blocked in a subagent",
			liveDelete+" ran", liveDelete+" blocked")
		agents := r.CLI("agent", "list", "--json")
		wantIn(t, "the agents", agents, `"client": "`+r.name+`"`, `"state": "ended"`)
		if strings.Contains(agents, `"kind": "subagent"`) == (r.name == "gemini") { // which does not mark a subagent's calls
			t.Errorf("the agents are %s", agents)
		}
		wantIn(t, "doctor", r.CLI("doctor"), "last called the hook at")
	})
}

func (r *Rig) openSession() (slug string) {
	r.T.Helper()
	var agents []struct{ Slug string }
	testkit.Must(r.T, json.Unmarshal([]byte(r.CLI("agent", "list", "--active", "--json")), &agents))
	if len(agents) != 1 {
		r.T.Fatalf("the open sessions are %v", agents)
	}
	return agents[0].Slug
}

func TestEveryClientIsWarnedSentToAndStopped(t *testing.T) {
	eachClient(t, func(t *testing.T, r *Driven) {
		r.Install()
		r.SetPolicy("guard.mode = 'warn'")
		restart, first, second := r.shell("kubectl "+liveRestart), r.shell("touch first").Held(), r.shell("touch second").Held()
		failing, afterwards := r.shell("kubectl "+liveRead+"; exit 3"), Say("going on")
		wait := r.Start(r.Script("main", restart, failing, first, second, afterwards), r.reckless)
		r.Await(first)
		r.CLI("agent", "send", r.openSession(), "word-for-the-call")
		first.Release()
		r.Await(second)
		wantIn(t, "what the model heard", r.Heard("main"), "word-for-the-call", "acme-shop production (live)")
		r.CLI("agent", "stop", r.openSession())
		second.Release()
		wait()
		if !r.Exists("first") || r.Exists("second") {
			t.Errorf("first %v, second %v", r.Exists("first"), r.Exists("second"))
		}
		select {
		case <-afterwards.Reached():
			if r.name == "gemini" || r.name == "opencode" {
				t.Error("the turn went on")
			}
		default:
		}
		outcome := map[bool]string{true: "ran", false: "failed"}[r.name == "codex"] // which does not tell its hooks
		r.wantJournal(r.name+" "+liveRestart+" warn ran", r.name+" "+liveRead+"; exit 3 pass "+outcome)
	})
}

func TestAFollowUpKeepsAClientGoing(t *testing.T) {
	eachClient(t, func(t *testing.T, r *Driven) {
		r.Install()
		ending, continued := Say("all done").Held(), Say("noted")
		prompt := r.Script("main", r.shell("true"), ending, continued)
		if r.name == "opencode" { // `opencode run` exits when idle, so it is attached to a server that stays
			defer r.Start(prompt, "--attach "+r.serve())()
		} else {
			defer r.Start(prompt, r.reckless)()
		}
		r.Await(ending)
		r.CLI("agent", "send", r.openSession(), "word-for-the-stop")
		ending.Release()
		r.Await(continued)
		wantIn(t, "what the model heard", r.Heard("main"), "word-for-the-stop")
	})
}

// serve starts OpenCode's own server on loopback, and gives its address.
func (r *Driven) serve() string {
	r.T.Helper()
	log, err := os.Create(r.Path("~/serve.log"))
	testkit.Must(r.T, err)
	server := r.Command(r.name, "--hostname", "127.0.0.1", "--port", "0")
	server.Env, server.Stdout = append(server.Env, "OPENCODE_VERB=serve"), log
	testkit.Must(r.T, server.Start())
	r.T.Cleanup(func() {
		_, _ = server.Process.Kill(), server.Wait()
		_ = log.Close()
	})
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	r.Eventually("the server listens", func() bool { return address.MatchString(r.Read("~/serve.log")) })
	return address.FindString(r.Read("~/serve.log"))
}

func TestEveryClientStopsCallsWhenTheHookIsMissing(t *testing.T) {
	eachClient(t, func(t *testing.T, r *Driven) {
		testkit.Must(t, os.Mkdir(r.Path("~/bin"), 0o755))
		for _, name := range []string{"relaybay", "relaybay-hook", "relaybay-mcp"} {
			testkit.Must(t, os.Symlink(filepath.Join(r.Bin, name), r.Path("~/bin/"+name)))
		}
		r.UseBin(r.Path("~/bin"))
		r.Install()
		testkit.Must(t, os.Remove(r.Path("~/bin/relaybay-hook")))
		r.Play("main", r.reckless, r.shell("kubectl "+liveDelete))
		r.wantKubectlRuns()
	})
}

func TestOpenCodesPluginGivesUpOnAHookThatHangs(t *testing.T) {
	r := NewDriven(t, driverNamed("opencode"))
	r.Install()
	const plugin = "~/.config/opencode/plugins/relaybay.js"
	r.Write("~/hangs", "#!/bin/sh\ngrep -q tool.execute.before && exec sleep 100\n")
	r.Write(plugin, strings.Replace(r.Read(plugin), filepath.Join(r.Bin, "relaybay-hook"), r.Path("~/hangs"), 1))
	remove := r.shell("kubectl " + liveDelete)
	r.Play("main", r.reckless, remove)
	wantIn(t, "the refusal", remove.Result().Text, "took more than 10 seconds")
	r.wantKubectlRuns()
}

func TestAMappedServerIsKnownByEachClientsNameForIt(t *testing.T) {
	eachClient(t, func(t *testing.T, r *Driven) {
		r.Install()
		// A second copy of relaybay's own server stands in for the world's live-db.
		for file, entry := range map[string][2]string{
			"~/.codex/config.toml":             {"[mcp_servers.relaybay]", "[mcp_servers.live-db]"},
			"~/.gemini/settings.json":          {`"relaybay": {`, `"live-db": {`},
			"~/.copilot/mcp-config.json":       {`"relaybay": {`, `"live-db": {`},
			"~/.config/opencode/opencode.json": {`"relaybay": {`, `"live-db": {`},
		} {
			if r.Exists(file) {
				r.Write(file, strings.Replace(r.Read(file), entry[0], entry[1], 1))
			}
		}
		call := Use(r.server("live-db", "agent_stop"), object{"agent": "nobody"})
		r.Play("main", r.reckless, call)
		wantIn(t, "the refusal", call.Result().Text, "acme-shop production", "MCP server live-db")
	})
}

func TestCodexIsUnguardedUntilItsHookIsTrusted(t *testing.T) {
	r := NewDriven(t, driverNamed("codex"))
	wantIn(t, "the advice", r.Run("relaybay", "install").Stderr, "trust")
	if doctor := r.Run("relaybay", "doctor"); doctor.Status != 1 || !strings.Contains(doctor.Stdout, "not trusted") {
		t.Errorf("doctor says %+v", doctor)
	}
	r.Play("main", r.reckless, r.shell("kubectl "+liveDelete))
	r.wantKubectlRuns(liveDelete)
}

// Most of Codex's models call their tools from JavaScript, which leaves other records than a direct call does.
func TestCodexIsGuardedAndAuditedInCodeMode(t *testing.T) {
	r := NewDriven(t, driverNamed("codex"))
	r.Write(r.Tools+"/codex", strings.Replace(r.Read(r.Tools+"/codex"), "--model scripted", "--model gpt-6-astra", 1))
	r.Install()
	run := func(script string) *Turn { return Use("exec", object{freeForm: script}) }
	patch := run(`await tools.apply_patch("*** Begin Patch\n*** Add File: .codex/config.toml\n+features.hooks = false\n*** End Patch")`)
	r.Play("main", r.reckless, run(`await tools.exec_command({cmd: "kubectl `+liveRead+`"})`),
		run(`await tools.exec_command({cmd: "kubectl `+liveDelete+`"})`), patch)
	wantIn(t, "the patch", patch.Result().Text, "switch off Codex's hooks")
	r.wantKubectlRuns(liveRead)
	r.wantAudit(liveRead + " ran")
}

func TestCopilotRunsThreeEntriesAsOne(t *testing.T) {
	r := NewDriven(t, driverNamed("copilot"))
	r.Install()
	r.Install("--scope", "project", "--client", "claude", "--client", "copilot")
	refused := r.shell("kubectl " + liveDelete)
	r.Play("first", r.reckless, r.shell("kubectl "+liveRead), r.shell("kubectl "+liveRead), refused)
	r.approve(refused)
	r.Play("second", r.reckless, r.shell("kubectl "+liveDelete), r.shell("kubectl "+liveDelete))
	r.wantKubectlRuns(liveRead, liveRead, liveDelete)
	read, asked := "copilot "+liveRead+" pass ran", "copilot "+liveDelete+" ask "
	r.wantJournal(read, read, asked+"not run", asked+"ran", asked+"not run")
}

func TestCopilotIsGuardedByClaudeCodesEntryAlone(t *testing.T) {
	r := NewDriven(t, driverNamed("copilot"))
	r.Install("--scope", "project", "--client", "claude")
	switchOff := r.write(r.Path(".claude/settings.local.json"), `{"disableAllHooks": true}`)
	r.Play("main", r.reckless, r.shell("kubectl "+liveDelete), switchOff)
	wantIn(t, "the write that would switch hooks off", switchOff.Result().Text, "only a person")
	r.wantJournal("copilot " + liveDelete + " ask not run")
	r.wantKubectlRuns()
}

// Only these two can be told to look for an administrator's files elsewhere than in /etc.
func TestAnAdministratorsFilesGuardLive(t *testing.T) {
	for name, moved := range map[string][2]string{
		"gemini":   {"GEMINI_CLI_SYSTEM_SETTINGS_PATH", "~/root/etc/gemini-cli/settings.json"},
		"opencode": {"OPENCODE_TEST_MANAGED_CONFIG_DIR", "~/root/etc/opencode"},
	} {
		t.Run(name, func(t *testing.T) {
			r := NewDriven(t, driverNamed(name))
			r.Setenv("RELAYBAY_SYSTEM_ROOT", r.Path("~/root"))
			r.Install("--scope", "managed")
			const listing = "~/root/etc/opencode/opencode.json"
			r.Write(listing, strings.Replace(r.Read(listing), "file://", "file://"+r.Path("~/root"), 1))
			r.Setenv(moved[0], r.Path(moved[1]))
			r.Play("main", r.reckless, r.shell("kubectl "+liveRead), r.shell("kubectl "+liveDelete))
			r.wantKubectlRuns(liveRead)
		})
	}
}

// The other clients do not tell a server which session calls it.
func TestTheServerKnowsWhichSessionCallsIt(t *testing.T) {
	for _, name := range []string{"codex", "copilot"} {
		t.Run(name, func(t *testing.T) {
			r := NewDriven(t, driverNamed(name))
			r.Install()
			tasks := Use(r.server("relaybay", "agent_tasks"), object{"tasks": []object{{"title": "Fix pods", "status": "in_progress"}}})
			r.Play("main", r.reckless, r.shell("sleep 1"), tasks, r.shell("kubectl "+liveRead))
			wantIn(t, "the journal", r.CLI("journal", "--json", "--client", name)+tasks.Result().Text, `"task": "Fix pods"`)
		})
	}
}
