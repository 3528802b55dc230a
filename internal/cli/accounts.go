package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

// verb makes a command that needs the store. Most of -1 is no limit.
func (a *app) verb(use, short string, least, most int, work func(context.Context, *node.Session, []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: takes(least, most), RunE: a.run(work)}
}

// listVerb makes a noun's `list` from a method of the session.
func listVerb[T any](a *app, short string, list func(*node.Session, context.Context) ([]T, error),
	header string, row func(T) []any,
) *cobra.Command {
	command := a.verb("list", short, 0, 0, func(ctx context.Context, s *node.Session, _ []string) error {
		items, err := list(s, ctx)
		return printList(a, items, err, header, row)
	})
	command.Aliases = []string{"ls"}
	return a.withJSON(command)
}

// removeVerb makes a noun's `rm` from a method of the session.
func (a *app) removeVerb(argument, short string, remove func(*node.Session, context.Context, string) error) *cobra.Command {
	command := a.withYes(a.verb("rm "+argument, short, 1, 1, func(ctx context.Context, s *node.Session, args []string) error {
		return a.done(remove(s, ctx, args[0]), "Removed %v.", bold.on(args[0]))
	}))
	_ = command.Flags().MarkHidden("yes") // typing the name is the confirmation; scripts may still pass the flag
	return command
}

func (a *app) accountCommand() *cobra.Command {
	var gitHubID int64
	var revoke, list bool
	add := a.verb("add LOGIN", "Add an account", 1, 1, func(ctx context.Context, s *node.Session, args []string) error {
		return a.done(s.AddAccount(ctx, args[0], gitHubID), "Added %v, who can do nothing yet. Next:\n"+
			"  relaybay grant add "+access.RoleMember+" --user %s\n  relaybay account token %s", bold.on(args[0]), args[0], args[0])
	})
	set := a.verb("set LOGIN --github-id N", "Set an account's GitHub id", 1, 1,
		func(ctx context.Context, s *node.Session, args []string) error {
			return a.done(s.SetAccount(ctx, args[0], store.AccountSettings{GitHubID: &gitHubID}), "Saved.")
		})
	for _, command := range []*cobra.Command{add, set} {
		command.Flags().Int64Var(&gitHubID, "github-id", 0, "the `number` by which GitHub knows the person (gh api user --jq .id)")
	}
	_ = set.MarkFlagRequired("github-id") // the flag has just been added
	token := a.verb("token LOGIN [--list | --revoke [ENDING]]", "Print a new token, this once", 1, 2,
		func(ctx context.Context, s *node.Session, args []string) error {
			switch {
			case len(args) > 1 && !revoke:
				return errors.New("a token's ending goes with --revoke only")
			case len(args) > 1 && args[1] == "": // as from an unset variable, which must not come to mean all
				return errors.New("the token's ending is empty; --list shows the endings")
			case list:
				tokens, err := s.Tokens(ctx, args[0])
				return printList(a, tokens, err, "ENDING\tMADE", func(t store.Token) []any { return []any{t.Ending, moment(t.CreatedAt)} })
			case revoke:
				revoked, err := s.RevokeTokens(ctx, args[0], strings.Join(args[1:], ""))
				return a.done(err, "Revoked %s of %v.", count(int(revoked), "token"), bold.on(args[0]))
			}
			token, err := s.NewToken(ctx, args[0])
			return a.done(err, "%s", token)
		})
	token.Flags().BoolVar(&revoke, "revoke", false, "revoke the token with this ending, or else all of the account's")
	token.Flags().BoolVar(&list, "list", false, "list the account's tokens by their endings")
	token.MarkFlagsMutuallyExclusive("list", "revoke")
	return noun("account", "Manage the people who use this store",
		listVerb(a, "List the accounts", (*node.Session).Accounts, "LOGIN\tGITHUB ID\tTOKENS\tGROUPS",
			func(account store.Account) []any {
				login, gitHub := account.Login, ""
				if account.OSUser {
					login += " (OS user)"
				}
				if account.GitHubID != 0 {
					gitHub = fmt.Sprint(account.GitHubID)
				}
				return []any{bold.on(login), gitHub, account.Tokens, strings.Join(account.Groups, ", ")}
			}),
		add, set, a.withJSON(token),
		a.verb("rename LOGIN NEW", "Change a login", 2, 2, func(ctx context.Context, s *node.Session, args []string) error {
			return a.done(s.SetAccount(ctx, args[0], store.AccountSettings{Login: &args[1]}), "Renamed %s to %v.", args[0], bold.on(args[1]))
		}),
		a.removeVerb("LOGIN", "Remove an account, and stop its agents", (*node.Session).RemoveAccount))
}

func (a *app) groupCommand() *cobra.Command {
	var users []string
	add := a.verb("add NAME [LOGIN]...", "Add a group, or accounts to one", 1, -1,
		func(ctx context.Context, s *node.Session, args []string) error {
			return a.done(s.AddToGroup(ctx, args[0], append(args[1:], users...)...), "Saved the group %v.", bold.on(args[0]))
		})
	remove := a.verb("rm NAME [LOGIN]...", "Remove a group, or accounts from one", 1, -1,
		func(ctx context.Context, s *node.Session, args []string) error {
			if logins := append(args[1:], users...); len(logins) > 0 {
				return a.done(s.RemoveFromGroup(ctx, args[0], logins...), "Saved the group %v.", bold.on(args[0]))
			}
			return a.done(s.RemoveGroup(ctx, args[0]), "Removed %v.", bold.on(args[0]))
		})
	for _, command := range []*cobra.Command{add, remove} {
		command.Flags().StringSliceVar(&users, "user", nil, "a `login`, as the other commands take it (repeatable)")
	}
	return noun("group", "Manage groups of accounts",
		listVerb(a, "List the groups", (*node.Session).Groups, "GROUP\tMEMBERS", func(group store.Group) []any {
			return []any{bold.on(group.Name), strings.Join(group.Members, ", ")}
		}), add, remove)
}

func (a *app) roleCommand() *cobra.Command {
	add := a.verb("add NAME PERMISSION...", "Add a role", 2, -1, func(ctx context.Context, s *node.Session, args []string) error {
		return a.done(s.AddRole(ctx, args[0], args[1:]), "Added the role %v.", bold.on(args[0]))
	})
	add.Example = "  relaybay role add on-call workspace.read environment.unlock approval.decide 'agent.*'"
	return noun("role", "Manage lists of permissions",
		listVerb(a, "List the roles", (*node.Session).Roles, "ROLE\tFOR AN AGENT\tPERMISSIONS", func(role access.Role) []any {
			broad := ""
			if role.BroadAtRuntime() || role.BroadOnGitHub() {
				broad = "broad"
			}
			return []any{bold.on(role.Name), broad, strings.Trim(fmt.Sprint(role.Permissions), "[]")}
		}), add, a.removeVerb("NAME", "Remove a role that is not in use", (*node.Session).RemoveRole))
}

func (a *app) grantCommand() *cobra.Command {
	var grant store.Grant
	const holder = " (--user U|--group G|--service-profile P)"
	add := a.verb("add ROLE"+holder, "Give a role", 1, 1, func(ctx context.Context, s *node.Session, args []string) error {
		grant.Role = args[0]
		return a.done(s.AddGrant(ctx, grant), "Granted %s.", grant)
	})
	remove := a.verb("rm ID | ROLE"+holder, "Take a grant back", 1, 1,
		func(ctx context.Context, s *node.Session, args []string) error {
			if grant.Holder() != "" {
				grant.Role = args[0]
			} else if _, err := fmt.Sscan(args[0], &grant.ID); err != nil {
				return errors.New("name the grant by its id in `relaybay grant list`, or as it was added")
			}
			return a.done(s.RemoveGrant(ctx, grant), "Removed the grant.")
		})
	for _, command := range []*cobra.Command{add, remove} {
		command.Flags().StringVar(&grant.User, "user", "", "the account with this `login`")
		command.Flags().StringVar(&grant.Group, "group", "", "the group with this `name`")
		command.Flags().StringVar(&grant.ServiceProfile, "service-profile", "", "the service profile with this `name`")
		command.Flags().StringVar(&grant.Workspace, "workspace", "", "on the project with this `slug` (default: on the whole tenant)")
	}
	return noun("grant", "Give roles to accounts, groups and service profiles",
		listVerb(a, "List the grants", (*node.Session).Grants, "ID\tROLE\tTO\tON", func(g store.Grant) []any {
			return []any{g.ID, bold.on(g.Role), g.Holder(), g.Scope()}
		}), add, remove)
}
