package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"relaybay/internal/node"
	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
)

func (a *app) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check [--json] -- COMMAND",
		Short: "Say what the guard would make of a command, and why",
		Long: "Judges a command as the hook would in this folder. Nothing is run or journalled.\n" +
			"One argument is read as a shell script; several are the words of one command.",
		Example: `  relaybay check -- kubectl delete namespace shop
  relaybay check 'source .env.production && npm run db:reset'`,
		Args: takes(1, -1), RunE: a.run(a.check),
	}
	command.Flags().SetInterspersed(false)
	return a.withJSON(a.withProject(command, "judge it in this folder"))
}

func (a *app) check(ctx context.Context, s *node.Session, args []string) error {
	dir := workingFolder()
	if a.slug != "" {
		project, err := s.Project(ctx, a.slug)
		if err != nil {
			return err
		}
		dir = project.Root
	}
	judgement, err := s.Check(ctx, dir, script(args))
	if err != nil {
		return err
	}
	if global, err := s.Policy(ctx); err == nil {
		a.warnOfPolicy(global.Problem)
	}
	if a.json {
		return a.printJSON(judgement)
	}
	a.explain(&judgement)
	return nil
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
		quoted, _ := syntax.Quote(arg, syntax.LangBash) // it fails only on a NUL, which no argument holds
		words[i] += quoted
	}
	return strings.Join(words, " ")
}

func (a *app) explain(judgement *guard.Judgement) {
	reason := judgement.Reason
	if reason == "" && len(judgement.Findings) == 0 {
		reason = "It reaches no registered environment."
	} else if reason == "" {
		reason = "The policy allows this."
	}
	a.printf("%v  %s\n", verdictStyle(judgement.Verdict.String()), strings.ReplaceAll(reason, "\n", " "))
	for _, f := range judgement.Findings {
		if f.Environment == "" {
			a.printf("\n%v\n", bold.on("relaybay itself"))
		} else {
			a.printf("\n%v (%v)\n", bold.on(f.Project+" "+f.Environment), kindStyle(f.Kind))
		}
		a.fields("route", f.Route, "effect", f.Effect, "rule", f.Rule, "capability", f.Capability,
			"level", fromLayer(f.Level), "mode", fromLayer(f.Mode), "verdict", verdictStyle(f.Verdict.String()))
	}
}

func fromLayer[T ~string](setting policy.Setting[T]) string {
	if setting.Value == "" {
		return ""
	}
	return fmt.Sprintf("%s (%s)", setting.Value, setting.Layer)
}
