package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"relaybay/internal/discover"
	"relaybay/internal/node"
	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
)

// ownCommand is one of a project's scripts, tasks or targets, and what the guard makes of it.
type ownCommand struct {
	// Command is as it is typed at the top of the project, and Source the file that defines it.
	Command string `json:"command"`
	Source  string `json:"source"`
	guard.Judgement
}

// judgeOwnCommands gives the strictest verdict first, and within one the gravest effect on live.
func (a *app) judgeOwnCommands(ctx context.Context, s *node.Session, root string) ([]ownCommand, error) {
	commands, skipped := discover.Commands(root)
	for _, reason := range skipped {
		a.warnf("%s", reason)
	}
	judged := make([]ownCommand, len(commands))
	var group errgroup.Group
	workers := min(runtime.GOMAXPROCS(0), len(commands))
	for worker := range workers {
		group.Go(func() error {
			var actions []guard.Action
			for i := worker; i < len(commands); i += workers {
				actions = append(actions, guard.Command(commands[i].Text, filepath.Join(root, commands[i].Dir)))
			}
			judgements, err := s.CheckEach(ctx, actions...)
			for turn, judgement := range judgements {
				i := worker + turn*workers
				judged[i] = ownCommand{commands[i].FromTop(), commands[i].Source, judgement}
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(judged, func(x, y ownCommand) int {
		return cmp.Or(cmp.Compare(y.Verdict, x.Verdict), cmp.Compare(y.Effect, x.Effect))
	})
	return judged, nil
}

// checkAll gives the strictest verdict among the project's own commands.
func (a *app) checkAll(ctx context.Context, s *node.Session, root string) (policy.Verdict, error) {
	if err := refuseUnlessProject(root); err != nil {
		return policy.Pass, err
	}
	judged, err := a.judgeOwnCommands(ctx, s, root)
	if err != nil {
		return policy.Pass, err
	}
	strictest := policy.Pass
	if len(judged) > 0 {
		strictest = judged[0].Verdict
	}
	switch {
	case a.json:
		err = a.printJSON(judged)
	case len(judged) == 0:
		a.printf("No script, task or target was found in %s.\n", root)
	default:
		a.printOwnCommands(judged)
		a.printf("\nOf %s, %d would reach live. `relaybay check -- COMMAND` says why.\n",
			count(len(judged), "command"), len(reachingLive(judged)))
	}
	return strictest, err
}

func refuseUnlessProject(root string) error {
	user, err := os.UserHomeDir()
	if err == nil && (root == filepath.Clean(user) || root == filepath.Dir(root)) {
		return errors.New("this folder is not a project; change into one and run the command there")
	}
	return err
}

func reachingLive(judged []ownCommand) []ownCommand {
	return slices.DeleteFunc(slices.Clone(judged), func(c ownCommand) bool {
		return !slices.ContainsFunc(c.Findings, func(f guard.Finding) bool { return f.Kind == policy.Live || f.Unmapped != "" })
	})
}

func (a *app) printOwnCommands(judged []ownCommand) {
	var rows [][]any
	for _, c := range judged {
		var reached []string
		for _, f := range c.Findings {
			if name := cmp.Or(f.Environment, f.Unmapped); name != "" && !slices.Contains(reached, name) {
				reached = append(reached, name)
			}
		}
		effect := "-"
		if c.Effect != policy.NoEffect {
			effect = c.Effect.String()
		}
		rows = append(rows, []any{verdictStyle(c.Verdict.String()), effect, cmp.Or(strings.Join(reached, ", "), "-"), c.Command})
	}
	a.table("VERDICT\tON LIVE\tREACHES\tCOMMAND", rows)
}
