package access

import (
	"fmt"
	"strings"
)

// Request is a permission asked for on an agent, on a workspace (by slug) or, with neither, on the tenant.
type Request struct {
	Permission Permission
	Workspace  string
	Agent      *Agent
}

// Decision is the answer to a request.
type Decision struct {
	Permission Permission `json:"permission"`
	// On is "agent SLUG", "workspace SLUG" or "the tenant".
	On      string   `json:"on"`
	Allowed bool     `json:"allowed"`
	Reasons []string `json:"reasons"`
	// notAdmitted is set when the refusal is for want of agent.use.
	notAdmitted bool
	// needsPerson is set when the caller's own token would have done.
	needsPerson bool
}

// Denied is the error for a refused request.
type Denied struct{ Decision }

// Error names what was asked for (rule 7).
func (d *Denied) Error() string {
	switch {
	case d.notAdmitted && d.Permission == AgentUse:
		return d.Reasons[0]
	case d.notAdmitted:
		return fmt.Sprintf("permission %q denied: %s", d.Permission, d.Reasons[0])
	}
	return fmt.Sprintf("permission %q denied on %s: %s", d.Permission, d.On, strings.Join(d.Reasons, "; "))
}

// Err is nil when the request is allowed, and a *Denied or NeedsPerson otherwise.
func (d Decision) Err() error {
	switch {
	case d.Allowed:
		return nil
	case d.needsPerson:
		return NeedsPerson{}
	}
	return &Denied{d}
}

// Authorize decides every request, from every door. What nothing allows is denied.
func Authorize(caller *Caller, request Request) Decision {
	d := decide(caller, request)
	if d.Allowed && caller.Machine != 0 && beyondMachine(caller.Machine, request) {
		d.needsPerson = true
		return d.deny(NeedsPerson{}.Error())
	}
	return d
}

func decide(caller *Caller, request Request) Decision {
	d := Decision{Permission: request.Permission, On: "the tenant"}
	if request.Agent != nil {
		d.On = "agent " + request.Agent.Slug
		return d.onAgent(caller, request.Agent)
	}
	if request.Workspace != "" {
		d.On = "workspace " + request.Workspace
	}
	if request.Permission == AgentUse {
		return d.deny("it comes from an agent's Access, never from a grant") // rule 4
	}
	return d.byGrant(caller, request.Workspace)
}

func (d Decision) onAgent(caller *Caller, agent *Agent) Decision {
	p := d.Permission
	if p == AgentAdminister && agent.ServiceProfile {
		// Rules 9 to 11: control needs no agent.use, and gives none.
		if why := caller.lacks(WorkspaceAdminister, agent.Workspace); why != "" {
			return d.deny("the workspace's administrators control the Access of a service profile's agent",
				"that takes workspace.administer, and "+why)
		}
		return d.allow("the caller administers the workspace")
	}
	if (p == AgentRead || p == AgentDelete || p == AgentPurge) && caller.Holds(WorkspaceAdminister, agent.Workspace) {
		return d.allow("the caller administers the workspace") // rule 5
	}
	admitted := caller.admitted(agent)
	if admitted == "" {
		d.notAdmitted = true
		return d.deny(fmt.Sprintf("permission %q denied on %s", AgentUse, d.On))
	}
	switch p {
	case AgentUse:
		return d.allow(admitted)
	case AgentAdminister:
		return d.byOwnership(caller, agent)
	case AgentRead, AgentEdit, AgentDelete:
		if caller.isOrIsAbove(agent) && caller.Holds(AgentOwnTree, agent.Workspace) {
			return d.allow(admitted)
		}
	}
	d = d.byGrant(caller, agent.Workspace)
	if d.Allowed { // rule 3
		d.Reasons = append(d.Reasons, admitted)
	}
	return d
}

// byOwnership decides who controls the Access of a person's agent (rules 9 and 10).
func (d Decision) byOwnership(caller *Caller, agent *Agent) Decision {
	switch {
	case !caller.owns(agent):
		return d.deny("only its owner controls the Access of a person's agent")
	case caller.Agent != nil && !caller.Agent.Role.Has(AgentAdminister):
		return d.deny("runtime role " + caller.Agent.Role.Name + " does not have it")
	}
	return d.allow("its owner controls the Access of a person's agent")
}

func (d Decision) byGrant(caller *Caller, workspace string) Decision {
	if why := caller.lacks(d.Permission, workspace); why != "" {
		return d.deny(why)
	}
	return d.allow("a role of the caller's has it")
}

func (d Decision) allow(reason string) Decision {
	d.Allowed, d.Reasons = true, []string{reason}
	return d
}

func (d Decision) deny(reasons ...string) Decision {
	d.Allowed, d.Reasons = false, reasons
	return d
}
