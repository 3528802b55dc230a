// Package client holds what every coding agent's adapter has in common: the events and replies of a hook, the findings
// of an inspection and the calls of a transcript, all in no client's words.
//
// An adapter has two halves. NAME/NAMEhook decodes events and writes replies, and is linked into the hook.
// NAME installs, inspects and reads transcripts, and is not.
package client

import (
	"github.com/tidwall/gjson"

	"relaybay/pkg/guard"
	"relaybay/pkg/guard/tamper"
	"relaybay/pkg/policy"
)

// The programs that a client runs, and the MCP server's name in its settings.
const (
	HookProgram   = tamper.HookName
	ServerProgram = "relaybay-mcp"
	ServerName    = "relaybay"
)

// HomeVariable names relaybay's folder.
const HomeVariable = "RELAYBAY_HOME"

// Protocol is how one client talks to its hooks.
type Protocol interface {
	// Name is the client as --client takes it, and as the journal has it.
	Name() string
	// Recognises reports whether a payload is this client's, for an entry that does not say whose it is.
	Recognises(Payload) bool
	Decode(Payload) Event
	// Encode gives the JSON value that answers an event, or nil for silence. It is not handed a zero Reply.
	Encode(*Event, *Reply) any
	// Protected says what an agent may not do to this client's hook.
	Protected() *tamper.Client
}

// SessionTeller is a Protocol whose client tells an MCP server which session calls it.
type SessionTeller interface {
	// Session reads this process's variables, or a text field in the _meta of a call. It gives "" for another client's call.
	Session(meta func(key string) string) string
}

// Kind says when an event is sent.
type Kind int

// The kinds of event. The zero value is one that the hook has no use for.
const (
	Ignored Kind = iota
	BeforeCall
	AfterCall
	SessionStart
	SessionEnd
	SubagentStart
	SubagentEnd
	TurnEnd
	// SettingsChange is sent before a running client takes up settings that have changed on disk.
	SettingsChange
)

// Audience says who would answer a question about a call.
type Audience int

// The audiences.
const (
	// Nobody is there, or the client has no safe way to ask.
	Nobody Audience = iota
	// Person is at the client's prompt.
	Person
	// PersonUnlessSpawned is the guess where a client that usually tells has not.
	PersonUnlessSpawned
	// PersonOrNobody is for a client that prompts when it can, refuses when it cannot, and does not say which.
	PersonOrNobody
)

// Event is what a client tells its hook.
type Event struct {
	Kind Kind
	// Name is the client's own for the event. It may be empty when the payload could not be read.
	Name                         string
	Session, Subagent, AgentType string
	Dir                          string
	// TakesContext says that the reply to this event can carry text to the model.
	TakesContext bool
	// Final says that a turn is ending which the client cannot be made to go on with.
	Final bool

	// Action is what a call asks for, and Undecoded says why it could not be read in full.
	Action    guard.Action
	Undecoded error
	// Arguments are the call's own. An approval covers them all but the Incidental, which a model words anew each time.
	Arguments  gjson.Result
	Incidental string
	Audience   Audience
	// CallID names the call in the events before and after it. A client that has none may give a Stamp,
	// which is the same for every entry that is shown one event.
	CallID, Stamp string
	// Entry tells this entry from the client's others, where their command lines may not.
	Entry string
	// Failed and Output say how a call ended.
	Failed bool
	Output string

	// Process is the client's process id, and Cleared says that a session took over from another in that process.
	Process string
	Cleared bool

	// Unguards says how a change to the settings in File would take the hook out of force, or is empty.
	File, Unguards string
}

// Reply is what the hook has to say. The zero value is silence.
type Reply struct {
	// Ask and Deny are decisions, given for Reason. A client that cannot ask must refuse.
	Verdict policy.Verdict
	Reason  string
	// Approved says that a person has seen this very call, and said yes beforehand.
	Approved bool

	ToAgent, ToPerson string
	// EndTurn ends the agent's turn with this reason. Alone it does not stop the call.
	EndTurn string
	// KeepGoing gives an agent that is about to stop another turn, with this text.
	KeepGoing string
}

// Stops reports whether the call may not simply run.
func (r *Reply) Stops() bool { return r.Verdict >= policy.Ask }
