package store

import (
	"relaybay/pkg/store/accounts"
	"relaybay/pkg/store/agents"
	"relaybay/pkg/store/inbox"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/projects"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// The doors import this package alone, so it names what its parts take and give.

// What every part shares.
type (
	Machine       = txn.Machine
	NoMachine     = txn.NoMachine
	Publication   = txn.Publication
	PolicyInForce = txn.PolicyInForce
	GlobalPolicy  = txn.GlobalPolicy
	Options       = txn.Options
	Confirm       = txn.Confirm
	LoosensError  = txn.LoosensError
	Advised       = txn.Advised
	Author        = txn.Author
)

// ConfirmAll consents to whatever a change loosens, as --yes does.
const ConfirmAll = txn.ConfirmAll

// Errors to look for with errors.Is. Refused input is config.Problems, and a refused caller *access.Denied.
var (
	ErrNotFound = txn.ErrNotFound
	ErrStale    = txn.ErrStale
	ErrBadToken = accounts.ErrBadToken
	ErrLocked   = sqldb.ErrLocked
	ErrNewer    = sqldb.ErrNewer
	ErrDamaged  = sqldb.ErrDamaged
)

// Functions that need no store.
var (
	NotFound           = txn.NotFound
	ConfirmOnly        = txn.ConfirmOnly
	UnlockScope        = projects.UnlockScope
	ParseProfileSecret = accounts.ParseProfileSecret
)

// The maps and proposals.
type (
	Project       = projects.Project
	Environment   = projects.Environment
	Entry         = projects.Entry
	Stamp         = projects.Stamp
	Overview      = projects.Overview
	Proposal      = projects.Proposal
	TakeoverError = projects.TakeoverError
)

// The Inbox.
type (
	Status         = inbox.Status
	ProposalFilter = inbox.Filter
)

// Their constants.
const (
	Waiting = inbox.Waiting
	Stale   = inbox.Stale
	Used    = inbox.Used
	Expired = inbox.Expired
)

// The journal.
type (
	Event     = journal.Event
	EventType = journal.EventType
	Outcome   = journal.Outcome
	Filter    = journal.Filter
	Page      = journal.Page
	Day       = journal.Day
	Tally     = journal.Tally
)

// Their constants.
const (
	LiveAction = journal.LiveAction
	Ran        = journal.Ran
	Failed     = journal.Failed
	Blocked    = journal.Blocked
	NotRun     = journal.NotRun
	MaxPage    = journal.MaxPage
)

// The agents.
type (
	Agent         = agents.Agent
	AgentKind     = agents.AgentKind
	AgentState    = agents.AgentState
	AgentFilter   = agents.AgentFilter
	AgentSettings = agents.AgentSettings
	AccessSetting = agents.AccessSetting
	May           = agents.May
	Spawn         = agents.Spawn
	Spawning      = agents.Spawning
	Run           = agents.Run
	Task          = agents.Task
	TaskStatus    = agents.TaskStatus
	HistoryEntry  = agents.HistoryEntry
	HistoryKind   = agents.HistoryKind
	Approval      = agents.Approval
	Steering      = agents.Steering
	Steered       = agents.Steered
)

// Their constants.
const (
	Working        = agents.Working
	Idle           = agents.Idle
	Opened         = agents.Opened
	Ended          = agents.Ended
	Asleep         = agents.Asleep
	Stopped        = agents.Stopped
	HistoryState   = agents.HistoryState
	HistoryOutput  = agents.HistoryOutput
	HistoryTool    = agents.HistoryTool
	HistoryError   = agents.HistoryError
	MaxHistory     = agents.MaxHistory
	Spawned        = agents.Spawned
	Subagent       = agents.Subagent
	SteerDelivered = agents.SteerDelivered
	SteerBlocked   = agents.SteerBlocked
	TaskPending    = agents.TaskPending
	TaskInProgress = agents.TaskInProgress
	TaskDone       = agents.TaskDone
)

// Who may do what.
type (
	Account         = accounts.Account
	AccountSettings = accounts.AccountSettings
	Token           = accounts.Token
	Group           = accounts.Group
	Grant           = accounts.Grant
	ServiceProfile  = accounts.ServiceProfile
	ProfileSecret   = accounts.ProfileSecret
)
