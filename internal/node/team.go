package node

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"relaybay/internal/api"
	"relaybay/internal/node/membership"
	"relaybay/internal/version"
	"relaybay/pkg/store"
)

// Team is a joined machine's link to its team's server.
type Team struct {
	membership.Membership
	Client *api.Client
	node   *Node
	// unpublished is set when a feed has been saved and its snapshot could not be written, as on a full disk.
	unpublished atomic.Bool
}

// ErrLeft stops work for a team that the machine has left in the meantime.
var ErrLeft = errors.New("this machine has left the team")

// Team gives the machine's team, or nil if it has joined none. A process can outlive a join or a leave, so it looks each time.
func (n *Node) Team() (*Team, error) {
	joined, err := membership.Read(n.home)
	if joined == nil {
		return nil, err
	}
	if known := n.team.Load(); known != nil && known.Membership == *joined {
		return known, nil
	}
	client, err := api.NewClient(joined.Server, joined.Credential, joined.Authority)
	if err != nil {
		return nil, err
	}
	team := &Team{Membership: *joined, Client: client, node: n}
	n.team.Store(team)
	return team, nil
}

// Current gives ErrLeft unless the machine is still this member of this team.
func (t *Team) Current() error {
	joined, err := membership.Read(t.node.home)
	if err == nil && (joined == nil || *joined != t.Membership) {
		return ErrLeft
	}
	return err
}

// Report gives what a machine says of itself before it has examined anything.
func Report() store.MachineReport {
	return store.MachineReport{Version: version.String(), System: runtime.GOOS + "/" + runtime.GOARCH}
}

// JoinTeam trades a token for this machine's credential, and puts the team's maps in force.
// Events that wait from an earlier membership of the same server are kept.
func (n *Node) JoinTeam(ctx context.Context, joining membership.Membership, token string) (*Team, error) {
	if err := n.TakeInSpool(ctx); err != nil { // what was done before joining stays here
		return nil, err
	}
	earlier, err := n.Team()
	if err != nil {
		return nil, err
	}
	client, err := api.NewClient(joining.Server, token, joining.Authority)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	given, err := client.Join(ctx, api.Joining{Name: joining.Machine, Report: Report()})
	if err != nil {
		return nil, err
	}
	joining.Machine, joining.Person, joining.Credential = given.Machine, given.Person, given.Credential
	team := &Team{Membership: joining, node: n}
	if team.Client, err = api.NewClient(joining.Server, joining.Credential, joining.Authority); err != nil {
		return nil, err
	}
	feed, err := team.Client.Feed(ctx, "", false)
	if err == nil {
		err = n.republish(ctx, func() error { return team.save(feed, earlier == nil) })
	}
	if err != nil {
		_ = team.Client.Leave(ctx) // otherwise the server lists a machine that never calls, until it is revoked
		return nil, err
	}
	return team, nil
}

// save writes the feed first, since a member without one cannot publish.
func (t *Team) save(feed *api.Feed, afresh bool) error {
	dir := t.node.home
	if afresh {
		if err := os.RemoveAll(dir.Path(membership.Folder)); err != nil {
			return err
		}
	}
	if err := t.node.saveFeed(feed); err != nil {
		return err
	}
	if err := (membership.Contact{HeardAt: time.Now()}).Save(dir); err != nil {
		return err
	}
	return t.Save(dir)
}

// ForgetTeam ends the machine's membership here: the team's maps, the credential and any unsent events go.
func (n *Node) ForgetTeam(ctx context.Context) error {
	return n.republish(ctx, func() error {
		if err := membership.End(n.home); err != nil {
			return fmt.Errorf("cannot leave the team: %w", err)
		}
		return nil
	})
}

// NoteContact records how an exchange with the server went, for whoever must say that the machine's map is old.
func (t *Team) NoteContact(failure error) {
	before := membership.ReadContact(t.node.home)
	contact := membership.Contact{HeardAt: time.Now()}
	if failure != nil {
		refused := errors.Is(failure, store.ErrRevoked) || errors.Is(failure, api.ErrVersion)
		contact = membership.Contact{HeardAt: before.HeardAt, Problem: failure.Error(), Refused: refused}
	}
	if (contact.Problem != before.Problem || contact.HeardAt.Sub(before.HeardAt).Abs() > time.Minute) && t.Current() == nil {
		_ = contact.Save(t.node.home) // the next exchange tries again
	}
}
