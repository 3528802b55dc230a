package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"relaybay/internal/client/adapters"
	"relaybay/internal/node"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

type journalOptions struct {
	filter       store.Filter
	since, until string
	follow       bool
}

func (a *app) journalCommand() *cobra.Command {
	var o journalOptions
	command := noun("journal", "Show what agents did on live, and what people changed", a.pruneCommand())
	command.Long = "Shows the journal, newest first. With --follow it prints oldest first and keeps going;\n" +
		"--json then gives one object to a line."
	command.Example = `  relaybay journal --env production --verdict deny --since 7d
  relaybay journal --search "drop table" --json
  relaybay journal --follow`
	command.RunE = a.run(func(ctx context.Context, s *node.Session, _ []string) error { return a.journal(ctx, s, &o) })
	flags := command.Flags()
	flags.StringVarP(&o.filter.Environment, "env", "e", "", "only this `environment`")
	flags.StringVar(&o.filter.Verdict, "verdict", "", "only this `verdict`: pass, warn, ask or deny")
	flags.StringVar(&o.filter.Effect, "effect", "", "only this `effect`: read, write, unknown, destroy or tamper")
	flags.BoolVar(&o.filter.Reveals, "reveals", false, "only calls that would show an agent a live secret; rotate those that ran")
	flags.StringVar((*string)(&o.filter.Type), "type", "", "only this `type` of event, such as live.action or map.change")
	flags.StringVar(&o.filter.Agent, "agent", "", "only this agent, by `slug`")
	flags.StringVar(&o.filter.Person, "person", "", "only the changes and agents of the person with this `login`")
	flags.StringVar(&o.filter.Machine, "machine", "", "only what comes from the joined machine of this `name`")
	flags.StringVar(&o.filter.Client, "client", "", "only this coding agent's `client`, such as claude or codex")
	flags.StringVar(&o.filter.Search, "search", "", "only events that hold all these `words`")
	flags.StringVar(&o.since, "since", "", "from this `time`: an age such as 2h or 7d, or a date such as 2026-03-01")
	flags.StringVar(&o.until, "until", "", "up to this `time`")
	flags.IntVarP(&o.filter.Limit, "limit", "n", 50, "the most events to show; 0 for all")
	flags.BoolVarP(&o.follow, "follow", "f", false, "keep printing events as they arrive")
	offer(command, "type", store.EventTypes())
	offer(command, "client", adapters.Names())
	offer(command, "verdict", policy.VerdictNames)
	offer(command, "effect", policy.EffectNames[policy.Read:])
	return a.withJSON(a.withProject(command, "every project"))
}

func (o *journalOptions) check() (err error) {
	if o.filter.Limit < 0 {
		return errors.New("--limit cannot be negative; 0 shows everything")
	}
	if o.filter.Since, err = parseTime("since", o.since); err != nil {
		return err
	}
	o.filter.Until, err = parseTime("until", o.until)
	return cmp.Or(err, checkChoice("verdict", &o.filter.Verdict, policy.VerdictNames),
		checkChoice("type", &o.filter.Type, store.EventTypes()), checkChoice("client", &o.filter.Client, adapters.Names()),
		checkChoice("effect", &o.filter.Effect, policy.EffectNames[policy.Read:]))
}

// checkChoice tidies a flag's word, and refuses one that is not among its choices.
func checkChoice[T ~string](flag string, word *T, choices []T) error {
	*word = T(strings.ToLower(strings.TrimSpace(string(*word))))
	if *word != "" && !slices.Contains(choices, *word) {
		return fmt.Errorf("--%s: no such %[1]s; %s", flag, config.Suggest(string(*word), choices))
	}
	return nil
}

func (a *app) journal(ctx context.Context, s *node.Session, o *journalOptions) error {
	if err := o.check(); err != nil {
		return err
	}
	filter, limit := o.filter, o.filter.Limit
	filter.Project = a.slug
	events := []store.Event{}
	var latest int64
	for more := true; more; more = filter.BeforeID != 0 && len(events) != limit {
		filter.Limit = store.MaxPage
		if limit > 0 {
			filter.Limit = limit - len(events)
		}
		page, err := s.Journal(ctx, filter)
		if err != nil {
			return err
		}
		if page.Behind != "" && latest == 0 {
			a.warnf("the newest calls are not shown yet: %s", page.Behind)
		}
		events, filter.BeforeID, latest = append(events, page.Events...), page.Next, cmp.Or(latest, page.Latest)
	}
	if len(events) == 0 {
		if err := refuseUnknownNames(ctx, s, filter); err != nil {
			return err
		}
	}
	switch {
	case o.follow:
		filter.BeforeID, filter.AfterID, filter.Limit = 0, latest, store.MaxPage
		return a.follow(ctx, s, filter, events)
	case a.json:
		return a.printJSON(events)
	case len(events) == 0:
		a.printf("No events.\n")
		return nil
	}
	rows := make([][]any, len(events))
	for i := range events {
		rows[i] = eventRow(&events[i])
	}
	a.table("TIME\tWHERE\tWHO\tEFFECT\tVERDICT\tOUTCOME\tWHAT", rows)
	return nil
}

const followInterval = 300 * time.Millisecond

func (a *app) follow(ctx context.Context, s *node.Session, filter store.Filter, events []store.Event) error {
	for {
		for _, event := range slices.Backward(events) {
			if !a.json {
				a.printf("%v  %-24v  %-14v  %-7v  %v  %v  %v\n", eventRow(&event)...)
			} else if err := a.encode(event, ""); err != nil {
				return err
			}
		}
		if len(events) < filter.Limit {
			time.Sleep(followInterval)
		}
		page, err := s.Journal(ctx, filter)
		if err != nil {
			return err
		}
		events, filter.AfterID = page.Events, page.Latest
	}
}

func eventRow(e *store.Event) []any {
	const widest = 160
	text := e.Text()
	if runes := []rune(text); len(runes) > widest {
		text = string(runes[:widest]) + "…"
	}
	if e.Reveals {
		text = "[reveals a secret] " + text
	}
	who := cmp.Or(e.By, e.Agent, e.Session[:min(len(e.Session), 8)], "-")
	if e.Machine != "" {
		who = e.Person + " on " + e.Machine + strings.TrimSuffix(": "+e.Agent, ": ")
	}
	return []any{
		dim.on(e.At.Local().Format(time.DateTime)), cmp.Or(strings.TrimSpace(e.Project+" "+e.Environment), "-"),
		who,
		cmp.Or(e.Effect, "-"), verdictStyle(cmp.Or(e.Verdict, "-")), cmp.Or(e.Outcome, "-"), text,
	}
}

func (a *app) pruneCommand() *cobra.Command {
	var before string
	command := &cobra.Command{
		Use: "prune --before TIME", Short: "Delete old events; nothing else ever does",
		Example: "  relaybay journal prune --before 90d\n  relaybay journal prune --before 2026-01-01 --yes",
		Args:    takes(0, 0),
		RunE: a.run(func(ctx context.Context, s *node.Session, _ []string) error {
			at, err := parseTime("before", before)
			if err != nil {
				return err
			}
			doomed, err := s.Prune(ctx, at, store.Options{DryRun: true})
			if err == nil && doomed > 0 {
				err = a.confirm(fmt.Sprintf("Delete %s from before %s?", count(int(doomed), "event"), moment(at)))
			}
			if err != nil {
				return err
			}
			deleted, err := s.Prune(ctx, at, store.Options{})
			a.printf("Deleted %s.\n", count(int(deleted), "event"))
			return err
		}),
	}
	command.Flags().StringVar(&before, "before", "", "a `time`: an age such as 90d, or a date such as 2026-01-01")
	return a.withYes(command)
}
