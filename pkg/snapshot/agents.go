package snapshot

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"relaybay/pkg/access"
)

// Agent is what the hook enforces or delivers for one session. A session with nothing of the kind has no record.
type Agent struct {
	Slug    string
	Spawned bool
	Halt    Halt

	// The rest is JSON, which a plain working agent's call never decodes.
	gitHub, orders string
	snap           *Snapshot
}

// Halt says why an agent may do nothing, or is empty.
type Halt string

// The reasons for a halt.
const (
	Asleep  Halt = "asleep"
	Stopped Halt = "stopped"
)

// Orders is what waits for a session, or holds for one of its subagents alone.
type Orders struct {
	FollowUps []FollowUp `json:",omitempty"`
	Approvals []Approval `json:",omitempty"`
	Subagents []Subagent `json:",omitempty"`
}

// FollowUp is a message for a session, or for one subagent of it. Whoever claims it delivers it.
type FollowUp struct {
	Claim    string
	Subagent string `json:",omitempty"`
	Text     string
}

// Approval lets the call with this fingerprint through for whoever claims it in time.
type Approval struct {
	Claim string
	Call  string
	By    string
	Until time.Time
}

// NoticeSuffix turns an approval's claim into that of the follow-up which tells the agent to make the call.
const NoticeSuffix = "-notice"

// Subagent is a subagent that is halted. ID is its client's for it.
type Subagent struct {
	ID, Slug string
	Halt     Halt
}

// SessionKey is the key of a session's record in Contents.Records.
func SessionKey(session string) string { return "session:" + session }

// EndedKey is the key of a record that holds the approvals of sessions that have ended. A client that runs unattended
// has often gone before a person can answer, and is then started anew.
const EndedKey = "ended"

// AgentKey is the key of the same record for the holder of an agent's credential.
func AgentKey(id int64) string { return "agent:" + strconv.FormatInt(id, 10) }

// Record encodes an agent for Contents.Records, one field a line.
func (a Agent) Record(gitHub access.GitHubLimits, orders Orders) []byte {
	compact := func(value any) string {
		data, _ := json.Marshal(value) // strings and times always encode
		if string(data) == "{}" {
			return ""
		}
		return string(data)
	}
	fields := []string{a.Slug, strconv.FormatBool(a.Spawned), string(a.Halt), compact(gitHub), compact(orders)}
	return []byte(strings.Join(fields, "\n"))
}

// Agent gives the record under a SessionKey or AgentKey, or nil.
func (s *Snapshot) Agent(key string) *Agent { return s.agentOf(s.Record(key)) }

func (s *Snapshot) agentOf(record []byte) *Agent {
	if record == nil {
		return nil
	}
	f := strings.SplitN(string(record), "\n", 5)
	if len(f) != 5 {
		s.err = ErrDamaged
		return nil
	}
	return &Agent{Slug: f[0], Spawned: f[1] == "true", Halt: Halt(f[2]), gitHub: f[3], orders: f[4], snap: s}
}

// GitHub gives what binds the agent on GitHub.
func (a *Agent) GitHub() (limits access.GitHubLimits) {
	a.snap.decode([]byte(a.gitHub), &limits)
	return limits
}

// Orders gives what waits for the agent.
func (a *Agent) Orders() (orders Orders) {
	a.snap.decode([]byte(a.orders), &orders)
	return orders
}
