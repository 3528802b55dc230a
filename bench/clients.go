//go:build unix

package main

import (
	"encoding/json"
	"maps"
	"time"
)

// hookInEachClient holds an ordinary call through each adapter, as its client sends it, against Claude Code's.
func hookInEachClient(b *bench) {
	w := b.newWorld()
	const stamp, model = "2027-01-04T15:37:48.769Z", "a-model"
	through := func(client, event, tool string, without []string, with map[string]any) work {
		return work{"hook, ordinary call from " + client + " against Claude Code", 1.03, func() time.Duration {
			fields := w.eventFields(event, tool, map[string]string{"command": ordinaryCall, "description": "Run it"})
			for _, name := range append(without, "effort") {
				delete(fields, name)
			}
			maps.Copy(fields, with)
			return timed(w.command("relaybay-hook", "--client", client), must(json.Marshal(fields)), "")
		}}
	}
	b.compare(1500, w.hook(ordinaryCall, ""),
		through("codex", "PreToolUse", "Bash", nil, map[string]any{"turn_id": "01a2e159-76c6-7621-83cf-e3bcb3e809a0", "model": model}),
		through("gemini", "BeforeTool", "run_shell_command", []string{"permission_mode", "tool_use_id"}, map[string]any{"timestamp": stamp}),
		through("copilot", "PreToolUse", "Bash", []string{"permission_mode", "tool_use_id", "transcript_path"}, map[string]any{"timestamp": stamp}),
		through("opencode", "tool.execute.before", "bash", []string{"permission_mode", "transcript_path"}, nil),
		through("cursor", "preToolUse", "Shell", []string{"permission_mode", "session_id"}, map[string]any{
			"conversation_id": "0b0e7c1e-5d0a-4c55-9d0e-2f6a1c7b9e11", "generation_id": "1", "model": model, "cursor_version": "2026.08.31",
			"workspace_roots": []string{w.project},
		}),
	)
}
