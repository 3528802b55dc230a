package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

func (a *app) projectCommand() *cobra.Command {
	return noun("project", "List and remove projects",
		a.withJSON(&cobra.Command{
			Use: "list", Aliases: []string{"ls"}, Short: "List the registered projects", Args: takes(0, 0), RunE: a.run(a.listProjects),
		}),
		a.withYes(&cobra.Command{
			Use: "rm SLUG", Short: "Remove a project and its proposals; its journal stays", Example: "  relaybay project rm acme-shop",
			Args: takes(1, 1), ValidArgsFunction: a.completeProjects,
			RunE: a.run(func(ctx context.Context, s *node.Session, args []string) error {
				s, err := a.followProject(ctx, s, args[0])
				if err != nil {
					return err
				}
				changed, err := a.change(func(options store.Options) (config.Difference, error) {
					return s.RemoveProject(ctx, args[0], options)
				})
				if changed {
					a.printf("Removed %s. Where its relaybay.toml remains, a change to what that lists as live still asks.\n", args[0])
				}
				return err
			}),
		}))
}

type projectSummary struct {
	Slug         string      `json:"slug"`
	Name         string      `json:"name,omitempty"`
	Root         string      `json:"root,omitempty"`
	Origin       string      `json:"origin,omitempty"`
	Mode         policy.Mode `json:"mode"`
	Environments []string    `json:"environments"`
	store.Stamp
}

func (a *app) listProjects(ctx context.Context, s *node.Session, _ []string) error {
	projects, err := s.ProjectsHere(ctx)
	if err != nil {
		return err
	}
	summaries := make([]projectSummary, len(projects))
	rows := make([][]any, len(projects))
	for i, p := range projects {
		names := make([]string, len(p.Environments))
		for j := range names {
			names[j] = p.Environments[j].Name
		}
		summaries[i] = projectSummary{p.Slug, p.Name, p.Root, p.Origin, p.Mode.Value, names, p.Stamp}
		rows[i] = []any{bold.on(p.Slug), p.Mode.Value, strings.Join(names, ", "), cmp.Or(p.Root, p.Origin)}
	}
	switch {
	case a.json:
		return a.printJSON(summaries)
	case len(rows) == 0:
		a.printf("No project is registered. Run `relaybay init` in a repository.\n")
	default:
		a.table("PROJECT\tMODE\tENVIRONMENTS\tFOLDER", rows)
	}
	return nil
}
