package toolconfig

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/shlex"

	"relaybay/pkg/hostpath"
)

// SSHConfig is the client's configuration, with its includes in place.
type SSHConfig struct{ files [][]sshDirective }

type sshDirective struct {
	keyword, value string
	// included holds the files of an Include.
	included [][]sshDirective
}

// SSHHost is where an alias leads.
type SSHHost struct {
	// HostName is in lower case. User is empty when ssh would use the local one.
	HostName, User                         string
	Port                                   int
	ProxyJump, ProxyCommand, RemoteCommand string
	// IdentityFile is the first of its keys.
	IdentityFile string
	// LocalForwards are written as for -L: [address:]port:host:port.
	LocalForwards []string
}

// LoadSSHConfig reads the file given with -F or, if path is "", the user's and then the system's.
func LoadSSHConfig(fs FS, home, path string) *SSHConfig {
	loader := sshLoader{fs: fs, home: home}
	own := hostpath.Join(home, ".ssh")
	config := &SSHConfig{files: [][]sshDirective{loader.read(cmp.Or(path, hostpath.Join(own, "config")), own)}}
	if path == "" {
		config.files = append(config.files, loader.read("/etc/ssh/ssh_config", "/etc/ssh"))
	}
	return config
}

type sshLoader struct {
	fs    FS
	home  string
	guard includeGuard
}

// read parses one file. A relative Include is found in base.
func (l *sshLoader) read(path, base string) (directives []sshDirective) {
	l.guard.visit(l.fs, path, func(text string) {
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			end := strings.IndexAny(line, " \t=")
			if end <= 0 || line[0] == '#' {
				continue
			}
			directive := sshDirective{keyword: strings.ToLower(line[:end]), value: strings.TrimLeft(line[end:], " \t=")}
			if directive.keyword == "include" && l.guard.read < maxIncludes {
				for _, pattern := range splitWords(directive.value) {
					for _, included := range l.fs.Glob(Absolute(QuoteGlob(base), expandHome(pattern, QuoteGlob(l.home)))) {
						directive.included = append(directive.included, l.read(included, base))
					}
				}
			}
			directives = append(directives, directive)
		}
	})
	return directives
}

// splitWords splits at spaces, honouring quotes and dropping a comment.
func splitWords(text string) []string {
	if strings.ContainsAny(text, `"'#`) {
		if words, err := shlex.Split(text); err == nil {
			return words
		}
	}
	return strings.Fields(text)
}

// Aliases lists the names on Host lines that are not patterns, in file order.
func (c *SSHConfig) Aliases() []string {
	return slices.DeleteFunc(c.Names(), func(name string) bool { return strings.ContainsAny(name, "*?!") })
}

// Names lists all that stands on Host lines, in file order.
func (c *SSHConfig) Names() []string { return unique(appendNames(nil, c.files)) }

func appendNames(names []string, files [][]sshDirective) []string {
	for _, directive := range slices.Concat(files...) {
		if directive.keyword == "host" {
			names = append(names, splitWords(directive.value)...)
		}
		names = appendNames(names, directive.included)
	}
	return names
}

// Resolve gives what `ssh -G` would for an alias or user@alias. A Match on what cannot be known here, such as exec, fails.
func (c *SSHConfig) Resolve(alias string) SSHHost {
	var r sshResolver
	if at := strings.LastIndex(alias, "@"); at >= 0 {
		r.host.User, alias = alias[:at], alias[at+1:]
	}
	r.alias, r.name = alias, alias
	r.apply(c.files)
	r.host.HostName = r.hostName()
	if r.wantsFinal {
		r.final, r.name = true, r.host.HostName
		r.apply(c.files)
	}
	r.host.Port = cmp.Or(r.host.Port, 22)
	for _, value := range []*string{&r.host.ProxyJump, &r.host.ProxyCommand, &r.host.RemoteCommand} {
		if strings.EqualFold(*value, "none") {
			*value = ""
		}
	}
	r.host.LocalForwards = unique(r.host.LocalForwards)
	return r.host
}

type sshResolver struct {
	host SSHHost
	// name is what Host lines are matched against: the alias, and in the final pass the host name.
	alias, name       string
	wantsFinal, final bool
}

func (r *sshResolver) hostName() string {
	return strings.ToLower(strings.ReplaceAll(cmp.Or(r.host.HostName, "%h"), "%h", r.alias))
}

func (r *sshResolver) apply(files [][]sshDirective) {
	for _, file := range files {
		active := true
		for _, directive := range file {
			switch {
			case directive.keyword == "host":
				active = matchPatterns(splitWords(directive.value), r.name)
			case directive.keyword == "match":
				active = r.matches(splitWords(strings.ReplaceAll(directive.value, "=", " ")))
			case active:
				r.set(directive)
			}
		}
	}
}

// set keeps the first value of each setting, as ssh does.
func (r *sshResolver) set(directive sshDirective) {
	host := &r.host
	first := func() string { return append(splitWords(directive.value), "")[0] }
	switch directive.keyword {
	case "include":
		r.apply(directive.included)
	case "hostname":
		host.HostName = cmp.Or(host.HostName, first())
	case "user":
		host.User = cmp.Or(host.User, first())
	case "port":
		port, _ := strconv.Atoi(first())
		host.Port = cmp.Or(host.Port, port)
	case "proxyjump":
		if host.ProxyCommand == "" {
			host.ProxyJump = cmp.Or(host.ProxyJump, first())
		}
	case "identityfile":
		host.IdentityFile = cmp.Or(host.IdentityFile, first())
	case "proxycommand":
		if host.ProxyJump == "" {
			host.ProxyCommand = cmp.Or(host.ProxyCommand, directive.value)
		}
	case "remotecommand":
		host.RemoteCommand = cmp.Or(host.RemoteCommand, directive.value)
	case "localforward":
		host.LocalForwards = append(host.LocalForwards, strings.Join(splitWords(directive.value), ":"))
	}
}

func (r *sshResolver) matches(words []string) bool {
	all := true
	for i := 0; i < len(words); i++ {
		criterion, negated := strings.CutPrefix(strings.ToLower(words[i]), "!")
		holds := criterion == "all"
		switch {
		case criterion == "final" || criterion == "canonical":
			r.wantsFinal = r.wantsFinal || criterion == "final"
			holds = r.final
		case !holds && i+1 < len(words):
			i++
			holds = r.criterionHolds(criterion, words[i])
		}
		all = all && holds != negated
	}
	return all
}

func (r *sshResolver) criterionHolds(criterion, patterns string) bool {
	switch criterion {
	case "host":
		return matchPatterns(strings.Split(strings.ToLower(patterns), ","), r.hostName())
	case "originalhost":
		return matchPatterns(strings.Split(strings.ToLower(patterns), ","), strings.ToLower(r.alias))
	case "user":
		return matchPatterns(strings.Split(patterns, ","), r.host.User)
	}
	return false
}

// matchPatterns reports whether name matches one of patterns and none of the negated ones.
func matchPatterns(patterns []string, name string) bool {
	matched := false
	for _, pattern := range patterns {
		if pattern, negated := strings.CutPrefix(pattern, "!"); matchWildcards(pattern, name) {
			if negated {
				return false
			}
			matched = true
		}
	}
	return matched
}
