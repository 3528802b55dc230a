//go:build unix

package faults_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"relaybay/internal/testkit"
	"relaybay/pkg/home"
	"relaybay/pkg/spool"
)

func TestEndedAgentsThatNothingRefersToArePruned(t *testing.T) {
	t.Parallel()
	s := testkit.World(t)
	session := func(id string, daysAgo int, more ...spool.Type) {
		event := spool.Event{At: time.Now().AddDate(0, 0, -daysAgo), Session: id, Project: "acme-shop"}
		subagent := event
		subagent.Subagent = "helper"
		events := []spool.Event{event.WithDetail(spool.Started, spool.AgentDetail{}), subagent.WithDetail(spool.Started, spool.AgentDetail{})}
		for _, kind := range more {
			events = append(events, event.WithDetail(kind, spool.AgentDetail{}))
		}
		_, err := spool.Append(home.Dir(s.Data), events...)
		testkit.Must(t, err)
	}
	left := func(want string) {
		t.Helper()
		s.CLI("journal")
		var slugs string
		testkit.Must(t, database(s).QueryRow("SELECT group_concat(slug, ' ' ORDER BY slug) FROM agents WHERE kind = 'session'").Scan(&slugs))
		if slugs = strings.ReplaceAll(slugs, "session-", ""); slugs != want {
			t.Errorf("got %s, want %s", slugs, want)
		}
	}
	session("stopped", 100)
	s.CLI("agent", "stop", "session-stopped")
	session("stopped", 100, spool.Ended)
	session("acted", 100, spool.LiveAction, spool.Ended)
	session("recent", 3, spool.Ended)
	session("open", 100)
	for day := 40; day < 365; day++ {
		session(fmt.Sprint("day", day), day, spool.Ended)
	}
	left("acted open recent stopped")
	s.CLI("journal", "prune", "--before", "90d", "--yes")
	left("open recent stopped")
}

func TestAMistypedNameIsNotAQuietJournal(t *testing.T) {
	t.Parallel()
	s := testkit.World(t)
	judged(s, deleteOnLive, "ask")
	holds(t, refused(s, "journal", "--env", "prodution"), "production")
	holds(t, refused(s, "journal", "--project", "acme-shpo", "--json"), "acme-shop")
	holds(t, s.CLI("journal", "--env", "Staging"), "No events")
	s.CLI("project", "rm", "acme-shop", "--yes")
	holds(t, s.CLI("journal", "--env", "production", "--verdict", "deny"), "No events")
}
