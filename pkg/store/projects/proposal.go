package projects

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"

	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store/inbox"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// Proposal is a change that an agent asks for. It does nothing until a person accepts it.
type Proposal struct {
	ID          int64  `json:"id"`
	Project     string `json:"project"`
	Environment string `json:"environment"`
	// Change has an environment's TOML keys.
	Change map[string]any `json:"change"`
	Reason string         `json:"reason"`
	Status inbox.Status   `json:"status"`
	// Difference is what accepting does now; once decided or stale, it is what that would have done.
	config.Difference
	FiledAt time.Time `json:"filed_at"`
	FiledBy string    `json:"filed_by"`
	txn.Author
	DecidedAt time.Time `json:"decided_at,omitzero"`
	DecidedBy string    `json:"decided_by,omitempty"`
	// Note is the person's word to the agent on deciding.
	Note string `json:"note,omitempty"`

	basis basis
}

// basis is what a proposal met when it was filed.
type basis struct {
	// Kind is the environment's, and empty for one that did not exist.
	Kind policy.Kind `json:"kind"`
	config.Difference
	// Elsewhere holds what it loosens in other projects, which a listing does not load.
	Elsewhere []string `json:"elsewhere"`
}

func (t *tx) chooseProposals(filter inbox.Filter) sqldb.Where {
	chosen := t.VisibleRows("proposals")
	chosen.Equal("proposals.project", txn.Plain(filter.Project))
	if !filter.All {
		chosen.Add("proposals.waiting = ?", !filter.Decided)
	}
	return chosen
}

// Proposals lists proposals.
func (s Session) Proposals(ctx context.Context, filter inbox.Filter) (proposals []*Proposal, err error) {
	err = s.read(ctx, func(t *tx) error {
		proposals, err = t.proposals(t.chooseProposals(filter), filter)
		return err
	})
	return proposals, err
}

// CountProposals counts the proposals that a filter chooses, whatever its limit.
func (s Session) CountProposals(ctx context.Context, filter inbox.Filter) (count int, err error) {
	err = s.read(ctx, func(t *tx) error {
		chosen := t.chooseProposals(filter)
		return t.Row("SELECT count(*) FROM proposals WHERE "+chosen.String(), chosen.Args...).Scan(&count)
	})
	return count, err
}

// Proposal gives one proposal.
func (s Session) Proposal(ctx context.Context, id int64) (proposal *Proposal, err error) {
	err = s.read(ctx, func(t *tx) error {
		proposal, err = t.proposal(id)
		return err
	})
	return proposal, err
}

func (t *tx) proposal(id int64) (*Proposal, error) {
	chosen := t.VisibleRows("proposals")
	chosen.Add("proposals.id = ?", id)
	proposals, err := t.proposals(chosen, inbox.Filter{Limit: 1})
	if err != nil || len(proposals) == 0 {
		return nil, cmp.Or(err, txn.NotFound("there is no proposal %d; the Inbox lists those that wait", id))
	}
	return proposals[0], nil
}

func (t *tx) proposals(chosen sqldb.Where, page inbox.Filter) ([]*Proposal, error) {
	proposals := []*Proposal{}
	err := t.Each(`SELECT id, project, environment, change, reason, basis, status, filed_at, filed_by, agent_id, agent, session, subagent,
		decided_at, decided_by, note FROM proposals WHERE `+chosen.String()+" ORDER BY "+page.Order()+" LIMIT ?",
		append(chosen.Args, sqldb.OrAll(page.Limit)),
		func(rows *sql.Rows) error {
			p := &Proposal{}
			proposals = append(proposals, p)
			return rows.Scan(&p.ID, &p.Project, &p.Environment, sqldb.JSON(&p.Change), &p.Reason, sqldb.JSON(&p.basis), &p.Status,
				sqldb.Time(&p.FiledAt), &p.FiledBy, &p.AgentID, &p.Agent, &p.Session, &p.Subagent, sqldb.Time(&p.DecidedAt), &p.DecidedBy, &p.Note)
		})
	if err != nil {
		return nil, err
	}
	projects := map[string]*Project{}
	for _, p := range proposals {
		p.withoutHiddenAuthor(t.Who)
		p.Difference = p.basis.Difference
		if p.Status != inbox.Waiting {
			continue
		}
		if projects[p.Project] == nil {
			if projects[p.Project], err = t.project(p.Project); err != nil {
				return nil, err
			}
		}
		p.review(projects[p.Project])
	}
	return proposals, nil
}

// review holds a waiting proposal against the project as it is now. It is stale if it would no longer
// make the same changes from the same values, to an environment of the same kind.
func (p *Proposal) review(project *Project) {
	_, now, err := p.applyTo(project)
	if err != nil || now.Kind != p.basis.Kind || !slices.Equal(now.Changes, p.basis.Changes) {
		p.Status = inbox.Stale
		return
	}
	p.Loosens = append(now.Loosens, p.basis.Elsewhere...)
}

// applyTo gives the checked project that accepting would store, and what that would do within the project.
func (p *Proposal) applyTo(project *Project) (*policy.Project, basis, error) {
	after := project.Map()
	var met basis
	position := len(after.Environments)
	if old := project.find(p.Environment); old != nil {
		position, met.Kind = old.Position, old.Kind
	} else {
		after.Environments = append(after.Environments, policy.Environment{Name: p.Environment})
	}
	env := &after.Environments[position]
	name := env.Name
	if err := config.Merge(env, p.Change); err != nil {
		return nil, met, err
	}
	if !strings.EqualFold(env.Name, name) {
		return nil, met, config.Problems{{Field: "name", Message: "differs from the environment that the proposal is for; leave it out"}}
	}
	env.Name = name
	config.CloseSignIn(project.plain(), after)
	if err := config.CheckEdit(project.plain(), after, project.Layers.Global); err != nil {
		return nil, met, within(err, position)
	}
	met.Difference = config.CompareProjects(project.plain(), after, project.Layers.Global, nil)
	if len(met.Changes) == 0 {
		return nil, met, errors.New("the map already says this, so there is nothing to propose")
	}
	return after, met, nil
}

// withoutHiddenAuthor blanks the agent behind a proposal that VisibleRows lets through although that agent is hidden.
func (p *Proposal) withoutHiddenAuthor(who *txn.Caller) {
	if who.OpenedByHand && p.AgentID != who.Author.AgentID {
		p.Author, p.FiledBy = txn.Author{}, txn.HiddenAgent
	}
}
