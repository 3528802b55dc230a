package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// helpSection is a heading of `relaybay --help`, with its commands in the order in which people come to need them.
type helpSection struct {
	title    string
	commands []*cobra.Command
}

// addSections adds commands to the root and lays out its help. Those of occasional sections are only named there.
func addSections(root *cobra.Command, everyday, occasional []helpSection) {
	for _, section := range slices.Concat(everyday, occasional) {
		root.AddCommand(section.commands...)
	}
	usual := root.UsageFunc()
	root.SetUsageFunc(func(command *cobra.Command) error {
		if command != root {
			return usual(command)
		}
		_, err := fmt.Fprint(command.OutOrStderr(), overview(root, everyday, occasional))
		return err
	})
}

func overview(root *cobra.Command, everyday, occasional []helpSection) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Usage:\n  relaybay COMMAND\n\nExamples:\n%s\n", root.Example)
	for _, section := range everyday {
		fmt.Fprintf(&text, "\n%s:\n", section.title)
		for _, command := range section.commands {
			fmt.Fprintf(&text, "  %-11s %s\n", command.Name(), command.Short)
		}
	}
	text.WriteString("\nWhen you need them:\n")
	for _, section := range occasional {
		var names []string
		for _, command := range section.commands {
			names = append(names, command.Name())
		}
		fmt.Fprintf(&text, "  %-11s %s\n", section.title+":", strings.Join(names, ", "))
	}
	fmt.Fprintf(&text, "  %-11s completion\n", "Your shell:") // cobra adds that command itself
	text.WriteString("\nRun `relaybay COMMAND --help` for a command's flags and examples.\n")
	return text.String()
}
