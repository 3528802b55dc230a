package store_test

import (
	"fmt"
	"os"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/pkg/access"
	"relaybay/pkg/spool"
	"relaybay/pkg/store"
)

func TestSteeringStopsAtAFullQueueAndClaimsAreForgotten(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	spawned, err := s.Spawn(ctx, store.Spawn{Slug: "job", Workspace: "acme-shop", Prompt: "Begin."})
	testkit.Must(t, err)
	testkit.Must(t, s.SaveSteeringPolicy(ctx, access.SteeringPolicy{Name: "open", Least: access.Anyone}, false))
	s.must(s.SetAgent(ctx, "job", store.AgentSettings{SteeringPolicy: "open", PullRequest: new("acme/shop#1")}))
	outcomes := map[store.Steered]int{}
	for i := range 102 {
		outcome, _, err := s.Node.Steer(ctx, store.Steering{Digest: fmt.Sprint(i), PullRequest: "acme/shop#1", Text: "Again."})
		testkit.Must(t, err)
		outcomes[outcome]++
	}
	if outcomes[store.SteerDelivered] != 99 || outcomes[store.SteerBlocked] != 3 {
		t.Errorf("with the prompt waiting too: %v", outcomes)
	}

	run, err := s.Node.NextRun(ctx, spawned.Agent.ID)
	testkit.Must(t, err)
	testkit.Must(t, s.Node.BeginRun(ctx, run))
	for _, want := range []int{100, 0} {
		s.must(spool.Append(s.dir, spool.Event{Type: spool.Started, Session: "any"}))
		testkit.Must(t, s.Node.TakeInSpool(ctx))
		if claims, err := os.ReadDir(s.dir.Path("claims")); err != nil || len(claims) != want {
			t.Errorf("got %d claims, %v; want %d", len(claims), err, want)
		}
		s.now = s.now.AddDate(0, 0, 1)
	}
}
