// Command listing writes the page of covered programs from the catalog.
package main

import (
	"fmt"
	"os"
	"strings"

	"relaybay/pkg/guard/programs"
)

func main() {
	if err := os.WriteFile(os.Args[1], []byte(page()), 0o644); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func page() string {
	var text strings.Builder
	text.WriteString(`# Programs

<!-- Written by "make docs" from the tables in pkg/guard/programs. -->

The guard knows how each of these is aimed and what its verbs do. Any other program is judged by
[what it is handed](guard.md#what-it-does-not-understand). The examples are set in the [sample world](../testdata/cases/README.md)
and run as tests. A rule's id starts with the first name in its row.
`)
	for _, family := range programs.Catalog().Families {
		fmt.Fprintf(&text, "\n## %s\n", family.Name)
		var rows, others []string
		for program := range family.Rows() {
			names := withCommas(program.Names)
			if program.Capability == "" {
				others = append(others, names)
				continue
			}
			label, command := firstExample(program.Examples)
			rows = append(rows, fmt.Sprintf("| %s | %s | %s | %s |\n", names, program.Capability, command, label))
		}
		if len(rows) > 0 {
			text.WriteString("\n| program | capability | example | effect |\n|---|---|---|---|\n" + strings.Join(rows, ""))
		}
		if len(others) > 0 {
			text.WriteString("\n" + strings.Join(others, ", ") + "\n")
		}
	}
	text.WriteString(`
## Programs that print secrets

Some uses of these [would show an agent a live secret](revealing.md).

| program | example |
|---|---|
`)
	for _, row := range programs.Catalog().Revealing {
		label, command := firstExample(row.Examples)
		if label != "reveal" {
			command = ""
		}
		fmt.Fprintf(&text, "| %s | %s |\n", withCommas(row.Names), command)
	}
	return text.String()
}

func withCommas(names string) string { return strings.Join(strings.Fields(names), ", ") }

// firstExample gives the command as code for a table's cell.
func firstExample(examples string) (label, command string) {
	example, _, _ := strings.Cut(strings.TrimSpace(examples), "\n")
	label, command, _ = strings.Cut(example, " ")
	return label, "`" + strings.ReplaceAll(command, "|", `\|`) + "`"
}
