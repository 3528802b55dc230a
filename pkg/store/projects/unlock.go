package projects

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// MaxUnlock is the longest unlock. What should last longer is a level.
const MaxUnlock = 24 * time.Hour

// Unlock gives agents full access to an environment for a while: one capability, or all for "" or policy.Default.
// The door has had the person confirm it. It ends by the clock, with no process running.
func (s Session) Unlock(ctx context.Context, slug, name string, capability policy.Capability, span time.Duration) (policy.Unlock, error) {
	var unlock policy.Unlock
	capability = cmp.Or(policy.Capability(txn.Plain(string(capability))), policy.Default)
	if !slices.Contains(config.LevelKeys(), capability) {
		return unlock, config.Problems{
			{Field: "capability", Message: "is not a capability; " + config.Suggest(string(capability), policy.Capabilities)},
		}
	}
	if span <= 0 || span > MaxUnlock {
		return unlock, config.Problems{{Field: "for", Message: "must be a time of up to 24h, such as 30m; for longer, set a level"}}
	}
	err := s.locking(ctx, slug, name, func(t *tx, env *Environment) error {
		unlock = policy.Unlock{Capability: capability, From: t.Now, Until: t.Now.Add(span), By: t.Who.Name}
		if err := t.Exec(`INSERT INTO unlocks (environment_id, capability, ends_at, granted_by, span) VALUES (?, ?, ?, ?, ?)
			ON CONFLICT (environment_id, capability) DO UPDATE SET ends_at = excluded.ends_at, granted_by = excluded.granted_by,
			span = excluded.span`, env.ID, capability, unlock.Until.UnixMilli(), unlock.By, span.Milliseconds()); err != nil {
			return err
		}
		return journal.Record(t.Tx, &journal.Event{
			Type: journal.Unlocked, Project: env.Project, Environment: env.Name, Capability: capability, By: t.Who.Name,
			Summary: fmt.Sprintf("unlocked %s until %s", UnlockScope(capability), unlock.Until.Format("2006-01-02 15:04 MST")),
		})
	})
	return unlock, err
}

// UnlockScope says in words what an unlock of a capability covers.
func UnlockScope(capability policy.Capability) string {
	if capability == policy.Default {
		return "every capability"
	}
	return string(capability)
}

// Lock ends an environment's unlocks, and reports whether it had any.
func (s Session) Lock(ctx context.Context, slug, name string) (wasUnlocked bool, err error) {
	err = s.locking(ctx, slug, name, func(t *tx, env *Environment) error {
		wasUnlocked = len(env.Unlocks) > 0
		// One that does not hold by this clock goes too, or it would come back with the right time.
		if err := t.Exec("DELETE FROM unlocks WHERE environment_id = ?", env.ID); err != nil || !wasUnlocked {
			return err
		}
		return journal.Record(t.Tx, &journal.Event{Type: journal.Locked, Project: env.Project, Environment: env.Name, By: t.Who.Name, Summary: "locked again"})
	})
	return wasUnlocked, err
}

func (s Session) locking(ctx context.Context, slug, name string, work func(*tx, *Environment) error) error {
	return s.write(ctx, func(t *tx) error {
		project, err := t.project(slug)
		if err != nil {
			return err
		}
		env, err := project.Environment(name)
		if err = cmp.Or(t.Require(access.EnvironmentUnlock, project.Slug), err); err != nil {
			return err
		}
		t.Publish = true
		return work(t, env)
	})
}

func (t *tx) loadUnlocks(from string, chosen sqldb.Where, environments map[int64]*Environment) error {
	return t.Each("SELECT e.id, u.capability, u.ends_at - u.span, u.ends_at, u.granted_by"+from+"JOIN unlocks u ON u.environment_id = e.id WHERE "+
		chosen.String()+" ORDER BY u.capability", chosen.Args, func(rows *sql.Rows) error {
		var id int64
		var unlock policy.Unlock
		err := rows.Scan(&id, &unlock.Capability, sqldb.Time(&unlock.From), sqldb.Time(&unlock.Until), &unlock.By)
		if err == nil && unlock.HoldsAt(t.Now) {
			environments[id].Unlocks = append(environments[id].Unlocks, unlock)
		}
		return err
	})
}
