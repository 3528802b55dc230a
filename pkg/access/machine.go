package access

import "slices"

// How the two kinds of token start that no hook ever meets.
const (
	MachineCredentialPrefix = "rbt_m_"
	ProfileTokenPrefix      = "rbt_s_"
)

// TeamAgent turns the id of a team server's agent into the one that a joined machine's hook knows it by, and back.
// It is negative there, and so never that of an agent in the machine's own store.
func TeamAgent(id int64) int64 { return -id }

// beyondMachine reports whether a request takes more than a machine's credential, which lies in a file that agents can reach.
// It holds no more than an agent can, and directs only the agents on that machine.
func beyondMachine(machine int64, request Request) bool {
	p := request.Permission
	elsewhere := request.Agent != nil && request.Agent.Machine != machine
	return !slices.Contains(runtimePermissions, p) || elsewhere && p != AgentRead && p != AgentUse
}

// NeedsPerson refuses a change that was asked for with only a machine's credential.
type NeedsPerson struct{}

func (NeedsPerson) Error() string {
	return "this machine's credential cannot make that change; repeat it with your own token in " + TokenVariable + ", or use the dashboard"
}
