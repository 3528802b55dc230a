package guard

import (
	"cmp"
	"slices"

	"relaybay/pkg/policy"
	"relaybay/pkg/shellword"
)

// MapCommand gives the command that adds a name to a project's map, under an environment of some kind.
func MapCommand(project *policy.Project, id policy.Identifier, kind policy.Kind) string {
	words := []string{"relaybay", "env", "add", string(kind), "--kind", string(kind)}
	if i := slices.IndexFunc(project.Environments, func(env policy.Environment) bool { return env.Kind == kind }); i >= 0 {
		words = []string{"relaybay", "env", "set", project.Environments[i].Name}
	}
	return shellword.Quote(slices.Concat(words, []string{"--project", project.Slug}, entryFlag(id))...)
}

func entryFlag(id policy.Identifier) []string {
	switch {
	case id.Kind == policy.NameContext:
		return []string{"--kubectl", id.Name}
	case id.Kind == policy.NameCloud:
		return []string{"--cloud", "provider=" + cmp.Or(id.Part, "other") + ",id=" + id.Name}
	case id.Kind == policy.NameStage:
		return []string{"--stage", id.Name}
	case id.Kind == policy.NameServer:
		return []string{"--mcp", id.Name}
	case id.Kind == policy.NameSSHAlias, id.Capability == policy.CapSSH:
		return []string{"--ssh", id.Name}
	case id.Capability == policy.CapDatabase:
		return []string{"--database", id.Name}
	}
	return []string{"--host", id.Name}
}
