package store_test

import (
	"errors"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/spool"
	"relaybay/pkg/store"
)

func TestABackupIsRestoredIntoAnEmptyStoreOnly(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	s.spoolActions(2500) // more than one page of a copy
	ana := s.join("ana", access.RoleMember, "acme-shop")
	s.send(ana, "1", s.callOnLive("restart"))
	s.must(s.Spawn(ctx, store.Spawn{Slug: "job", Prompt: "Begin."}))
	s.must(s.EditPolicy(ctx, anyway, func(p *policy.Policy) error { return config.SetField(p, "guard.mode", "block") }))
	everything := func(s *store.Session) string {
		return toText(must(s.Project(ctx, "acme-shop"))(t), must(s.Agents(ctx, store.AgentFilter{}))(t), must(s.Accounts(ctx))(t),
			must(s.Journal(ctx, store.Filter{Search: "drop", Limit: store.MaxPage}))(t).Events, must(s.Days(ctx, "", 7))(t))
	}
	file := newSQLite(t)
	testkit.Must(t, s.Node.BackUp(ctx, file()))
	backup, restored := openServer(t, file()), openServer(t, newDatabase(t)())
	restored.Now = s.Node.Now
	testkit.Must(t, restored.Restore(ctx, backup, false))

	if got, want := everything(asOwner(restored)), everything(s.Session.Session); got != want {
		t.Errorf("restored:\n%.3000s\nwant:\n%.3000s", got, want)
	}
	if before, after := must(s.Node.Revision(ctx))(t), must(restored.Revision(ctx))(t); after <= before {
		t.Errorf("the revision went from %d to %d", before, after)
	}
	testkit.Must(t, restored.TakeInFrom(ctx, ana.Credential, "1", []spool.Event{s.callOnLive("restart")}))
	if page := must(asOwner(restored).Journal(ctx, store.Filter{Search: "restart"}))(t); len(page.Events) != 1 {
		t.Errorf("a batch from before the backup is in the journal %d times", len(page.Events))
	}
	if err := restored.Restore(ctx, backup, false); !errors.Is(err, store.ErrNotEmpty) {
		t.Errorf("restoring again: %v", err)
	}
}
