//go:build unix

package main

import (
	"path/filepath"
	"time"

	"relaybay/internal/testkit/pgserver"
	"relaybay/pkg/home"
	"relaybay/pkg/spool"
)

// syncAtScale times the two jobs of a joined machine's sync process: sending the spool, and publishing the team's maps.
func syncAtScale(b *bench, postgres *pgserver.Server) {
	t := b.newTeamServer(postgres, 0)
	defer t.stop()
	joined := b.newWorld()
	t.join(joined)
	defer joined.cli("leave", "--yes")
	sent := 0
	send := func(count int) func() time.Duration {
		return func() time.Duration {
			events := make([]spool.Event, count)
			for i := range events {
				events[i] = joined.action(sent+i, 1_000_000, time.Now())
			}
			sent += count
			must(spool.Append(home.Dir(filepath.Join(joined.home, ".relaybay")), events...))
			return timed(joined.command("relaybay", "sync"), nil, " ")
		}
	}
	b.compare(3, send(1000), work{"sync, sending 10,000 events against 1,000", linear, send(10_000)})

	small, large := b.newTeamServer(postgres, 0), b.newTeamServer(postgres, 0)
	defer small.stop()
	defer large.stop()
	fetch := func(t *teamServer, environments int) func() time.Duration {
		t.listEnvironments(environments)
		t.admin("apply", "--yes", "relaybay.toml")
		return func() time.Duration {
			machine := b.newWorld()
			defer machine.cli("leave", "--yes")
			return t.join(machine)
		}
	}
	b.compare(3, fetch(small, 100), work{"sync, a first fetch of 1,000 environments against 100", linear, fetch(large, 1000)})
}

func (t *teamServer) join(machine *world) time.Duration {
	cmd := machine.command("relaybay", "join", "--yes", t.base)
	cmd.Env = append(cmd.Env, "RELAYBAY_TOKEN="+t.adminToken)
	return timed(cmd, nil, t.base)
}
