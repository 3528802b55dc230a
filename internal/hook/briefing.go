package hook

import (
	"fmt"
	"strings"

	"relaybay/internal/client"
	"relaybay/internal/client/protocols"
	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
)

// maxBriefed keeps a briefing to a few lines; the resource has the rest.
const maxBriefed = 12

// brief tells a starting agent where it is, and tells the person too if this folder already points at live.
func (r *request) brief() {
	var lines []string
	project := r.snap.ProjectAt(r.Dir)
	layers := r.snap.Layers(project)
	if project != nil {
		lines = append(lines, fmt.Sprintf("relaybay guards the environments of %s (mode %s):", project.Slug, layers.Mode().Value))
		for i := range min(len(project.Environments), maxBriefed) {
			lines = append(lines, "- "+r.describe(layers, &project.Environments[i]))
		}
		if more := len(project.Environments) - maxBriefed; more > 0 {
			lines = append(lines, fmt.Sprintf("- and %d more", more))
		}
		lines = append(lines, policy.WorkingRules, fmt.Sprintf(
			"How to reach each one is in the resource %s of the MCP server relaybay.", policy.ResourceURI(project.Slug)))
	}
	for _, route := range guard.LiveDefaults(r.snap, r.Dir, protocols.Host(), r.now) {
		lines = append(lines, "Careful: "+route+". Name the target explicitly in each command.")
		if r.Kind == client.SessionStart {
			r.tellPerson("relaybay: " + route + ".")
		}
	}
	r.tellAgent(strings.Join(lines, "\n"))
	if r.Kind == client.SessionStart {
		r.tellOfBrokenPolicy()
	}
}

func (r *request) describe(layers policy.Layers, env *policy.Environment) string {
	level := layers.Level(env, policy.Default, r.now).Value
	text := fmt.Sprintf("%s (%s): level %s", env.Name, env.Kind, level)
	for _, capability := range policy.Capabilities {
		if own := layers.Level(env, capability, r.now).Value; own != level {
			text += fmt.Sprintf(", %s %s", capability, own)
		}
	}
	if env.BaseURL != "" {
		text += ", " + env.BaseURL
	}
	return text
}
