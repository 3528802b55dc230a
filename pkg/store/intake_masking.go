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
	isOld := func(e spool.Event) bool { return !e.Masked && !e.Command.IsZero() }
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
		call := journal.MaskCallAgain(scanners[e.Project], e.Command.String(), e.Route.String(), e.Rule)
		if detail := e.AgentDetail(); !detail.Reason.IsZero() {
			detail.Reason = journal.MaskCallAgain(scanners[e.Project], e.Command.String(), detail.Reason.String(), "").Route
			e = e.WithDetail(e.Type, detail)
		}
		e.Command, e.Route, e.Rule = call.Command, call.Route, call.Rule
		events[i] = e
	}
	return events, nil
}
