package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"relaybay/internal/node"
	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
	"relaybay/pkg/shellword"
)

type checkOptions struct{ all, exitCode bool }

func (a *app) checkCommand() *cobra.Command {
	var options checkOptions
	command := &cobra.Command{
		Use:   "check [--json] [--exit-code] (--all | -- COMMAND)",
		Short: "Say what the guard would make of a command, and why",
		Long: "Judges a command as the hook would in this folder. Nothing is run or journalled.\n" +
			"One argument is read as a shell script; several are the words of one command.",
		Example: `  relaybay check -- kubectl delete namespace shop
  relaybay check 'source .env.production && npm run db:reset'
  relaybay check --all
  relaybay check --exit-code -- npm test`,
		Args: func(command *cobra.Command, args []string) error {
			if !options.all {
				return takes(1, -1)(command, args)
			}
			if len(args) > 0 {
				return errors.New("--all judges the project's own commands; give either it or a command")
			}
			return nil
		},
		RunE: a.run(func(ctx context.Context, s *node.Session, args []string) error { return a.check(ctx, s, args, options) }),
	}
	command.Flags().BoolVar(&options.all, "all", false, "judge every script, task and target of this project")
	command.Flags().BoolVar(&options.exitCode, "exit-code", false, "end with status 1 unless the verdict is pass")
	command.Flags().SetInterspersed(false)
	return a.withJSON(a.withProject(command, "judge it in this folder"))
}

func (a *app) check(ctx context.Context, s *node.Session, args []string, options checkOptions) (err error) {
	dir, root := workingFolder(), checkout()
	if a.slug != "" {
		project, err := s.Project(ctx, a.slug)
		if err != nil {
			return err
		}
		if here, _ := s.Locate(ctx, dir); project.Root == "" && here == project.Slug { // a team's project is wherever it is checked out
			project.Root = root
		}
		if project.Root == "" && options.all {
			return fmt.Errorf("%s has no folder on this machine; run `relaybay check --all` in a checkout of it", project.Slug)
		}
		dir, root = project.Root, project.Root
	}
	if global, err := s.Policy(ctx); err == nil {
		a.warnOfPolicy(global.Problem)
	}
	var verdict policy.Verdict
	if options.all {
		verdict, err = a.checkAll(ctx, s, root)
	} else {
		verdict, err = a.checkOne(ctx, s, dir, script(args))
	}
	if err == nil && options.exitCode && verdict != policy.Pass {
		return errReported
	}
	return err
}

func (a *app) checkOne(ctx context.Context, s *node.Session, dir, command string) (policy.Verdict, error) {
	judgement, err := s.Check(ctx, dir, command)
	if err != nil {
		return policy.Pass, err
	}
	if a.json {
		return judgement.Verdict, a.printJSON(judgement)
	}
	a.explain(&judgement)
	return judgement.Verdict, nil
}

// script puts back the quotes that the person's shell took off.
func script(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	words := make([]string, len(args))
	for i, arg := range args {
		// The name in NAME=value stays bare, or an assignment would become a program.
		name, value, assigns := strings.Cut(arg, "=")
		if assigns && syntax.ValidName(name) {
			words[i], arg = name+"=", value
		}
		words[i] += shellword.Quote(arg)
	}
	return strings.Join(words, " ")
}

func (a *app) explain(judgement *guard.Judgement) {
	reason := judgement.Reason.String()
	if reason == "" && len(judgement.Findings) == 0 {
		reason = "It reaches no registered environment."
	} else if reason == "" && judgement.Findings[0].Disabled {
		reason = "The rule " + judgement.Findings[0].Rule + " is disabled, so this passes."
	} else if reason == "" {
		reason = "The policy allows this."
	}
	a.printf("%v  %s\n", verdictStyle(judgement.Verdict.String()), strings.ReplaceAll(reason, "\n", " "))
	for _, f := range judgement.Findings {
		switch {
		case f.Unmapped != "":
			a.printf("\n%v (on no map)\n", bold.on(f.Unmapped))
		case f.Environment == "":
			a.printf("\n%v\n", bold.on("relaybay itself"))
		default:
			a.printf("\n%v (%v)\n", bold.on(f.Project+" "+f.Environment), kindStyle(f.Kind))
		}
		effect := f.Effect.String()
		if f.Reveals {
			effect += ", reveals a secret"
		}
		a.fields("route", f.Route.String(), "effect", effect, "rule", f.Rule, "capability", f.Capability,
			"level", fromLayer(f.Level), "mode", fromLayer(f.Mode), "verdict", verdictStyle(f.Verdict.String()))
	}
}

func fromLayer[T ~string](setting policy.Setting[T]) string {
	if setting.Value == "" {
		return ""
	}
	return fmt.Sprintf("%s (%s)", setting.Value, setting.Layer)
}
