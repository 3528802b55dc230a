package projects

import (
	"cmp"
	"context"
	"fmt"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// Policy gives the global policy.
func (s Session) Policy(ctx context.Context) (global *txn.GlobalPolicy, err error) {
	err = s.read(ctx, func(t *tx) error {
		global, err = t.Global()
		return err
	})
	return global, err
}

// SavePolicy replaces the global policy. Where that is policy.toml, the file keeps its comments and layout.
func (s Session) SavePolicy(ctx context.Context, edited policy.Policy, options txn.Options) (difference config.Difference, err error) {
	err = s.change(ctx, options, func(t *tx) error {
		if err := t.Require(access.PolicyEdit, ""); err != nil {
			return err
		}
		global, err := t.Global()
		switch {
		case err != nil:
			return err
		case global.Problem != "":
			return fmt.Errorf("policy.toml must be mended by hand first; until then the last good policy holds:\n%s", global.Problem)
		}
		after := config.Clone(&edited)
		if err := cmp.Or(options.Fresh("the policy", global.Version), config.CheckPolicy(after)); err != nil {
			return err
		}
		difference = config.ComparePolicies(global.Policy, *after)
		if len(difference.Changes) == 0 || options.DryRun {
			return nil
		}
		if err := options.Confirm.Check(difference); err != nil {
			return err
		}
		if err := RecordHandEdit(t.Tx); err != nil {
			return err
		}
		global.Policy, global.Unsaved = *after, true
		return recordPolicy(t.Tx, global, t.Who.Name)
	})
	return difference, err
}

// RecordHandEdit journals an edit that was made to policy.toml by hand, and keeps it as the last good policy.
func RecordHandEdit(t *txn.Tx) error {
	global, err := t.Global()
	if err != nil || !global.EditedByHand() {
		return err
	}
	return recordPolicy(t, global, "an edit of policy.toml")
}

func recordPolicy(t *txn.Tx, global *txn.GlobalPolicy, by string) error {
	difference := config.ComparePolicies(global.Recorded, global.Policy)
	if len(difference.Changes) > 0 {
		if err := journal.Record(t, journal.ChangeEvent(journal.PolicyChanged, "", by, difference)); err != nil {
			return err
		}
	}
	global.Recorded, t.Publish = global.Policy, true
	return t.Exec("UPDATE store_state SET last_good_policy = ?", sqldb.ToJSON(global.Policy))
}
