package client

// Inspection is what a client would load when started at the top of a project.
type Inspection struct {
	// Hook is the entry that would judge a shell command. Where there is none, a fault says so.
	Hook *Program
	// Asks says that the hook answers an ask as one. For other clients it is a refusal.
	Asks bool
	// Env is what the settings add to the environment of hooks and servers.
	Env map[string]string
	// Servers holds every MCP server, relaybay's too, sorted by name.
	Servers []Server
	Faults  []Fault
}

// Program is an installed command.
type Program struct {
	File string
	Argv []string
	// Trusted says that the file is the user's or an administrator's. A repository's may be a stranger's.
	Trusted bool
}

// Server is a configured MCP server. Its arguments, variables and address may hold secrets.
type Server struct {
	Name, File string
	// OwnedBy is the project's folder, or "" for a server that the user has everywhere.
	OwnedBy string
	// Trusted is as for a Program.
	Trusted bool
	Command string
	Args    []string
	Env     map[string]string
	URL     string
}

// Fault is something amiss in a client's settings.
type Fault struct {
	// Off says that calls go unguarded.
	Off         bool
	Detail, Fix string
}
