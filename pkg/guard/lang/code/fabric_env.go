package code

import (
	"slices"

	"relaybay/pkg/guard/lexicon"
)

// Fabric 1 keeps its settings in one object, env. A task such as `staging` fills it for the tasks that follow.

func isFabricEnv(v value) bool { return v.family == sshClient && v.name() == "env" }

// withSettings gives env with what has been stored in it, and what Fabric stores by itself.
func (r *reader) withSettings(env value) value {
	env.items = append(slices.Clone(r.fabricEnv), item{"user", textOf("user")})
	if len(r.sshHosts) > 0 {
		env.items = append(env.items, item{"host", textOf(r.sshHosts[0])}, item{"host_string", textOf(r.sshHosts[0])})
	}
	return env
}

func (r *reader) setFabricEnv(key string, v value) {
	if !r.spend(len(r.fabricEnv)) {
		return
	}
	r.fabricEnv = slices.Insert(r.fabricEnv, 0, item{key, v.unsure()})
	switch {
	case lexicon.In("hosts host_string", key):
		r.sshHosts = v.texts()
	case key == "roles":
		r.sshHosts = r.hostsOfRoles(v.texts())
	}
}

func (r *reader) hostsOfRoles(roles []string) []string {
	var hosts []string
	for _, role := range roles {
		listed := value{items: r.fabricEnv}.field("roledefs").field(lexicon.Set(role))
		hosts = append(hosts, firstOf(listed.field("hosts"), listed).texts()...)
	}
	return hosts
}
