package store_test

import (
	"errors"
	"testing"

	"relaybay/internal/testkit/spooled"
	"relaybay/pkg/spool"
	"relaybay/pkg/store"
)

func TestARequestThatNobodyDecidesLeavesTheInboxAfterAWeek(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	ask := func() {
		event := spool.Event{At: s.now, Session: "nightly", Project: "acme-shop", Command: spooled.Text("make deploy")}
		s.must(spool.Append(s.dir, event.WithDetail(spool.ApprovalAsked, spool.AgentDetail{Call: "same"})))
	}
	ask()
	s.now = s.now.AddDate(0, 0, 8)
	if _, err := s.Approve(ctx, 1, 0, ""); !errors.Is(err, store.ErrStale) {
		t.Errorf("approving it: %v", err)
	}
	ask()
	for filter, want := range map[store.ProposalFilter]store.Status{{}: store.Waiting, {Decided: true}: store.Expired} {
		if found, err := s.Approvals(ctx, filter); err != nil || len(found) != 1 || found[0].Status != want {
			t.Errorf("%+v: got %+v, %v; want one that is %s", filter, found, err, want)
		}
	}
}
