package guard

import (
	"cmp"
	"slices"
	"strconv"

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
	part := func(key string) string {
		if id.Part == "" {
			return ""
		}
		return "," + key + "=" + id.Part
	}
	switch {
	case id.Kind == policy.NameContext:
		return []string{"--kubectl", id.Name + part("namespace")}
	case id.Kind == policy.NameCluster:
		return []string{"--kubectl", "server=https://" + id.Name + part("namespace")}
	case id.Kind == policy.NameRepository:
		return []string{"--gitops", id.Name + part("branch")}
	case id.Kind == policy.NamePath:
		return []string{"--path", id.Name}
	case id.Kind == policy.NameForward:
		return []string{"--database", "port_forward=" + id.Name + ":" + strconv.Itoa(id.Port) + part("name")}
	case id.Kind == policy.NameCloud:
		return []string{"--cloud", "provider=" + cmp.Or(id.Part, "other") + ",id=" + id.Name}
	case id.Kind == policy.NameStage:
		return []string{"--stage", id.Name}
	case id.Kind == policy.NameServer:
		return []string{"--mcp", id.Name}
	case id.Kind == policy.NameSSHAlias, id.Capability == policy.CapSSH:
		return []string{"--ssh", id.Name}
	case id.Capability == policy.CapDatabase:
		return []string{"--database", id.Name + part("name")}
	}
	return []string{"--host", id.Name}
}
