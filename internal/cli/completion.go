package cli

import (
	"github.com/spf13/cobra"

	"relaybay/pkg/config"
)

func (a *app) completeProjects(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	var slugs []string
	if s, err := a.session(command.Context()); err == nil {
		projects, _ := s.Projects(command.Context(), "", 0)
		for _, project := range projects {
			slugs = append(slugs, project.Slug)
		}
	}
	return slugs, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeEnvironments(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if s, err := a.session(command.Context()); err == nil && len(args) == 0 {
		if project, err := a.project(command.Context(), s); err == nil {
			return config.EnvironmentNames(project.Map()), cobra.ShellCompDirectiveNoFileComp
		}
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

// offer completes a flag from a fixed list.
func offer[T ~string](command *cobra.Command, flag string, choices []T) {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}
