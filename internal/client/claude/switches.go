package claude

import (
	"slices"

	"relaybay/internal/client"
	"relaybay/internal/client/settings"
)

// checkSwitches looks for what would keep Claude Code from running the hook. Layers come weakest first.
func checkSwitches(s *settings.Survey, _ client.Machine, layers []layer) {
	managed := slices.ContainsFunc(layers, func(l layer) bool { return l.scope == client.Managed && len(l.Hooks()) > 0 })
	disabledBy := ""
	for _, l := range layers {
		var on bool
		if (!managed || l.scope == client.Managed) && l.Decode(&on, "disableAllHooks") {
			disabledBy = ""
			if on {
				disabledBy = l.Path
			}
		}
		if !managed && l.scope == client.Managed && l.Decode(&on, "allowManagedHooksOnly") && on {
			s.SwitchedOff(l.Path, "allowManagedHooksOnly")
		}
	}
	if disabledBy != "" {
		s.SwitchedOff(disabledBy, "disableAllHooks")
	}
}
