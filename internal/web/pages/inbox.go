package pages

import (
	"cmp"
	"time"

	"relaybay/internal/runner"
	"relaybay/internal/web/visit"
	"relaybay/pkg/store"
)

const (
	waitingShown = 50
	decidedShown = 10
)

type inboxData struct {
	Proposals, DecidedProposals []*store.Proposal
	Approvals, DecidedApprovals []store.Approval
	// Shown counts the waiting items on the page.
	Shown int
}

func inbox(v *visit.Visit) error {
	ctx := v.Context()
	waiting, decided := store.ProposalFilter{Limit: waitingShown}, store.ProposalFilter{Decided: true, Limit: decidedShown}
	var data inboxData
	var errs [4]error
	data.Proposals, errs[0] = v.Store.Proposals(ctx, waiting)
	data.Approvals, errs[1] = v.Store.Approvals(ctx, waiting)
	data.DecidedProposals, errs[2] = v.Store.Proposals(ctx, decided)
	data.DecidedApprovals, errs[3] = v.Store.Approvals(ctx, decided)
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	data.Shown = len(data.Proposals) + len(data.Approvals)
	return v.Watch("inbox", "Inbox", data)
}

func acceptProposal(v *visit.Visit) error {
	_, err := v.Store.Accept(v.Context(), v.Number("id"), v.Options().Confirm, "")
	return v.DoneUnless(err, "Accepted the proposal. It holds from the next call.", v.Back())
}

func rejectProposal(v *visit.Visit) error {
	_, err := v.Store.Reject(v.Context(), v.Number("id"), v.PostFormValue("note"))
	return v.DoneUnless(err, "Rejected the proposal.", v.Back())
}

func approveCall(v *visit.Visit) error {
	approval, err := runner.Approve(v.Context(), v.Store, v.Number("id"), time.Duration(v.Field("minutes"))*time.Minute, "")
	if err != nil {
		return err
	}
	return v.Done("Approved. "+cmp.Or(approval.NextStep(), "The agent is told that it may make that exact call once."), v.Back())
}

func refuseCall(v *visit.Visit) error {
	_, err := runner.Refuse(v.Context(), v.Store, v.Number("id"), v.PostFormValue("note"))
	return v.DoneUnless(err, "Refused. The agent is told.", v.Back())
}
