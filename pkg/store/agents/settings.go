package agents

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/store/accounts"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/txn"
)

// AgentChanged is a change to an agent's Access, roles, steering policy or pull request.
const AgentChanged journal.EventType = "agent.change"

// AgentSettings is a change to an agent. What is zero stays as it is.
type AgentSettings struct {
	AccessSetting
	Role, GitHubRole, SteeringPolicy string
	// PullRequest ties the agent to a pull request, or unties it when it points at "".
	PullRequest *string
}

// SetAgent is the one write that changes who may use an existing agent, so rules 9 to 11 bind every door (rule 12).
func (s Session) SetAgent(ctx context.Context, slug string, settings AgentSettings) (*Agent, error) {
	permission := access.AgentAdminister
	if settings.noAccessChosen() && settings.Role+settings.GitHubRole+settings.SteeringPolicy == "" {
		permission = access.AgentEdit
	}
	return s.changeAgent(ctx, permission, slug, func(t *tx, a *agentRow) error {
		if a.kind == Subagent {
			return errors.New("a subagent has the settings of its session; change those")
		}
		var changes []string
		for _, set := range []func(*agentRow, AgentSettings) (string, error){t.setAccess, t.setRoles, t.setSteering, t.setPullRequest} {
			change, err := set(a, settings)
			if err != nil {
				return err
			}
			if change != "" {
				changes = append(changes, change)
			}
		}
		if len(changes) == 0 {
			return nil
		}
		summary := "set " + strings.Join(changes, ", ")
		if err := t.saveSettings(a); err != nil {
			return err
		}
		if err := t.note(a.ID, HistoryState, t.Who.Name, summary); err != nil {
			return err
		}
		return journal.Record(t.Tx, a.event(AgentChanged, t.Who.Name, summary))
	})
}

func (t *tx) saveSettings(a *agentRow) error {
	t.Publish = true
	if err := t.Exec("UPDATE agents SET steering_policy = ?, pull_request = ? WHERE id = ?", a.steeringPolicy, a.pullRequest, a.ID); err != nil {
		return err
	}
	return t.Exec("UPDATE agents SET role = ?1, github_role = ?2 WHERE top_id = ?4 AND (id = ?3 OR parent_id = ?3 AND kind = 'subagent')",
		a.role, a.gitHubRole, a.ID, a.top)
}

func (s AccessSetting) noAccessChosen() bool {
	return s.Access == "" && len(s.Users)+len(s.Groups) == 0
}

// resolve turns names into ids, which is how Access is stored (rule 13).
func (t *tx) resolve(named AccessSetting) (setting access.Setting, err error) {
	people := len(named.Users) + len(named.Groups)
	if setting.Mode, err = access.ParseMode(string(named.Access)); people > 0 && setting.Mode != access.Selected {
		return setting, txn.Refuse("access", "users and groups go with selected only")
	}
	if err == nil && people == 0 && setting.Mode == access.Selected {
		return setting, txn.Refuse("access", "selected needs at least one user or group; for nobody else, make it private")
	}
	users, usersErr := t.IDsOf(txn.AccountNames, named.Users)
	groups, groupsErr := t.IDsOf(txn.GroupNames, named.Groups)
	setting.Accounts, setting.Groups = users, groups
	return setting, cmp.Or(err, usersErr, groupsErr)
}

func (t *tx) setAccess(a *agentRow, settings AgentSettings) (string, error) {
	if settings.noAccessChosen() {
		return "", nil
	}
	if a.parent != 0 {
		return "", txn.Refuse("access", "sits on the top-level agent and holds for its whole tree; change it there")
	}
	setting, err := t.resolve(settings.AccessSetting)
	if err != nil {
		return "", err
	}
	settings.Access = setting.Mode
	return "Access to " + settings.Describe(), t.saveAccess(a.ID, setting)
}

func (t *tx) setRoles(a *agentRow, settings AgentSettings) (string, error) {
	if settings.Role+settings.GitHubRole == "" {
		return "", nil
	}
	if t.Who.Agent != nil {
		return "", t.Require(access.RoleManage, "") // which no agent has (rule 16)
	}
	_, err := t.chooseRoles(a, settings.Role, settings.GitHubRole)
	return "roles to " + a.role + " and, on GitHub, " + cmp.Or(a.gitHubRole, "none"), err
}

// chooseRoles gives an agent the roles that are named, and keeps any that is not.
func (t *tx) chooseRoles(a *agentRow, runtime, gitHub string) (access.Roles, error) {
	a.role, a.gitHubRole = cmp.Or(txn.Plain(runtime), a.role), cmp.Or(txn.Plain(gitHub), a.gitHubRole)
	roles, err := t.rolesOf(a)
	switch {
	case err != nil:
	case !roles.Runtime.FitsRuntime():
		err = txn.Refuse("role", "%s gives an agent nothing in relaybay; is it meant as the GitHub role?", a.role)
	case roles.GitHub != nil && !roles.GitHub.FitsGitHub():
		err = txn.Refuse("github-role", "%s has no github permission; for none at all, use %s", a.gitHubRole, access.RoleReadOnly)
	}
	return roles, err
}

func (t *tx) setSteering(a *agentRow, settings AgentSettings) (string, error) {
	if settings.SteeringPolicy == "" {
		return "", nil
	}
	steering, err := accounts.SteeringPolicy(t.Tx, settings.SteeringPolicy)
	a.steeringPolicy = steering.Name
	return "the steering policy to " + steering.Name, err
}

func (t *tx) setPullRequest(a *agentRow, settings AgentSettings) (change string, err error) {
	if settings.PullRequest == nil {
		return "", nil
	}
	a.pullRequest = ""
	if *settings.PullRequest != "" {
		a.pullRequest, err = access.PullRequestName(*settings.PullRequest)
		err = cmp.Or(err, t.CheckText("pull-request", a.pullRequest, txn.MaxTitle, a.Workspace))
	}
	return "the pull request to " + cmp.Or(a.pullRequest, "none"), err
}
