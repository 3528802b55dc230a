package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"relaybay/internal/node/membership"
	"relaybay/internal/node/teamsync"
	"relaybay/internal/notify"
	"relaybay/internal/web"
	"relaybay/pkg/home"
)

// keepSyncing is the body of a joined machine's sync process.
func (a *app) keepSyncing(ctx context.Context, idle time.Duration) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	here, err := a.openHome(ctx)
	if err != nil {
		return err
	}
	process := teamsync.Process{Node: here, Idle: idle, CaughtUp: func() { _ = os.Stdout.Close() }} // its starter waits for that
	return process.Run(ctx)
}

// syncNow does once what the sync process does, and reports what it cannot do.
func (a *app) syncNow(ctx context.Context) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	if joined, err := membership.Read(dir); joined == nil && err == nil {
		return a.repairSnapshot(ctx)
	}
	here, err := a.openHome(ctx)
	if err != nil {
		return err
	}
	team, err := here.Team()
	if team == nil {
		return err
	}
	if err = team.Fetch(ctx, false); err == nil {
		err = team.Flush(ctx)
	}
	team.NoteContact(err)
	return a.done(errors.Join(err, here.Repair(ctx)), "This machine has the team's latest maps, and %s has all its events.", team.Server)
}

// noticePatience is how long a process stays to retry a webhook. What is left goes with the next notice.
const noticePatience = time.Hour

// postNotices posts this home's notices, unless another process is doing so.
func (a *app) postNotices(ctx context.Context) error {
	here, err := a.openHome(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, noticePatience)
	defer cancel()
	sender := notify.Sender{Store: here.Store, Log: slog.New(slog.NewTextHandler(a.errOut, nil)), Dashboard: func() string {
		address, err := os.ReadFile(here.Home().Path(web.AddressFile))
		if err != nil {
			return "http://" + web.DefaultAddress
		}
		return "http://" + strings.TrimSpace(string(address))
	}}
	lock := here.NoticeLock()
	// A process that is just leaving may have missed the notice that this one was started for.
	waiting, stopWaiting := context.WithTimeout(ctx, 2*time.Second)
	defer stopWaiting()
	if taken, _ := lock.TryLockContext(waiting, 20*time.Millisecond); !taken {
		return nil
	}
	defer lock.Close()
	return sender.Drain(ctx)
}
