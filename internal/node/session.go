package node

import (
	"context"
	"errors"
	"os"
	"strings"

	"relaybay/internal/client/protocols"
	"relaybay/pkg/access"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store"
)

// ErrNoMachine refuses, on a team server, what only one of the team's machines can do.
var ErrNoMachine = errors.New("a team server has no checkouts and runs no agents; do this on your own machine")

// Session is what a door works with: the store as one caller may use it, and the machine that the door is on.
type Session struct {
	*store.Session
	// Node is nil on a team server, which is nobody's machine.
	Node *Node
	// Team is set where the store is that of the server which this machine has joined.
	Team *Team
}

// As gives a session for a caller.
func (n *Node) As(identity store.Identity) *Session {
	return &Session{Session: n.Store.As(identity), Node: n}
}

// ProcessIdentity gives what this process presents to a store.
func ProcessIdentity(door store.Door) store.Identity {
	return store.Identity{Door: door, Token: os.Getenv(access.TokenVariable), Session: protocols.Session(nil)}
}

// Locate gives the slug of the project that a folder belongs to, or "".
func (s *Session) Locate(ctx context.Context, dir string) (slug string, err error) {
	if s.Node == nil {
		return "", nil
	}
	err = s.Node.WithSnapshot(ctx, func(snap *snapshot.Snapshot) { slug, _ = snap.Locate(dir) })
	if s.Team == nil {
		slug = strings.TrimSuffix(slug, ownMark)
	}
	return slug, err
}

// Choose gives the project that a caller means; see ChooseSlug.
func (s *Session) Choose(ctx context.Context, slug, dir string) (*store.Project, error) {
	slug, err := s.ChooseSlug(ctx, slug, dir)
	if err != nil {
		return nil, err
	}
	return s.Project(ctx, slug)
}

// ChooseSlug names the project that a caller means: the named one, else the folder's, else the only one that they can see.
func (s *Session) ChooseSlug(ctx context.Context, slug, dir string) (string, error) {
	if slug != "" {
		return slug, nil
	}
	if slug, err := s.Locate(ctx, dir); slug != "" || err != nil {
		return slug, err
	}
	projects, err := s.Projects(ctx, "", 2)
	switch {
	case err != nil:
		return "", err
	case len(projects) == 0:
		return "", store.NotFound("no project is registered; a person registers one with `relaybay init` or `relaybay apply relaybay.toml`")
	case len(projects) > 1:
		return "", store.NotFound("this folder belongs to no registered project; name one, such as %s or %s", projects[0].Slug, projects[1].Slug)
	}
	return projects[0].Slug, nil
}
