package config

import (
	"reflect"
	"strconv"
	"strings"

	"relaybay/pkg/policy"
)

// checkEnvironment leaves alone the entries that are stored already, by their kind and text.
func (ps *Problems) checkEnvironment(path string, env *policy.Environment, stored map[string]bool) {
	ps.checkName(path+".name", env.Name)
	checkChoice(ps, path+".kind", "kind", &env.Kind, policy.Kinds)
	if env.Kind == "" {
		ps.add(path+".kind", "is missing; %s", Suggest("", policy.Kinds))
	}
	checkChoice(ps, path+".level", "level", &env.Level, policy.Levels)
	env.Levels = ps.checkLevels(path+".levels", env.Levels)
	ps.checkURL(path+".base_url", env.BaseURL)
	if env.Kind == policy.Live && env.SignIn != nil && env.SignIn.Allowed != nil && *env.SignIn.Allowed {
		ps.add(path+".sign_in.allowed", "can never be on for a live environment; remove it, or set it to false")
	}
	dropEmpty(reflect.ValueOf(env).Elem())
	seen := map[string]bool{}
	for _, entry := range Entries(env) {
		at, text := join(path, entry.Path()), entry.Kind+" "+entry.Text()
		if !stored[text] {
			ps.checkEntry(at, env, entry)
		}
		if seen[text] {
			ps.add(at, "repeats an earlier entry; remove one")
		}
		seen[text] = true
	}
}

func (ps *Problems) checkEntry(path string, env *policy.Environment, entry Entry) {
	need := func(key, what string, values ...string) {
		if strings.Join(values, "") == "" {
			ps.add(join(path, key), "is missing; give %s", what)
		}
	}
	switch e := entry.Value.(type) {
	case string:
		if e == "" {
			ps.add(path, "is empty; remove it")
		} else if entry.Kind == "hosts" {
			ps.checkHost(path, e, "a web address goes in base_url")
		} else if (entry.Kind == "stages" || entry.Kind == "containers") && strings.ContainsAny(e, ", \t\n") {
			ps.add(path, `must be one word; list several as ["a", "b"]`)
		}
	case policy.SSH:
		need("host", "a host, or an alias from the ssh config", e.Host, e.Alias)
		ps.checkWord(path+".alias", e.Alias, "@:/", "must be the name of a Host in the ssh config; for user@host, give host and user")
		ps.checkHost(path+".host", e.Host, "the user goes in user")
		ps.checkSecret(path+".secret", e.Secret)
		ps.checkPort(path+".port", e.Port)
	case policy.Kubectl:
		need("context", "the name of a kube context, or the cluster's server", e.Context, e.Server)
		if host, _ := policy.SplitAddress(e.Server); e.Server != "" && (policy.ClusterName(e.Server) == "" || strings.ContainsAny(host, "*, ")) {
			ps.add(path+".server", "must be the address of the cluster's API, as `kubectl config view` shows it, and not one on this machine")
		}
		ps.checkWord(path+".namespace", e.Namespace, "@:/=,", "must be the name of one namespace")
		ps.checkSecret(path+".secret", e.Secret)
	case policy.Database:
		need("host", "a host, a port_forward, a name or the secret that holds its address", e.Host, e.PortForward, e.Name, inline(e.Secret))
		const parts = "the user and the database go in user and name"
		if !strings.HasPrefix(e.Host, "/") { // a socket
			ps.checkHost(path+".host", e.Host, parts)
		}
		if strings.Contains(e.Name, "://") {
			ps.add(path+".name", "must be the database's name alone; its server goes in host")
		}
		ps.checkSecret(path+".secret", e.Secret)
		ps.checkPort(path+".port", e.Port)
		_, port := policy.SplitAddress(e.PortForward)
		if bare, _ := strconv.Atoi(e.PortForward); e.PortForward != "" &&
			(max(port, bare) < 1 || max(port, bare) > 65535 || strings.ContainsAny(e.PortForward, "@/")) {
			ps.add(path+".port_forward", `must be the local end of the tunnel, such as "localhost:15432"`)
		}
	case policy.GitOps:
		need("repository", "the repository's remote", e.Repository)
		ps.checkWord(path+".branch", e.Branch, ":,", "must be the name of one branch; add an entry for each")
		ps.checkSecret(path+".secret", e.Secret)
	case policy.SignIn:
		ps.checkSecret(path+".secret", e.Secret)
	case policy.Cloud:
		ps.checkSecret(path+".secret", e.Secret)
		need("provider", `a provider, such as "aws"`, e.Provider)
		need("id", "the account, profile, project or app", e.ID)
	case policy.MCP:
		need("server", "the server's name, as Claude Code knows it", e.Server)
		checkChoice(ps, path+".capability", "capability", &env.MCP[entry.Index].Capability, LevelKeys())
	case policy.Link:
		need("url", "an http or https address", e.URL)
		ps.checkURL(path+".url", e.URL)
	}
}
