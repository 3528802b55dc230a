package store

import (
	"slices"
	"strings"

	"relaybay/pkg/secrets"
	"relaybay/pkg/spool"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/projects"
	"relaybay/pkg/store/txn"
)

// maskOldEvents masks again what the first release's hook has spooled, which may come in long after the upgrade.
func maskOldEvents(t *txn.Tx, events []spool.Event) ([]spool.Event, error) {
	isOld := func(e spool.Event) bool { return !e.Masked && e.Command != "" }
	if !slices.ContainsFunc(events, isOld) {
		return events, nil
	}
	maps, err := projects.NewestFirst(t)
	if err != nil {
		return nil, err
	}
	registered, scanners := map[string]bool{}, map[string]*secrets.Scanner{}
	for _, project := range maps {
		for i := range project.Environments {
			for _, id := range project.Environments[i].Identifiers() {
				registered[strings.ToLower(id.Name)] = true
			}
		}
	}
	events = slices.Clone(events)
	for i, e := range events {
		if !isOld(e) {
			continue
		}
		if scanners[e.Project] == nil {
			scanner, err := t.Scanner(e.Project)
			if err != nil {
				return nil, err
			}
			scanners[e.Project] = scanner.Sparing(func(name string) bool { return registered[strings.ToLower(name)] })
		}
		call := journal.MaskedCall{Command: e.Command, Route: e.Route, Rule: e.Rule}.MaskAgain(scanners[e.Project])
		if detail := e.AgentDetail(); detail.Reason != "" {
			detail.Reason = journal.MaskedCall{Command: e.Command, Route: detail.Reason}.MaskAgain(scanners[e.Project]).Route
			e = e.WithDetail(e.Type, detail)
		}
		e.Command, e.Route, e.Rule = call.Command, call.Route, call.Rule
		events[i] = e
	}
	return events, nil
}
