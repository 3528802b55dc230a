package node

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/internal/api"
	"relaybay/internal/node/membership"
	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/spool"
	"relaybay/pkg/store"
	"relaybay/pkg/textfile"
)

// The outbox holds a file for each batch that the server has not acknowledged, named by its id, which sorts by time.
const outboxFolder = "outbox"

// divide puts the team's part of a batch in the outbox, and gives the part that stays on this machine.
// Done again after a crash, it gives the same ids, which the server takes in once.
func (t *Team) divide(ctx context.Context, batch string, events []spool.Event) (own []spool.Event, err error) {
	isOwn, hasOwn, err := t.ownProjects(ctx)
	if err != nil {
		return nil, err
	}
	var theirs []spool.Event
	for _, event := range events {
		agent := event.AgentDetail().Agent
		switch {
		case event.Type == spool.Gap:
			own, theirs = append(own, event), append(theirs, event)
		case slices.Contains([]spool.Type{spool.Ran, spool.Failed, spool.Claimed, spool.Ended}, event.Type):
			// These end what an earlier event began, on either side. Without their place they hold only ids.
			event.Project, event.Dir = "", ""
			if hasOwn {
				own = append(own, withAgent(event, agent))
			}
			theirs = append(theirs, withAgent(event, access.TeamAgent(agent)))
		case isOwn(event.Project):
			event.Project = strings.TrimSuffix(event.Project, ownMark)
			own = append(own, withAgent(event, agent))
		default:
			if event.Type == spool.Started && event.Project != "" {
				t.noteCheckout(event.Project, event.Dir)
			}
			theirs = append(theirs, withAgent(event, access.TeamAgent(agent)))
		}
	}
	return own, t.post(batch, theirs)
}

// ownProjects gives a test of whether a slug in the snapshot is that of a project registered only on this machine.
func (t *Team) ownProjects(ctx context.Context) (isOwn func(slug string) bool, hasOwn bool, err error) {
	feed, err := t.Feed()
	if err != nil {
		return nil, false, err
	}
	registered, err := t.node.owner().Projects(ctx, "", 0)
	return func(slug string) bool {
		return strings.HasSuffix(slug, ownMark) ||
			feed.Maps.Project(slug) == nil && slices.ContainsFunc(registered, func(p *store.Project) bool { return p.Slug == slug })
	}, len(registered) > 0, err
}

// withAgent gives an event as one store should see it: with the id of its agent there, if it has one there, and with no account,
// since the id in a person's token is the server's and the server goes by the machine's credential.
func withAgent(event spool.Event, agent int64) spool.Event {
	if len(event.Detail) == 0 {
		return event
	}
	detail := event.AgentDetail()
	detail.Account, detail.Agent = 0, max(agent, 0)
	return event.WithDetail(event.Type, detail)
}

// post writes events to the outbox, in batches within the server's limits.
func (t *Team) post(id string, events []spool.Event) error {
	if len(events) == 0 {
		return nil
	}
	if len(events) <= api.MaxBatchEvents {
		data, err := json.Marshal(api.Batch{ID: id, Events: events})
		if err != nil {
			return err
		}
		if len(data) < api.MaxBatchBytes || len(events) == 1 {
			return textfile.Replace(filepath.Join(t.folder(outboxFolder), id), data)
		}
	}
	half := len(events) / 2
	if err := t.post(id+"a", events[:half]); err != nil {
		return err
	}
	return t.post(id+"b", events[half:])
}

func (t *Team) folder(name string) string { return membership.Path(t.node.home, name) }

// Unsent names the batches in the outbox, oldest first.
func (t *Team) Unsent() []string {
	files, _ := os.ReadDir(t.folder(outboxFolder)) // there is no folder until there has been a batch
	var batches []string
	for _, file := range files {
		if !strings.HasPrefix(file.Name(), ".") { // those are still being written
			batches = append(batches, file.Name())
		}
	}
	return batches
}

// Flush sends the server all that the hook has spooled, oldest first. A batch is deleted only once it is acknowledged.
func (t *Team) Flush(ctx context.Context) error {
	ownFailure := t.node.TakeInSpool(ctx) // a fault of this machine's own store must not hold back what is in the outbox
	for _, batch := range t.Unsent() {
		if err := t.send(ctx, batch); err != nil {
			return err
		}
	}
	return ownFailure
}

func (t *Team) send(ctx context.Context, batch string) error {
	path := filepath.Join(t.folder(outboxFolder), batch)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // another process has sent it
	}
	if err != nil {
		return fmt.Errorf("cannot read the events that wait: %w", err)
	}
	if !json.Valid(data) {
		return t.setAside(path)
	}
	err = t.Client.SendBatch(ctx, json.RawMessage(data))
	if _, malformed := errors.AsType[config.Problems](err); malformed || errors.Is(err, api.ErrTooLarge) {
		return t.setAside(path)
	}
	if err != nil {
		return err
	}
	_ = os.Remove(path) // a batch left behind is sent again, and skipped by its id
	return nil
}

func (t *Team) setAside(path string) error {
	if err := os.MkdirAll(t.folder(membership.RefusedFolder), 0o700); err != nil {
		return err
	}
	return os.Rename(path, filepath.Join(t.folder(membership.RefusedFolder), filepath.Base(path)))
}
