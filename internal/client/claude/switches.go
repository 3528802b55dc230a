package claude

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/internal/client/claude/claudehook"
	"relaybay/internal/client/claude/schema"
	"relaybay/internal/client/settings"
)

// isIgnored reports a file that Claude Code drops whole for one mistyped setting. An administrator's is held to other rules.
func isIgnored(s *settings.Survey, f *settings.File, scope client.Scope) bool {
	setting, want := schema.Mistyped(f.String())
	if setting == "" || scope == client.Managed {
		return false
	}
	fix := "make " + setting + " " + want
	if len(f.Hooks()) > 0 {
		s.Off(fix, "%s in %s is mistyped, so Claude Code ignores that whole file, and the hook in it", setting, f.Path)
	} else {
		s.Warn(fix, "%s in %s is mistyped, so Claude Code ignores that whole file", setting, f.Path)
	}
	return true
}

// checkSwitches looks for what would keep Claude Code from running the hook. Layers come weakest first.
func checkSwitches(s *settings.Survey, m client.Machine, layers []layer, plugin *enabledPlugin) {
	// Only an administrator's settings can switch off an administrator's hook.
	managed := slices.ContainsFunc(layers, func(l layer) bool { return l.scope == client.Managed && len(l.Hooks()) > 0 })
	all := slices.DeleteFunc(slices.Clone(layers), func(l layer) bool { return managed && l.scope != client.Managed })
	checkSwitch(s, all, "disableAllHooks")
	if !managed {
		administrators := slices.DeleteFunc(all, func(l layer) bool { return l.scope != client.Managed })
		if plugin == nil || plugin.scope != client.Managed { // a plugin that an administrator has switched on counts as theirs
			checkSwitch(s, administrators, "allowManagedHooksOnly")
		}
		if plugin == nil {
			checkSwitch(s, administrators, "strictPluginOnlyCustomization")
		}
	}
	for name := range strings.FieldsSeq(claudehook.HooklessVariables) {
		checkVariable(s, m, layers, name)
	}
}

// checkSwitch goes by the last layer that has a setting. A list switches off the things that it names.
func checkSwitch(s *settings.Survey, layers []layer, setting string) {
	for _, l := range slices.Backward(layers) {
		var on bool
		var things []string
		if l.Decode(&on, setting) || l.Decode(&things, setting) && slices.Contains(things, "hooks") {
			if on || things != nil {
				s.SwitchedOff(l.Path, setting)
			}
			return
		}
	}
}

func checkVariable(s *settings.Survey, m client.Machine, layers []layer, name string) {
	if claudehook.IsOn(m.Getenv(name)) {
		s.Off("unset it, and remove it from your shell's profile", "%s is set, so Claude Code starts with no hooks from this shell", name)
	}
	for _, l := range slices.Backward(layers) {
		if value := client.Last(client.Last(gjson.Parse(l.String()), "env"), name); value.Exists() {
			if claudehook.IsOn(value.String()) {
				s.SwitchedOff(l.Path, name)
			}
			return
		}
	}
}

// checkFailsClosed looks at an entry written by hand. One in a project's file is meant to let a teammate without relaybay work.
func checkFailsClosed(s *settings.Survey) {
	if entry := s.Entry(claudehook.PreToolUse, "Bash"); entry != nil && s.Hook.Trusted && entry.OnFailure != "block" {
		s.Warn(s.Reinstall(), `the entry in %s lacks "onFailure": "block", so a call runs if the hook is missing or hangs`, entry.File)
	}
}
