package store

import (
	"errors"
	"os"
	"os/user"

	"relaybay/pkg/access"
	"relaybay/pkg/spool"
)

// Door is the program through which a caller comes.
type Door string

// The doors.
const (
	DoorCLI       Door = "cli"
	DoorMCP       Door = "mcp"
	DoorDashboard Door = "dashboard"
)

// Identity is what a caller presents. With no token, the caller is the OS user.
type Identity struct {
	Door  Door
	Token string
	// Session is the Claude Code session that the caller runs in, if any.
	Session string
}

// Session is the store as one caller may use it. It is cheap, and safe for concurrent use.
type Session struct {
	store    *Store
	identity Identity
}

// As gives a session for a caller, who is looked up anew in every transaction.
func (s *Store) As(identity Identity) *Session { return &Session{s, identity} }

// AsProcess gives the session of this process: the holder of RELAYBAY_TOKEN, or else the OS user.
func (s *Store) AsProcess(door Door) *Session {
	return s.As(Identity{Door: door, Token: os.Getenv("RELAYBAY_TOKEN"), Session: os.Getenv("CLAUDE_CODE_SESSION_ID")})
}

// Store gives the store that the session belongs to.
func (s *Session) Store() *Store { return s.store }

// caller is an Identity, looked up.
type caller struct {
	access.Caller
	// name goes into stamps and the journal.
	name string
	// author is set when an agent calls.
	author Author
}

func (t *tx) identify(identity Identity) (*caller, error) {
	if identity.Token != "" {
		return nil, errors.New("RELAYBAY_TOKEN is not a token of this store; unset it to act as yourself")
	}
	admin, _ := access.BuiltInRole(access.RoleAdmin)
	who := &caller{Caller: access.Caller{Account: 1, Grants: []access.Grant{{Role: admin}}}, name: "owner"}
	if current, err := user.Current(); err == nil {
		who.name = current.Username
	}
	if identity.Door == DoorMCP {
		who.author.Session = identity.Session
	}
	return who, nil
}

// require refuses a caller who lacks a permission on a project, or on the tenant for "".
func (t *tx) require(permission access.Permission, project string) error {
	return access.Authorize(&t.who.Caller, access.Request{Permission: permission, Workspace: project}).Err()
}

// visibleProjects gives the conditions under which the caller may read the project whose slug is in a column.
func (t *tx) visibleProjects(_ string) where { return where{} }

// visibleRows gives the conditions under which the caller may see a row of the journal or of proposals.
// Both have the columns project, agent_id, agent, session and subagent. It is empty for a caller who sees everything.
func (t *tx) visibleRows(table string) where { return t.visibleProjects(table + ".project") }

// snapshotRecords gives the snapshot's records beyond the map.
func (t *tx) snapshotRecords() (map[string][]byte, error) { return map[string][]byte{}, nil }

// takeEvent takes in one event of the spool. It has no caller, and must not fail on an event that it cannot use.
func (t *tx) takeEvent(event *spool.Event) error {
	switch event.Type {
	case spool.LiveAction:
		return t.record(liveAction(event))
	case spool.Ran, spool.Failed:
		return t.recordOutcome(event)
	default:
		return nil
	}
}
