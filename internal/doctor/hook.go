package doctor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"relaybay/internal/client/claude"
	"relaybay/internal/hook"
	"relaybay/internal/version"
	"relaybay/pkg/policy"
)

// checkSettings gives the entry that Claude Code would run on a Bash call, or nil.
func (e *exam) checkSettings() *claude.Hook {
	for _, err := range e.client.Unreadable {
		e.add("settings", Warning, "mend the file", "%v", err)
	}
	if e.client.DisabledBy != "" {
		e.add("settings", Failed, "remove "+e.client.DisabledWith+" from that file",
			"%s in %s switches the hook off", e.client.DisabledWith, e.client.DisabledBy)
	}
	entryFor := func(event, tool string) int {
		return slices.IndexFunc(e.client.Hooks, func(h claude.Hook) bool { return h.Event == event && (tool == "" || h.Sees(tool)) })
	}
	bash := entryFor(claude.PreToolUse, "Bash")
	if bash < 0 {
		e.add("hook", Failed, reinstall, "the hook is not installed for Bash calls in %s", e.User.Settings)
		return nil
	}
	entry := &e.client.Hooks[bash]
	tools := []string{"Monitor", "PowerShell", "WebFetch", "Write", "Edit", "NotebookEdit", "mcp__server__tool"}
	if unseen := slices.DeleteFunc(tools, func(tool string) bool { return entryFor(claude.PreToolUse, tool) >= 0 }); len(unseen) > 0 {
		e.add("hook", Failed, reinstall, "the hook's matcher misses %s", strings.Join(unseen, ", "))
	}
	missing := slices.DeleteFunc(slices.Clone(claude.Events), func(event string) bool { return entryFor(event, "") >= 0 })
	if len(missing) > 0 {
		e.add("hook", Warning, reinstall, "briefings, outcomes or agents will be incomplete: the hook is not installed for %s",
			strings.Join(missing, ", "))
	}
	if entry.File == claude.ProjectScope(e.Root).Settings && entry.File != e.User.Settings {
		e.add("hook", Warning, reinstall, "the hook is only in %s, which Claude Code skips when it starts in a subfolder", entry.File)
	}
	return entry
}

// checkHook runs the installed command, and wants the verdict that this relaybay works out for itself.
func (e *exam) checkHook(ctx context.Context, entry *claude.Hook) error {
	program, err := e.program(entry.File, entry.Argv(), claude.HookProgram)
	if err != nil {
		e.add("hook", Failed, reinstall, "%v", err)
		return nil
	}
	e.add("hook", OK, "", "%s, in %s", program.argv[0], entry.File)
	said, _ := program.run(ctx, e.Root, nil, "--version")
	if fields := strings.Fields(string(said)); !slices.Contains(fields, version.String()) {
		e.versionDiffers(claude.HookProgram, strings.Join(fields, " "))
	}
	if e.project == nil {
		return nil
	}
	dir := cmp.Or(e.project.Root, e.Root)
	if slug, _ := e.Session.Locate(ctx, e.Root); slug != "" || !exists(dir) {
		dir = e.Root
	}
	sample, expected, err := e.chooseSample(ctx, dir)
	if err != nil {
		return err
	}
	answer, reason, err := program.judge(ctx, dir, sample)
	switch {
	case err != nil:
		e.add("sample call", Failed, reinstall, "the installed hook gave no answer: %v", err)
	case answer != expected:
		e.add("sample call", Failed, reinstall+", and check that RELAYBAY_HOME is the same for Claude Code and for you",
			"the installed hook answered %s to `%s`, where %s is right. %s", answer, sample, expected, reason)
	case answer != policy.Pass:
		e.Sample = &Sample{sample, answer, reason}
		e.add("sample call", OK, "", "the installed hook answered %s to `%s`", answer, sample)
	}
	return nil
}

func (e *exam) versionDiffers(program, other string) {
	e.add("versions", Warning, "put the three programs of one release in one folder, then "+reinstall,
		"relaybay is version %s, but the installed %s says %q", version.String(), program, other)
}

// judge shows the hook a command, which is never run.
func (p *program) judge(ctx context.Context, dir, command string) (verdict policy.Verdict, reason string, err error) {
	event, _ := json.Marshal(map[string]any{ // strings always encode
		"session_id": hook.ProbeSession, "cwd": dir, "hook_event_name": claude.PreToolUse,
		"tool_name": "Bash", "tool_input": map[string]string{"command": command},
	})
	said, err := p.run(ctx, dir, bytes.NewReader(event))
	if err != nil || len(bytes.TrimSpace(said)) == 0 {
		return policy.Pass, "", err
	}
	var reply struct {
		HookSpecificOutput struct {
			PermissionDecision                          policy.Verdict
			PermissionDecisionReason, AdditionalContext string
		}
	}
	err = json.Unmarshal(said, &reply)
	output := reply.HookSpecificOutput
	if output.AdditionalContext != "" {
		verdict = policy.Warn
	}
	return max(verdict, output.PermissionDecision), cmp.Or(output.PermissionDecisionReason, output.AdditionalContext), err
}
