package node

import (
	"github.com/gofrs/flock"

	"relaybay/internal/node/background"
)

// NoticeLock is held by the one process that posts this home's notices to webhooks: a team server, or `relaybay sync --notify`.
func (n *Node) NoticeLock() *flock.Flock { return flock.New(n.home.Path("notify.lock")) }

// startNotifier has notices posted without anyone waiting for it. One that cannot start leaves them for the next.
func (n *Node) startNotifier() { _ = background.Start(n.home, nil, "sync", "--notify") }
