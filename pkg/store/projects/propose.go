package projects

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/store/inbox"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// MaxWaiting is the most proposals that can wait in one project.
const MaxWaiting = 100

// Propose files a new environment, entry or level in the Inbox; see config.Merge for the change.
// Filing again what already waits gives that proposal.
func (s Session) Propose(ctx context.Context, slug, environment string, change map[string]any, reason string) (*Proposal, error) {
	p := &Proposal{Environment: strings.TrimSpace(environment), Change: change, Reason: strings.TrimSpace(reason), Status: inbox.Waiting}
	err := s.write(ctx, func(t *tx) error {
		project, err := t.project(slug)
		if err != nil {
			return err
		}
		if err := t.draft(p, project); err != nil {
			return err
		}
		waiting, err := t.proposals(t.chooseProposals(inbox.Filter{Project: p.Project}), inbox.Filter{})
		if err != nil {
			return err
		}
		for _, other := range waiting {
			if other.Status == inbox.Waiting && slices.Equal(other.Changes, p.Changes) {
				p = other
				return nil
			}
		}
		if len(waiting) >= MaxWaiting {
			return fmt.Errorf("%d proposals already wait in %s; ask the owner to go through the Inbox first", len(waiting), p.Project)
		}
		p.ID, err = t.Insert(`INSERT INTO proposals (project, environment, change, reason, basis, waiting, status, filed_at, filed_by,
			agent_id, agent, session, subagent) VALUES (?, ?, ?, ?, ?, TRUE, ?, ?, ?, ?, ?, ?, ?)`,
			p.Project, p.Environment, sqldb.ToJSON(p.Change), p.Reason, sqldb.ToJSON(p.basis), p.Status, t.Now.UnixMilli(), p.FiledBy,
			p.AgentID, p.Agent, p.Session, p.Subagent)
		if err != nil {
			return err
		}
		return journal.Record(t.Tx, p.event(journal.ProposalFiled, p.FiledBy, "filed", p.Reason))
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// draft checks a new proposal and fills in what it would do.
func (t *tx) draft(p *Proposal, project *Project) error {
	if err := cmp.Or(t.Require(access.ProposalCreate, project.Slug), config.CheckText("environment", p.Environment, project.Layers),
		config.CheckText("reason", p.Reason, project.Layers), config.CheckChange(p.Change, project.Layers)); err != nil {
		return err
	}
	if p.Reason == "" {
		return config.Problems{{Field: "reason", Message: "is missing; tell the owner why this is needed"}}
	}
	after, met, err := p.applyTo(project)
	if err != nil {
		return err
	}
	if p.Difference, err = t.compare(project, after); err != nil {
		return err
	}
	elsewhere := slices.DeleteFunc(slices.Clone(p.Loosens), func(text string) bool { return slices.Contains(met.Loosens, text) })
	p.basis = basis{met.Kind, p.Difference, elsewhere}
	p.Project, p.Environment = project.Slug, config.Find(after, p.Environment).Name
	p.FiledAt, p.FiledBy, p.Author = t.Now, t.Who.Name, t.Who.Author
	return nil
}

// Accept makes a proposal's change. A stale one is refused with ErrStale.
func (s Session) Accept(ctx context.Context, id int64, confirm txn.Confirm, note string) (*Proposal, error) {
	return s.decide(ctx, id, inbox.Accepted, note, func(t *tx, p *Proposal, project *Project) error {
		if p.Status == inbox.Stale {
			return txn.Stale("proposal %d is stale: %s has changed since it was filed, so nothing was overwritten; "+
				"reject it, and the agent can propose again", p.ID, p.Environment)
		}
		after, _, err := p.applyTo(project)
		if err != nil {
			return err
		}
		if p.Difference, err = t.compare(project, after); err != nil {
			return err
		}
		if err := cmp.Or(t.requireFor(project, p.Difference), confirm.Check(p.Difference)); err != nil {
			return err
		}
		p.basis.Difference = p.Difference
		// Whoever reads the map sees it change, so this row holds nothing of an agent that may be hidden from them.
		event := journal.ChangeEvent(journal.ProposalAccepted, p.Project, t.Who.Name, p.Difference)
		event.Summary = fmt.Sprintf("accepted proposal %d: %s", p.ID, event.Summary)
		if err := t.save(project, after, fmt.Sprintf("%s, from proposal %d", t.Who.Name, p.ID)); err != nil {
			return err
		}
		return journal.Record(t.Tx, event)
	})
}

// Reject closes a proposal, with a note that the agent sees.
func (s Session) Reject(ctx context.Context, id int64, note string) (*Proposal, error) {
	return s.decide(ctx, id, inbox.Rejected, note, func(t *tx, p *Proposal, _ *Project) error {
		return journal.Record(t.Tx, p.event(journal.ProposalRejected, t.Who.Name, "rejected", p.Note))
	})
}

func (s Session) decide(ctx context.Context, id int64, status inbox.Status, note string,
	work func(*tx, *Proposal, *Project) error,
) (*Proposal, error) {
	var p *Proposal
	err := s.write(ctx, func(t *tx) (err error) {
		if p, err = t.proposal(id); err != nil {
			return err
		}
		project, err := t.project(p.Project)
		if err = cmp.Or(err, t.Require(access.ProposalDecide, p.Project)); err != nil {
			return err
		}
		if p.Status == inbox.Accepted || p.Status == inbox.Rejected {
			return txn.Stale("proposal %d was already %s by %s", p.ID, p.Status, p.DecidedBy)
		}
		p.Note = strings.TrimSpace(note)
		if err := config.CheckText("note", p.Note, project.Layers); err != nil {
			return err
		}
		if err := work(t, p, project); err != nil {
			return err
		}
		p.Status, p.DecidedAt, p.DecidedBy = status, t.Now, t.Who.Name
		return t.Exec("UPDATE proposals SET waiting = FALSE, status = ?, basis = ?, decided_at = ?, decided_by = ?, note = ? WHERE id = ?",
			p.Status, sqldb.ToJSON(p.basis), t.Now.UnixMilli(), p.DecidedBy, p.Note, p.ID)
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Proposal) event(kind journal.EventType, by, verb, words string) *journal.Event {
	event := journal.ChangeEvent(kind, p.Project, by, p.Difference)
	event.Author, event.Summary = p.Author, strings.TrimSuffix(fmt.Sprintf("%s proposal %d: %s", verb, p.ID, words), ": ")
	return event
}
