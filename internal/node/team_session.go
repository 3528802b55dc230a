package node

import (
	"context"
	"errors"
	"strings"

	"relaybay/internal/api"
	"relaybay/internal/node/membership"
	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store"
)

// Side says which of a joined machine's two stores a caller means.
type Side int

// The sides. EitherSide leaves it to the project.
const (
	EitherSide Side = iota
	OwnSide
	TeamSide
)

// Request is what decides where a door's caller is served.
type Request struct {
	store.Identity
	Side Side
	// Project is the slug that the caller has named, if any, and Dir where the caller is.
	Project, Dir string
	// AskForToken is for a door that has a person to ask; see api.Remote.
	AskForToken func() (string, error)
}

// For gives a door its session. On a joined machine that is the team server's,
// unless the project is registered only here, or the caller is one of this machine's own agents.
func (n *Node) For(ctx context.Context, request Request) (*Session, error) {
	team, err := n.Team()
	if team == nil || err != nil {
		return n.As(request.Identity), err
	}
	side, holder := request.Side, access.HolderOf(request.Token)
	switch {
	case holder.Agent > 0:
		side = OwnSide
	case holder.Agent < 0:
		side = TeamSide
	case side == EitherSide && team.isOwn(ctx, request.Project, request.Dir):
		side = OwnSide
	}
	if side != OwnSide {
		return team.session(request), nil
	}
	session := n.As(request.Identity)
	if _, err := session.Me(ctx); errors.Is(err, store.ErrBadToken) && holder.Agent == 0 {
		request.Token = "" // it is the team's, and this store is its OS user's
		session = n.As(request.Identity)
	}
	return session, nil
}

func (t *Team) isOwn(ctx context.Context, slug, dir string) bool {
	if slug = strings.ToLower(strings.TrimSpace(slug)); slug == "" && dir != "" {
		_ = t.node.WithSnapshot(ctx, func(snap *snapshot.Snapshot) { slug, _ = snap.Locate(dir) }) // its next use meets the fault
	}
	isOwn, _, err := t.ownProjects(ctx)
	return err == nil && isOwn(slug)
}

func (t *Team) session(request Request) *Session {
	membership.KeepSyncing(t.node.home)
	remote := t.remote()
	remote.Identity, remote.AskForToken = request.Identity, request.AskForToken
	if strings.HasPrefix(strings.TrimSpace(request.Token), access.ProfileTokenPrefix) {
		remote.Identity.Token = "" // it has done its work in joining
	}
	return &Session{Session: &store.Session{Operations: onMachine{remote, t}}, Node: t.Runner(), Team: t}
}

// remote has each call see this machine's earlier events, and hold here as soon as it returns.
// Where either fails, the sync process sees to it.
func (t *Team) remote() *api.Remote {
	return &api.Remote{
		Client: t.Client,
		Before: func(ctx context.Context) { _ = t.Flush(ctx) },
		After: func(ctx context.Context, tag string) {
			t.NoteContact(nil)
			if feed, _ := t.Feed(); feed.Tag != tag {
				_ = t.Fetch(ctx, false)
			}
		},
	}
}

// Runner gives this machine as it runs the team's spawned agents, whose ids and locks are apart from those of its own.
func (t *Team) Runner() *Node {
	runner := *t.node
	runner.RunOperations, runner.runsFor = t.remote(), t
	return &runner
}

// Warning says that the machine judges by an old map, and why. It is empty while the machine is in contact with its server.
func (t *Team) Warning() string { return membership.ReadContact(t.node.home).Warning() }
