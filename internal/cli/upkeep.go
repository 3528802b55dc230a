package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"relaybay/internal/node"
	"relaybay/internal/node/teamsync"
	"relaybay/pkg/home"
)

// A tool call waits while the hook runs `relaybay sync`, so a locked database must not hold it for long.
const (
	syncPatience = 800 * time.Millisecond
	syncExtras   = 400 * time.Millisecond
)

func (a *app) syncCommand() *cobra.Command {
	var snapshotOnly, spoolOnly, follow, notices bool
	var idle time.Duration
	command := &cobra.Command{
		Use: "sync", Short: "Send this machine's events to its team and fetch the team's maps, now",
		Long:   "A joined machine does this by itself. On any machine, it also brings the snapshot and the journal up to date.",
		Hidden: true, Args: takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			switch ctx := command.Context(); {
			case snapshotOnly:
				return a.repairSnapshot(ctx)
			case follow:
				return a.keepSyncing(ctx, idle)
			case notices:
				return a.postNotices(ctx)
			case spoolOnly:
				here, err := a.openHome(ctx)
				if err != nil {
					return err
				}
				return here.Sync(ctx)
			default:
				return a.syncNow(ctx)
			}
		},
	}
	flags := command.Flags()
	flags.BoolVar(&snapshotOnly, "snapshot", false, "only rebuild the snapshot, as the hook does")
	flags.BoolVar(&spoolOnly, "spool", false, "only take in the spool")
	flags.BoolVar(&follow, "follow", false, "be the sync process")
	flags.DurationVar(&idle, "idle", teamsync.UsualIdle, "how long the sync process outlives the hook's last call")
	flags.BoolVar(&notices, "notify", false, "only post what waits for a webhook")
	flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true }) // relaybay's own programs pass them
	return command
}

func (a *app) repairSnapshot(ctx context.Context) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	if a.node, err = node.OpenWithin(ctx, dir, syncPatience); err != nil {
		return err
	}
	if err := a.node.Repair(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, syncExtras)
	defer cancel()
	_ = a.node.Sync(ctx) // the verdict does not depend on it, and the next write does it otherwise
	return nil
}
