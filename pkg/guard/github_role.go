package guard

import (
	"fmt"

	"relaybay/pkg/access"
	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
	"relaybay/pkg/snapshot"
)

// HoldToRole denies a call that goes beyond an agent's GitHub role or its service profile's repositories, and says why.
// It gives "" for a call that does not, and for a session that has no record.
func (j *Judgement) HoldToRole(agent *snapshot.Agent) (why string) {
	if agent == nil || len(j.GitHub) == 0 {
		return ""
	}
	limits := agent.GitHub()
	for _, action := range j.GitHub {
		why = limits.Refusal(access.Permission("github."+action.Kind), action.Repository)
		if why != "" {
			j.Verdict = policy.Deny
			j.Reason = new(secrets.Scanner).Text(fmt.Sprintf("`%s` is refused: %s. Leave that step to a person, and say that it is needed.", action.Action, why))
			break
		}
	}
	return why
}
