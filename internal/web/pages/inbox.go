package pages

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"relaybay/internal/runner"
	"relaybay/internal/web/gate"
	"relaybay/internal/web/view"
	"relaybay/internal/web/visit"
	"relaybay/pkg/store"
)

const (
	waitingShown = 50
	decidedShown = 10
)

type inboxData struct {
	Proposals []*store.Proposal
	Approvals []store.Approval
	// Directs holds the agents to which the visitor may write a note.
	Directs map[string]bool
	Decided []decision
	// Shown counts the waiting items on the page.
	Shown int
}

// decision is a proposal, which has a Reason, or a request for approval, which has a Command, that no longer waits.
type decision struct {
	ID, Project, Environment, Command, Reason, Note, By string
	Status                                              store.Status
	At                                                  time.Time
}

func inbox(v *visit.Visit) error {
	waiting := store.ProposalFilter{OldestFirst: true, Limit: waitingShown}
	proposals, proposalsErr := v.Store.Proposals(v.Context(), waiting)
	approvals, approvalsErr := v.Store.Approvals(v.Context(), waiting)
	decided, decidedErr := recentlyDecided(v)
	if err := cmp.Or(proposalsErr, approvalsErr, decidedErr); err != nil {
		return err
	}
	data := inboxData{proposals, approvals, map[string]bool{}, decided, len(proposals) + len(approvals)}
	for _, approval := range approvals {
		if _, known := data.Directs[approval.Agent]; !known {
			agent, err := v.Store.Agent(v.Context(), approval.Agent)
			data.Directs[approval.Agent] = err == nil && agent.May.Direct
		}
	}
	return v.Show("inbox", "Inbox", data)
}

func recentlyDecided(v *visit.Visit) ([]decision, error) {
	filter := store.ProposalFilter{Decided: true, Limit: decidedShown}
	proposals, proposalsErr := v.Store.Proposals(v.Context(), filter)
	approvals, approvalsErr := v.Store.Approvals(v.Context(), filter)
	var decided []decision
	for _, p := range proposals {
		decided = append(decided, decision{
			ID: fmt.Sprint(p.ID), Project: p.Project, Environment: p.Environment, Reason: p.Reason,
			Status: p.Status, Note: p.Note, By: p.DecidedBy, At: p.DecidedAt,
		})
	}
	for _, a := range approvals {
		decided = append(decided, decision{
			ID: fmt.Sprint("a", a.ID), Project: a.Project, Environment: a.Environment, Command: a.Command,
			Status: a.Status, Note: a.Note, By: a.DecidedBy, At: a.DecidedAt,
		})
	}
	slices.SortStableFunc(decided, func(a, b decision) int { return b.At.Compare(a.At) })
	return decided, cmp.Or(proposalsErr, approvalsErr)
}

func acceptProposal(v *visit.Visit) error {
	p, err := v.Store.Accept(v.Context(), v.Number("id"), v.Options(0).Confirm, v.PostFormValue("note"))
	if err != nil {
		return err
	}
	return v.Done("Accepted the proposal for "+p.Environment+": "+view.Excerpt(p.Reason), v.Back())
}

func rejectProposal(v *visit.Visit) error {
	p, err := v.Store.Reject(v.Context(), v.Number("id"), v.PostFormValue("note"))
	if err != nil {
		return err
	}
	return v.Done("Rejected the proposal for "+p.Environment+": "+view.Excerpt(p.Reason), v.Back())
}

func approveCall(v *visit.Visit) error {
	a, err := runner.Approve(v.Context(), v.Store, v.Number("id"), time.Duration(v.Field("minutes"))*time.Minute, v.PostFormValue("note"))
	if visit.Refused(err) {
		return err
	}
	notice := "Approved once, for " + a.Agent + ": " + view.Excerpt(a.Command)
	if next := a.NextStep(); next != "" {
		return v.DoneWith(gate.Notice{Text: notice, Caution: next}, v.Back())
	}
	return v.DoneUnless(err, notice, v.Back())
}

func refuseCall(v *visit.Visit) error {
	a, err := runner.Refuse(v.Context(), v.Store, v.Number("id"), v.PostFormValue("note"))
	if visit.Refused(err) {
		return err
	}
	return v.DoneUnless(err, "Refused, for "+a.Agent+": "+view.Excerpt(a.Command), v.Back())
}
