package codex

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
	"relaybay/internal/client/codex/codexhook"
	"relaybay/internal/client/settings"
)

const grantTrust = "start `codex`, and trust relaybay's hooks when it offers to review them, or under /hooks"

// hookState is what Codex keeps of a person's review of one entry.
type hookState struct {
	TrustedHash string `json:"trusted_hash"`
	Enabled     *bool  `json:"enabled"`
}

// Inspect implements adapters.Adapter.
func (a Adapter) Inspect(m client.Machine) *client.Inspection {
	s := settings.NewSurvey(a.Name())
	required := s.ReadTOML(filepath.Join(managedFolder(m), "requirements.toml"), client.Managed)
	system := s.ReadTOML(filepath.Join(managedFolder(m), "config.toml"), client.Managed)
	managed := len(s.Hooks)
	userHooks := filepath.Join(userFolder(m), "hooks.json")
	readHooks(s, userHooks, client.User)
	user := s.ReadTOML(filepath.Join(userFolder(m), "config.toml"), client.User)
	layers := []*settings.File{system, user}
	s.AddServers(system, "", "mcp_servers")
	s.AddServers(user, "", "mcp_servers")

	if folder := filepath.Join(m.Project, ".codex"); folder != userFolder(m) {
		before := len(s.Hooks)
		readHooks(s, filepath.Join(folder, "hooks.json"), client.Project)
		project := s.ReadTOML(filepath.Join(folder, "config.toml"), client.Project)
		layers = append(layers, project) // whose switches count as soon as someone trusts it
		s.AddServers(project, m.Project, "mcp_servers")
		var level string
		if user.Decode(&level, "projects", m.Project, "trust_level"); level != "trusted" && before == 0 && len(s.Hooks) > 0 {
			s.Off("start `codex` here and trust the project, or "+s.Reinstall(), "the hook is only in %s, and Codex does not trust this project", folder)
		}
	}
	checkFeature(s, append(layers, required))
	var onlyManaged bool
	if required.Decode(&onlyManaged, "allow_managed_hooks_only") && onlyManaged && managed == 0 {
		s.SwitchedOff(required.Path, "allow_managed_hooks_only")
	}
	if managed == 0 {
		checkTrust(s, user)
	}
	s.RequireHooks(userHooks, a.hooks(settings.Setup{}), "Bash", "apply_patch", "mcp__server__tool")
	return s.Done()
}

func readHooks(s *settings.Survey, path string, scope client.Scope) {
	f := s.Read(path, settings.JSON, scope)
	if key := codexhook.UnknownKey(f.String()); key != "" {
		s.Warn("remove it", "Codex refuses %s for its key %q", path, key)
		return
	}
	s.Hooks = append(s.Hooks, f.Hooks()...)
}

// checkFeature takes the files weakest first.
func checkFeature(s *settings.Survey, layers []*settings.File) {
	for _, f := range slices.Backward(layers) {
		for _, name := range []string{"hooks", "codex_hooks"} {
			var on bool
			if !f.Decode(&on, "features", name) {
				continue
			}
			if !on {
				s.SwitchedOff(f.Path, "features."+name+" = false")
			}
			return
		}
	}
}

// checkTrust goes by the digest for the entry that judges calls, and for the others by whether they were ever trusted.
func checkTrust(s *settings.Survey, user *settings.File) {
	var states map[string]hookState
	user.Decode(&states, "hooks", "state")
	trusted := map[string]bool{}
	for _, hook := range s.Hooks {
		state := stateOf(states, hook)
		holds := state.TrustedHash != "" && (hook.Event != claudehook.PreToolUse || state.TrustedHash == TrustHash(hook.Hook))
		trusted[hook.Event] = trusted[hook.Event] || holds && (state.Enabled == nil || *state.Enabled)
	}
	untrusted := slices.DeleteFunc(slices.Sorted(maps.Keys(trusted)), func(event string) bool { return trusted[event] })
	switch {
	case slices.Contains(untrusted, claudehook.PreToolUse):
		s.Off(grantTrust, "Codex skips the hook, because it is not trusted as it now stands, or has been disabled there")
	case len(untrusted) > 0:
		s.Warn(grantTrust, "briefings, outcomes or agents will be incomplete: the hook is not trusted for %s", strings.Join(untrusted, ", "))
	}
}

func stateOf(states map[string]hookState, hook settings.Installed) hookState {
	state, found := states[TrustKey(hook)]
	if folder, err := filepath.EvalSymlinks(filepath.Dir(hook.File)); !found && err == nil {
		hook.File = filepath.Join(folder, filepath.Base(hook.File))
		return states[TrustKey(hook)]
	}
	return state
}

// TrustKey names an entry under [hooks.state] in the user's config.toml.
func TrustKey(hook settings.Installed) string {
	return strings.Join(append([]string{hook.File, snakeCase(hook.Event)}, hook.Position...), ":")
}

// TrustHash gives the digest that Codex keeps of an entry that a person has trusted. It serves to report trust, never to grant it.
func TrustHash(hook settings.Hook) string {
	const defaultTimeout = 600
	type handler struct { // the digest is over sorted keys
		Async     bool    `json:"async"`
		Command   string  `json:"command"`
		OnFailure string  `json:"onFailure,omitempty"`
		Timeout   float64 `json:"timeout"`
		Type      string  `json:"type"`
	}
	if hook.Timeout == 0 {
		hook.Timeout = defaultTimeout
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(struct { // strings and a number that came from JSON always encode
		Event   string    `json:"event_name"`
		Hooks   []handler `json:"hooks"`
		Matcher string    `json:"matcher,omitempty"`
	}{snakeCase(hook.Event), []handler{{hook.Async, hook.Command, hook.OnFailure, hook.Timeout, hook.Type}}, hook.Matcher})
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(strings.TrimSpace(text.String()))))
}

func snakeCase(name string) string {
	var snake []rune
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			snake = append(snake, '_')
		}
		snake = append(snake, unicode.ToLower(r))
	}
	return string(snake)
}
