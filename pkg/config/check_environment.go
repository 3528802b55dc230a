package config

import (
	"net/netip"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"relaybay/pkg/policy"
)

func (ps *Problems) checkEnvironment(path string, env *policy.Environment) {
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
		at := join(path, entry.Path())
		ps.checkEntry(at, env, entry)
		if text := entry.Kind + " " + entry.Text(); seen[text] {
			ps.add(at, "repeats an earlier entry; remove one")
		} else {
			seen[text] = true
		}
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
			ps.checkHost(path, e)
		} else if entry.Kind == "stages" && strings.ContainsAny(e, ", \t\n") {
			ps.add(path, `must be one word; list several as ["a", "b"]`)
		}
	case policy.SSH:
		need("host", "a host, or an alias from the ssh config", e.Host, e.Alias)
		ps.checkHost(path+".host", e.Host)
		ps.checkPort(path+".port", e.Port)
	case policy.Kubectl:
		need("context", "the name of a kube context, or the cluster's server", e.Context, e.Server)
		if host, _ := policy.SplitAddress(e.Server); e.Server != "" && (policy.ClusterName(e.Server) == "" || strings.ContainsAny(host, "*, ")) {
			ps.add(path+".server", "must be the address of the cluster's API, as `kubectl config view` shows it, and not one on this machine")
		}
	case policy.Database:
		need("host", "a host, a port_forward, a name or the secret that holds its address", e.Host, e.PortForward, e.Name, inline(e.Secret))
		ps.checkHost(path+".host", e.Host)
		ps.checkPort(path+".port", e.Port)
		_, port := policy.SplitAddress(e.PortForward)
		if bare, _ := strconv.Atoi(e.PortForward); e.PortForward != "" && (max(port, bare) < 1 || max(port, bare) > 65535) {
			ps.add(path+".port_forward", `must be the local end of the tunnel, such as "localhost:15432"`)
		}
	case policy.GitOps:
		need("repository", "the repository's remote", e.Repository)
	case policy.Cloud:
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

func (ps *Problems) checkPort(path string, port int) {
	if port < 0 || port > 65535 {
		ps.add(path, "must be between 1 and 65535")
	}
}

func (ps *Problems) checkURL(path, text string) {
	parsed, err := url.Parse(text)
	if text != "" && (err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https") {
		ps.add(path, "must be an address that starts with http:// or https://")
	}
}

// checkHost refuses what the guard would never match, since that would leave a host unguarded in silence.
func (ps *Problems) checkHost(path, text string) {
	if _, err := netip.ParsePrefix(text); text == "" || err == nil || strings.HasPrefix(text, "/") {
		return
	}
	host, _ := policy.SplitAddress(text)
	_, notAddress := netip.ParseAddr(host)
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.:%", r)
	}
	switch {
	case notAddress == nil && strings.Contains(text, "/") && !strings.Contains(text, "://"):
		ps.add(path, `is not an address range; write one as "203.0.113.0/24"`)
	case host == "" || strings.ContainsFunc(strings.TrimPrefix(host, "*."), odd):
		ps.add(path, `must be one host name, a wildcard such as "*.prod.example.com", an address or an address range`)
	}
}
