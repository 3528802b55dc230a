package policy

import "time"

// Project is a repository and its map of environments.
type Project struct {
	Slug string `json:"slug"`
	Name string `json:"name,omitempty"`
	// Root is the repository's main working folder, or the project's own folder outside git.
	Root string `json:"root,omitempty"`
	// Origin is the repository's remote as RepositoryName gives it, by which other clones are recognised.
	Origin string `json:"origin,omitempty"`
	// Folder is where in the repository the project's file lies, with slashes. It is empty at the top.
	Folder string `json:"folder,omitempty"`
	// FileDigest, from snapshot.Digest, lets the hook know the file as it was applied without parsing it.
	FileDigest   string        `json:"file_digest,omitempty"`
	Policy       Policy        `json:"policy,omitzero"`
	Environments []Environment `json:"environments,omitempty"`
}

// Environment is one place where a project runs, and the ways to reach it. It holds no secret.
type Environment struct {
	Name    string               `toml:"name" json:"name"`
	Kind    Kind                 `toml:"kind" json:"kind"`
	BaseURL string               `toml:"base_url,omitempty" json:"base_url,omitempty"`
	Notes   string               `toml:"notes,omitempty" json:"notes,omitempty"`
	Level   Level                `toml:"level,omitempty" json:"level,omitempty"`
	Levels  map[Capability]Level `toml:"levels,omitempty" json:"levels,omitempty"`

	Stages []string `toml:"stages,omitempty" json:"stages,omitempty"`
	Hosts  []string `toml:"hosts,omitempty" json:"hosts,omitempty"`
	Paths  []string `toml:"paths,omitempty" json:"paths,omitempty"`
	// Files and Containers are on this machine, and are the environment itself.
	Files      []string   `toml:"files,omitempty" json:"files,omitempty"`
	Containers []string   `toml:"containers,omitempty" json:"containers,omitempty"`
	SSH        []SSH      `toml:"ssh,omitempty" json:"ssh,omitempty"`
	Kubectl    []Kubectl  `toml:"kubectl,omitempty" json:"kubectl,omitempty"`
	Database   []Database `toml:"database,omitempty" json:"database,omitempty"`
	GitOps     []GitOps   `toml:"gitops,omitempty" json:"gitops,omitempty"`
	Cloud      []Cloud    `toml:"cloud,omitempty" json:"cloud,omitempty"`
	MCP        []MCP      `toml:"mcp,omitempty" json:"mcp,omitempty"`
	Link       []Link     `toml:"link,omitempty" json:"link,omitempty"`
	SignIn     *SignIn    `toml:"sign_in,omitempty" json:"sign_in,omitempty"`

	// Unlocks are never part of a project's file: only a person's `relaybay unlock` makes one.
	Unlocks []Unlock `toml:"-" json:"unlocks,omitempty"`
	// RenamedFrom is set while an edit that renames the environment is compared and saved.
	RenamedFrom string `toml:"-" json:"-"`
}

// SignInAllowed reports whether an agent may sign in to the application. On live nothing can turn it on.
func (e *Environment) SignInAllowed() bool {
	return e.Kind != Live && (e.SignIn == nil || e.SignIn.Allowed == nil || *e.SignIn.Allowed)
}

// Unlock is a person's grant of full access until a moment. Default unlocks every capability.
type Unlock struct {
	Capability Capability `json:"capability"`
	From       time.Time  `json:"from,omitzero"`
	Until      time.Time  `json:"until"`
	By         string     `json:"by,omitempty"`
}

// ClockSkew is how far a machine's clock may be behind that of the team's server, or be put right, without ending an unlock.
const ClockSkew = 2 * time.Minute

// HoldsAt reports whether the unlock is in force. A clock that has been set back to before its start ends it.
func (u Unlock) HoldsAt(now time.Time) bool {
	return now.Before(u.Until) && !now.Before(u.From.Add(-ClockSkew))
}

// Secret says where a secret lives, never what it is.
type Secret struct {
	Env       string `toml:"env,omitempty" json:"env,omitempty"`
	File      string `toml:"file,omitempty" json:"file,omitempty"`
	Vault     string `toml:"vault,omitempty" json:"vault,omitempty"`
	SSHConfig string `toml:"ssh_config,omitempty" json:"ssh_config,omitempty"`
}

// SSH is a machine reached over ssh.
type SSH struct {
	Alias   string  `toml:"alias,omitempty" json:"alias,omitempty"`
	Host    string  `toml:"host,omitempty" json:"host,omitempty"`
	Port    int     `toml:"port,omitzero" json:"port,omitempty"`
	User    string  `toml:"user,omitempty" json:"user,omitempty"`
	KeyPath string  `toml:"key_path,omitempty" json:"key_path,omitempty"`
	Secret  *Secret `toml:"secret,omitempty" json:"secret,omitempty"`
	Notes   string  `toml:"notes,omitempty" json:"notes,omitempty"`
}

// Kubectl is a cluster, known by a context's name or by its API's address, which holds where the context has another name.
// Namespace decides only where several environments share the cluster.
type Kubectl struct {
	Context   string  `toml:"context,omitempty" json:"context,omitempty"`
	Server    string  `toml:"server,omitempty" json:"server,omitempty"`
	Namespace string  `toml:"namespace,omitempty" json:"namespace,omitempty"`
	Secret    *Secret `toml:"secret,omitempty" json:"secret,omitempty"`
	Notes     string  `toml:"notes,omitempty" json:"notes,omitempty"`
}

// Database is a database server. Name decides only where several environments share the host.
type Database struct {
	Type        string  `toml:"type,omitempty" json:"type,omitempty"`
	Host        string  `toml:"host,omitempty" json:"host,omitempty"`
	Port        int     `toml:"port,omitzero" json:"port,omitempty"`
	PortForward string  `toml:"port_forward,omitempty" json:"port_forward,omitempty"`
	Name        string  `toml:"name,omitempty" json:"name,omitempty"`
	User        string  `toml:"user,omitempty" json:"user,omitempty"`
	Secret      *Secret `toml:"secret,omitempty" json:"secret,omitempty"`
	Notes       string  `toml:"notes,omitempty" json:"notes,omitempty"`
}

// GitOps is a branch that deploys when it changes. With no branch, every branch does.
type GitOps struct {
	Repository string  `toml:"repository" json:"repository"`
	Branch     string  `toml:"branch,omitempty" json:"branch,omitempty"`
	Path       string  `toml:"path,omitempty" json:"path,omitempty"`
	Secret     *Secret `toml:"secret,omitempty" json:"secret,omitempty"`
	Notes      string  `toml:"notes,omitempty" json:"notes,omitempty"`
}

// Cloud is a provider's name for an account, profile, project, app or resource.
type Cloud struct {
	Provider string  `toml:"provider" json:"provider"`
	ID       string  `toml:"id" json:"id"`
	Secret   *Secret `toml:"secret,omitempty" json:"secret,omitempty"`
	Notes    string  `toml:"notes,omitempty" json:"notes,omitempty"`
}

// MCP is a server whose every call reaches the environment.
type MCP struct {
	Server     string     `toml:"server" json:"server"`
	Capability Capability `toml:"capability,omitempty" json:"capability,omitempty"`
	Notes      string     `toml:"notes,omitempty" json:"notes,omitempty"`
}

// Link points at logs or monitoring. It identifies nothing to the guard.
type Link struct {
	Kind  string `toml:"kind,omitempty" json:"kind,omitempty"`
	URL   string `toml:"url" json:"url"`
	Notes string `toml:"notes,omitempty" json:"notes,omitempty"`
}

// SignIn says how an agent signs in to the application itself.
type SignIn struct {
	Allowed   *bool   `toml:"allowed,omitempty" json:"allowed,omitempty"`
	StatePath string  `toml:"state_path,omitempty" json:"state_path,omitempty"`
	User      string  `toml:"user,omitempty" json:"user,omitempty"`
	Secret    *Secret `toml:"secret,omitempty" json:"secret,omitempty"`
	Notes     string  `toml:"notes,omitempty" json:"notes,omitempty"`
}
