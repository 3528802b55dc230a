package policy

import (
	"net/netip"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// NameKind says what sort of name an identifier is.
type NameKind string

// The sorts of name by which a call can reach an environment.
const (
	NameHost       NameKind = "host"
	NameRange      NameKind = "address range"
	NameForward    NameKind = "port forward"
	NameSSHAlias   NameKind = "ssh alias"
	NameContext    NameKind = "kube context"
	NameCluster    NameKind = "kube server"
	NameRepository NameKind = "repository"
	NameCloud      NameKind = "cloud id"
	NameServer     NameKind = "MCP server"
	NameVariable   NameKind = "variable"
	NameStage      NameKind = "stage"
	NamePath       NameKind = "path"
	NameFile       NameKind = "file"
	NameContainer  NameKind = "container"
)

// Identifier is one name of an environment.
type Identifier struct {
	Kind NameKind `json:"kind"`
	Name string   `json:"name"`
	// Part is the namespace, database, branch or provider that narrows the name.
	Part string `json:"part,omitempty"`
	Port int    `json:"port,omitempty"`
	// Capability is what a call uses when nothing but this name is known about it.
	Capability Capability `json:"capability"`
}

// Identifiers lists every name by which the guard recognises the environment.
func (e *Environment) Identifiers() []Identifier {
	var ids []Identifier
	add := func(kind NameKind, name, part string, port int, capability Capability) {
		if name != "" {
			ids = append(ids, Identifier{kind, name, part, port, capability})
		}
	}
	address := func(text, part string, port int, capability Capability) {
		host, written := SplitAddress(text)
		add(NameHost, host, part, max(port, written), capability)
	}
	variable := func(secret *Secret, capability Capability) {
		if secret != nil {
			add(NameVariable, strings.Trim(secret.Env, "${}"), "", 0, capability)
		}
	}
	for _, db := range e.Database {
		address(db.Host, db.Name, db.Port, CapDatabase)
		if port, err := strconv.Atoi(db.PortForward); err == nil {
			add(NameForward, Loopback, db.Name, port, CapDatabase)
		} else {
			host, port := SplitAddress(db.PortForward)
			add(NameForward, host, db.Name, port, CapDatabase)
		}
		variable(db.Secret, CapDatabase)
	}
	for _, machine := range e.SSH {
		address(machine.Host, "", machine.Port, CapSSH)
		add(NameSSHAlias, strings.ToLower(machine.Alias), "", 0, CapSSH)
	}
	address(e.BaseURL, "", 0, Default)
	for _, host := range e.Hosts {
		if _, err := netip.ParsePrefix(host); err == nil {
			add(NameRange, host, "", 0, Default)
		} else {
			address(host, "", 0, Default)
		}
	}
	for _, cluster := range e.Kubectl {
		add(NameContext, cluster.Context, cluster.Namespace, 0, CapKubectl)
		add(NameCluster, ClusterName(cluster.Server), cluster.Namespace, 0, CapKubectl)
	}
	for _, repo := range e.GitOps {
		add(NameRepository, RepositoryName(repo.Repository), repo.Branch, 0, CapDeploy)
	}
	for _, cloud := range e.Cloud {
		add(NameCloud, cloud.ID, strings.ToLower(cloud.Provider), 0, CapDeploy)
		variable(cloud.Secret, CapDeploy)
	}
	for _, server := range e.MCP {
		capability := server.Capability
		if capability == "" {
			capability = Default
		}
		add(NameServer, server.Server, "", 0, capability)
	}
	for _, stage := range e.Stages {
		add(NameStage, stage, "", 0, CapDeploy)
	}
	for _, folder := range e.Paths {
		add(NamePath, folder, "", 0, CapDeploy)
	}
	for _, file := range e.Files {
		add(NameFile, filepath.ToSlash(file), "", 0, Default)
	}
	for _, container := range e.Containers {
		add(NameContainer, container, "", 0, CapSSH)
	}
	return ids
}

// ServerKey gives the one spelling of an MCP server's name, whose punctuation each client rewrites in its own way.
func ServerKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return unicode.ToLower(r)
		}
		return '_'
	}, name)
}

// Loopback is the one spelling that SplitAddress gives to every name of this machine.
const Loopback = "localhost"

// SplitAddress takes the host and port from a URL, a user@host:port or a bare host.
// The host comes back in lower case; the port is 0 where none is written.
func SplitAddress(address string) (host string, port int) {
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	if end := strings.IndexAny(address, "/?#"); end >= 0 {
		address = address[:end]
	}
	host = strings.TrimSpace(address[strings.LastIndexByte(address, '@')+1:])
	if inner, bracketed := strings.CutPrefix(host, "["); bracketed {
		host, address, _ = strings.Cut(inner, "]")
		port, _ = strconv.Atoi(strings.TrimPrefix(address, ":"))
	} else if strings.Count(host, ":") == 1 {
		host, address, _ = strings.Cut(host, ":")
		port, _ = strconv.Atoi(address)
	}
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	switch host {
	case "127.0.0.1", "::1", "0.0.0.0", "host.docker.internal":
		host = Loopback
	}
	return host, port
}

// RepositoryName gives "host/owner/name" for any spelling of a git remote.
func RepositoryName(remote string) string {
	remote = strings.TrimSuffix(strings.TrimRight(strings.TrimSpace(remote), "/"), ".git")
	var authority, path string
	if _, rest, isURL := strings.Cut(remote, "://"); isURL {
		authority, path, _ = strings.Cut(rest, "/")
	} else if before, after, scpLike := strings.Cut(remote, ":"); scpLike && !strings.Contains(before, "/") {
		authority, path = before, after
	} else {
		return strings.ToLower(remote)
	}
	host, _ := SplitAddress(authority)
	return host + "/" + strings.ToLower(strings.TrimPrefix(path, "/"))
}

// ClusterName gives one spelling to the address of a cluster's API. The path stays, since a proxy such as Rancher's
// serves many clusters under one host. An address on this machine gives "": it leads somewhere else on each.
func ClusterName(server string) string {
	name, port := SplitAddress(server)
	if name == "" || name == Loopback {
		return ""
	}
	if port != 0 && port != 443 {
		name += ":" + strconv.Itoa(port)
	}
	if _, rest, isURL := strings.Cut(server, "://"); isURL {
		server = rest
	}
	_, path, _ := strings.Cut(strings.TrimSpace(server), "/")
	return strings.TrimRight(name+"/"+path, "/")
}
