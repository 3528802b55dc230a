package node

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gofrs/flock"

	"relaybay/internal/node/membership"
	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/spool"
	"relaybay/pkg/store"
)

// RunLock is held by whoever runs a spawned agent's session: its supervisor, or a person who has attached.
// The system releases it with its holder, so an agent is never taken for running after a crash.
func (n *Node) RunLock(agent int64) *flock.Flock {
	folder := n.home.Path("runs")
	if n.RunsForTeam() {
		folder = n.runsFor.folder("runs")
	}
	return flock.New(filepath.Join(folder, strconv.FormatInt(agent, 10)), flock.SetFlag(os.O_RDONLY))
}

// CreateRunLock makes the file of an agent's RunLock. Only asking about a lock makes none.
func (n *Node) CreateRunLock(agent int64) error {
	path := n.RunLock(agent).Path()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return createPrivate(path, 0)
}

// Running reports whether someone holds an agent's RunLock.
func (n *Node) Running(agent int64) bool {
	lock := n.RunLock(agent)
	free, err := lock.TryRLock()
	_ = lock.Unlock() // the lock also ends with the process
	return !free && err == nil
}

// RunsForTeam reports whether the agents that this node runs are a team server's; see Team.Runner.
func (n *Node) RunsForTeam() bool { return n.runsFor != nil }

// Revoked reports whether a run's agent has been stopped. The team's agents hear of that from the feed.
func (n *Node) Revoked(ctx context.Context, run *store.Run) (stopped bool) {
	if !n.RunsForTeam() {
		return n.Store.Revoked(ctx, run)
	}
	membership.KeepSyncing(n.home)
	_ = n.WithSnapshot(ctx, func(snap *snapshot.Snapshot) { // with no snapshot, its calls are stopped in any case
		agent := snap.Agent(snapshot.AgentKey(access.TeamAgent(run.Agent)))
		stopped = agent != nil && agent.Halt == snapshot.Stopped
	})
	return stopped || errors.Is(n.runsFor.Current(), ErrLeft)
}

// NextRun gives the run that a spawned agent's follow-ups call for, or nil if none waits that a hook has not claimed.
func (n *Node) NextRun(ctx context.Context, agent int64) (*store.Run, error) {
	run, err := n.WaitingRun(ctx, agent)
	if run == nil || err != nil || !slices.ContainsFunc(run.Claims, func(claim string) bool { return !spool.IsClaimed(n.home, claim) }) {
		return nil, err
	}
	return run, n.CreateRunLock(agent)
}

// BeginRun claims what waits for the agent as the run's prompt, and gives the run a credential.
// The prompt stays empty if nothing waits any more.
func (n *Node) BeginRun(ctx context.Context, run *store.Run) (err error) {
	var won []string
	defer func() {
		for i := 0; i < len(won) && (err != nil || run.Prompt == ""); i++ {
			err = errors.Join(err, spool.Unclaim(n.home, won[i]))
		}
	}()
	for _, claim := range run.Claims {
		claimed, err := spool.Claim(n.home, claim)
		if err != nil {
			return err
		}
		if claimed {
			won = append(won, claim)
		}
	}
	begun, err := n.StartRun(ctx, *run, won)
	if err == nil {
		*run = begun
	}
	return err
}

// Spawn is the store's, for an agent that is asked for in a folder of this machine.
func (s *Session) Spawn(ctx context.Context, spawn store.Spawn) (_ store.Spawning, err error) {
	if s.Node == nil {
		return store.Spawning{}, ErrNoMachine
	}
	if spawn.Dir != "" {
		if spawn.DirWorkspace, err = s.Locate(ctx, spawn.Dir); err != nil {
			return store.Spawning{}, err
		}
	}
	spawn.UsualWorkspace, _ = s.ChooseSlug(ctx, spawn.DirWorkspace, spawn.Dir) // the store asks for a workspace if it needs one
	return s.Session.Spawn(ctx, spawn)
}

// Purge is the store's, and also removes the agents' locks.
func (s *Session) Purge(ctx context.Context, slug string) ([]int64, error) {
	ids, err := s.Session.Purge(ctx, slug)
	for i := 0; i < len(ids) && err == nil && s.Node != nil; i++ {
		_ = os.Remove(s.Node.RunLock(ids[i]).Path()) // only a spawned agent has one
	}
	return ids, err
}
