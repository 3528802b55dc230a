package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/pkg/config"
	"relaybay/pkg/store"
)

var errNoSuchItem = errors.New("the Inbox has nothing with that id; `relaybay inbox list` shows the ids")

// inboxItem is one row of the Inbox: a proposal, or a call that waits for approval.
type inboxItem struct {
	id, place, status, text string
	at                      time.Time
	// value is what --json prints.
	value any
}

func (a *app) inboxCommand() *cobra.Command {
	var filter store.ProposalFilter
	var note, span string
	list := a.withJSON(a.withProject(&cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List what waits for a decision", Args: takes(0, 0),
		RunE: a.run(func(ctx context.Context, s *node.Session, _ []string) error {
			filter.Project = a.slug
			return a.listInbox(ctx, s, filter)
		}),
	}, "every project"))
	list.Flags().BoolVar(&filter.All, "all", false, "also list what has been decided")
	verb := func(name, short, example string, work func(context.Context, *node.Session, int64) error) *cobra.Command {
		return &cobra.Command{
			Use: name + " ID", Short: short, Example: "  relaybay inbox " + name + " 3" + example, Args: takes(1, 1),
			RunE: a.run(func(ctx context.Context, s *node.Session, args []string) error {
				id, err := strconv.ParseInt(strings.TrimPrefix(args[0], "#"), 10, 64)
				if err != nil {
					return a.approval(ctx, s, name, args[0], span, note)
				}
				return work(ctx, s, id)
			}),
		}
	}
	reject := verb(
		"reject",
		"Turn something down",
		` --note "use the replica"`,
		func(ctx context.Context, s *node.Session, id int64) error {
			_, err := s.Reject(ctx, id, note)
			if err == nil {
				a.printf("Rejected proposal %d.\n", id)
			}
			return err
		},
	)
	accept := a.withYes(verb("accept", "Accept a proposal, or let a requested call through once", "",
		func(ctx context.Context, s *node.Session, id int64) error { return a.acceptProposal(ctx, s, id, note) }))
	for _, command := range []*cobra.Command{accept, reject} {
		command.Flags().StringVar(&note, "note", "", "`text` that the agent will see")
	}
	accept.Flags().StringVar(&span, "for", "", "the `time` within which an approved call must be made (default 15m)")
	return noun("inbox", "Decide on what agents have asked for", list,
		a.withJSON(verb("show", "Show the reason, the change and what it would loosen", "", a.showProposal)),
		accept, reject)
}

func (a *app) listInbox(ctx context.Context, s *node.Session, filter store.ProposalFilter) error {
	proposals, err := s.Proposals(ctx, filter)
	if err != nil {
		return err
	}
	items, err := a.approvalItems(ctx, s, filter)
	if err != nil {
		return err
	}
	for _, p := range proposals {
		status := string(p.Status)
		if p.Status == store.Waiting && len(p.Loosens) > 0 {
			status += ", loosens live"
		}
		items = append(items, inboxItem{strconv.FormatInt(p.ID, 10), p.Project + " " + p.Environment, status, p.Reason, p.FiledAt, p})
	}
	slices.SortStableFunc(items, func(x, y inboxItem) int { return y.at.Compare(x.at) })
	values, rows := make([]any, len(items)), make([][]any, len(items))
	for i, item := range items {
		values[i], rows[i] = item.value, []any{bold.on(item.id), dim.on(moment(item.at)), item.place, item.status, item.text}
	}
	switch {
	case a.json:
		return a.printJSON(values)
	case len(items) == 0:
		a.printf("The Inbox is empty.\n")
	default:
		a.table("ID\tFILED\tWHERE\tSTATUS\tWHY", rows)
	}
	return nil
}

func (a *app) showProposal(ctx context.Context, s *node.Session, id int64) error {
	p, err := s.Proposal(ctx, id)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(p)
	}
	status := string(p.Status)
	if p.Status == store.Stale {
		status += ": " + p.Environment + " has changed since this was filed, so it can only be rejected"
	} else if p.DecidedBy != "" {
		status += " " + moment(p.DecidedAt) + " by " + p.DecidedBy
	}
	a.printf("Proposal %d for %v\n", p.ID, bold.on(p.Project+" "+p.Environment))
	a.fields("filed", moment(p.FiledAt)+" by "+cmp.Or(p.Agent, p.FiledBy), "reason", p.Reason, "status", status, "note", p.Note)
	a.printf("\n")
	a.printDifference(p.Difference)
	return nil
}

func (a *app) acceptProposal(ctx context.Context, s *node.Session, id int64, note string) error {
	changed, err := a.change(func(options store.Options) (config.Difference, error) {
		p, err := s.Accept(ctx, id, options.Confirm, note)
		if err != nil {
			return config.Difference{}, err
		}
		return p.Difference, nil
	})
	if changed {
		a.printf("Accepted proposal %d. To share it through git: relaybay export > relaybay.toml\n", id)
	}
	return err
}
