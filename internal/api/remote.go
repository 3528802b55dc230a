package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

// Remote has a team server carry out the store's operations for one caller on this machine.
type Remote struct {
	Client *Client
	// Identity is the caller's. Without a Token, the caller is the machine itself.
	Identity store.Identity
	// AskForToken, if set, gets a person's token for a change that the machine's credential cannot make.
	AskForToken func() (string, error)
	// Before runs ahead of each call, and After is given the tag of the machine's feed once one has been made. Either may be nil.
	Before func(ctx context.Context)
	After  func(ctx context.Context, tag string)
}

var (
	_ store.Operations    = (*Remote)(nil)
	_ store.RunOperations = (*Remote)(nil)
)

// call has the method of that name carried out, and gives its result.
func call[T any](ctx context.Context, r *Remote, method string, args ...any) (T, error) {
	return exchange[T](ctx, r, CallRoute+method, args)
}

// do is call for a method that has no result.
func do(ctx context.Context, r *Remote, method string, args ...any) error {
	_, err := call[struct{}](ctx, r, method, args...)
	return err
}

func exchange[T any](ctx context.Context, r *Remote, route string, args []any) (value T, err error) {
	if r.Before != nil {
		r.Before(ctx)
	}
	var answer result
	header, err := r.Client.send(ctx, route, r.header(), append([]any{}, args...), &answer)
	if errors.Is(err, access.NeedsPerson{}) && r.Identity.Token == "" && r.AskForToken != nil {
		if r.Identity.Token, err = r.AskForToken(); err == nil {
			header, err = r.Client.send(ctx, route, r.header(), args, &answer)
		}
	}
	if err != nil {
		return value, err
	}
	if r.After != nil {
		r.After(ctx, header.Get(FeedHeader))
	}
	if err := decodeResult(answer, &value); err != nil {
		return value, fmt.Errorf("cannot read the team server's answer: %w; check that both run the same release of relaybay", err)
	}
	return value, nil
}

func (r *Remote) header() http.Header {
	return http.Header{DoorHeader: {string(r.Identity.Door)}, TokenHeader: {r.Identity.Token}, SessionHeader: {r.Identity.Session}}
}

// WaitingRun and the other store.RunOperations are those of this machine's own agents.
func (r *Remote) WaitingRun(ctx context.Context, agent int64) (*store.Run, error) {
	return exchange[*store.Run](ctx, r, RunRoute+"WaitingRun", []any{agent})
}

// StartRun is one of store.RunOperations.
func (r *Remote) StartRun(ctx context.Context, run store.Run, won []string) (store.Run, error) {
	return exchange[store.Run](ctx, r, RunRoute+"StartRun", []any{run, won})
}

// GiveBack is one of store.RunOperations.
func (r *Remote) GiveBack(ctx context.Context, run *store.Run) error {
	_, err := exchange[struct{}](ctx, r, RunRoute+"GiveBack", []any{store.Run{Agent: run.Agent, Claims: run.Claims}})
	return err
}

// RecordRun is one of store.RunOperations.
func (r *Remote) RecordRun(ctx context.Context, run *store.Run, entries ...store.HistoryEntry) error {
	_, err := exchange[struct{}](ctx, r, RunRoute+"RecordRun", []any{store.Run{Agent: run.Agent, Resume: run.Resume}, entries})
	return err
}

// EndRun is one of store.RunOperations.
func (r *Remote) EndRun(ctx context.Context, agent int64, cannotStart bool) error {
	_, err := exchange[struct{}](ctx, r, RunRoute+"EndRun", []any{agent, cannotStart})
	return err
}
