package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"relaybay/pkg/config"
)

// noun groups verbs under a name, and refuses a verb that it does not have.
func noun(name, short string, verbs ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{
		Use: name, Short: short,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			var names []string
			for _, verb := range command.Commands() {
				names = append(names, verb.Name())
			}
			return fmt.Errorf("`%s` has no such command; %s", command.CommandPath(), config.Suggest(args[0], names))
		},
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(verbs...)
	return command
}

// takes checks the number of arguments, and shows the command's shape when it is wrong. Most of -1 is no limit.
func takes(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("wrong number of arguments; the form is `%s`", command.UseLine())
		}
		return nil
	}
}

// flagName lets a flag be spelled as its key is in relaybay.toml: --base_url, --hosts.
func flagName(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	switch name {
	case "hosts", "stages", "paths", "files", "containers":
		name = entryFlag(name)
	case "environment":
		name = "env"
	}
	return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
}

// suggestFlag adds the nearest flag to the error for one that a command does not have.
func suggestFlag(command *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if near := config.Nearest(unknown.GetSpecifiedName(), names); near != "" {
		return fmt.Errorf("%w; did you mean --%s?", err, near)
	}
	return err
}
