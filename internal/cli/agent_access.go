package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/store"
)

var accessWords = []string{"shared", "me", "selected"}

func withPeople(command *cobra.Command, setting *store.AccessSetting) *cobra.Command {
	command.Flags().StringSliceVar(&setting.Users, "user", nil, "with selected: a `login` to admit (repeatable)")
	command.Flags().StringSliceVar(&setting.Groups, "group", nil, "with selected: a `group` to admit (repeatable)")
	return command
}

func (a *app) accessCommand() *cobra.Command {
	var setting store.AccessSetting
	command := a.onAgent("access SLUG [shared|me|selected]", "Show or change who may use an agent", 1, 2,
		func(ctx context.Context, s *node.Session, slug string, mode []string) (err error) {
			var agent *store.Agent
			setting.Access = access.Mode(strings.Join(mode, ""))
			if len(mode)+len(setting.Users)+len(setting.Groups) == 0 {
				agent, err = s.Agent(ctx, slug)
			} else {
				agent, err = s.SetAgent(ctx, slug, store.AgentSettings{AccessSetting: setting})
			}
			if err != nil {
				return err
			}
			return a.printAccess(agent)
		})
	command.Example = "  relaybay access flaky-test me\n  relaybay access flaky-test selected --user ana --group ops"
	return a.withJSON(withPeople(command, &setting))
}

func (a *app) printAccess(agent *store.Agent) error {
	if a.json {
		return a.printJSON(struct {
			Agent string `json:"agent"`
			store.AccessSetting
			Controller string `json:"controller"`
			MayChange  bool   `json:"may_change"`
		}{agent.Slug, agent.AccessSetting, agent.Controller, agent.May.ChangeAccess})
	}
	a.printf("%v: %s\n", bold.on(agent.Slug), agent.Describe())
	switch {
	case !agent.May.Control:
		a.printf("You cannot change this: it is controlled by %s.\n", agent.Controller)
	case !agent.May.ChangeAccess:
		a.printf("You cannot change this here: it sits on the top-level agent.\n")
	}
	a.warnIfBroadAndShared(agent)
	return nil
}

func (a *app) warnIfBroadAndShared(agent *store.Agent) {
	if (agent.RoleBroad || agent.GitHubRoleBroad) && agent.Access != access.Private {
		a.printf("%v %s can act through it.\n", yellow.on("It has a broad role:"), agent.Audience())
	}
}

var agentKeys = []string{"access", "users", "groups", "role", "github-role", "steering-policy", "pull-request"}

func (a *app) setAgentCommand() *cobra.Command {
	command := a.onAgent("agent SLUG KEY=VALUE...", "Change an agent's Access, roles, steering policy or pull request", 2, -1,
		func(ctx context.Context, s *node.Session, slug string, pairs []string) error {
			settings, err := parseAgentSettings(pairs)
			if err != nil {
				return err
			}
			agent, err := s.SetAgent(ctx, slug, settings)
			if err != nil {
				return err
			}
			if err = a.printAgent(agent); !a.json {
				a.warnIfBroadAndShared(agent)
			}
			return err
		})
	command.Long = "The keys are " + strings.Join(agentKeys, ", ") + ". users and groups are lists with commas."
	command.Example = "  relaybay set agent flaky-test pull-request=acme/shop#412\n" +
		"  relaybay set agent flaky-test access=selected users=ana,bo"
	return a.withJSON(command)
}

func parseAgentSettings(pairs []string) (settings store.AgentSettings, err error) {
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		key, value = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "_", "-"), strings.TrimSpace(value)
		names := strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })
		switch {
		case !slices.Contains(agentKeys, key):
			return settings, fmt.Errorf("an agent has no such setting; %s", config.Suggest(key, agentKeys))
		case key == "pull-request" && strings.Contains(pair, "="):
			settings.PullRequest = &value
		case value == "":
			return settings, fmt.Errorf("%s needs a value, as in %s=VALUE", key, key)
		case key == "access":
			settings.Access = access.Mode(value)
		case key == "users":
			settings.Users = append(settings.Users, names...)
		case key == "groups":
			settings.Groups = append(settings.Groups, names...)
		case key == "role":
			settings.Role = value
		case key == "github-role":
			settings.GitHubRole = value
		case key == "steering-policy":
			settings.SteeringPolicy = value
		}
	}
	return settings, nil
}

func (a *app) checkPermissionsCommand() *cobra.Command {
	var agent, workspace string
	command := a.withJSON(&cobra.Command{
		Use: "check-permissions PERMISSION...", Short: "Say whether you have permissions, and why",
		Long:    "Checks on an agent, or else on the project of this folder, or else on the tenant. It exits with 1 if any is denied.",
		Example: "  relaybay check-permissions --agent flaky-test agent.read agent.edit\n  relaybay check-permissions 'proposal.*'",
		Args:    takes(1, -1),
		RunE: a.run(func(ctx context.Context, s *node.Session, args []string) (err error) {
			var permissions []access.Permission
			for _, arg := range args {
				asked, err := access.ParsePermission(arg)
				if err != nil {
					return err
				}
				permissions = append(permissions, slices.DeleteFunc(access.Permissions(),
					func(p access.Permission) bool { return !asked.Covers(p) })...)
			}
			if workspace == "" {
				if workspace, err = s.Locate(ctx, workingFolder()); err != nil {
					return err
				}
			}
			decisions, err := s.CheckPermissions(ctx, agent, workspace, permissions)
			err = printList(a, decisions, err, "", func(d access.Decision) []any {
				if d.Allowed {
					return []any{d.Permission, green.on("allowed on " + d.On), strings.Join(d.Reasons, "; ")}
				}
				return []any{d.Permission, red.on("denied on " + d.On), strings.Join(d.Reasons, "; ")}
			})
			if err == nil && slices.ContainsFunc(decisions, func(d access.Decision) bool { return !d.Allowed }) {
				return errReported
			}
			return err
		}),
	})
	command.Flags().StringVar(&agent, "agent", "", "check on the agent with this `slug`")
	command.Flags().StringVar(&workspace, "workspace", "", "check on the project with this `slug`")
	return command
}
