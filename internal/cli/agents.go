package cli

import (
	"context"

	"github.com/spf13/cobra"

	"relaybay/pkg/store"
)

func (a *app) agentCommands() []*cobra.Command { return nil }

// approvalItems gives the Inbox's rows for calls that wait for approval.
func (a *app) approvalItems(_ context.Context, _ *store.Session, _ store.ProposalFilter) ([]inboxItem, error) {
	return nil, nil
}

// approval carries out show, accept or reject for an id that is not a proposal's plain number.
func (a *app) approval(_ context.Context, _ *store.Session, _, _, _ string) error {
	return errNoSuchItem
}
