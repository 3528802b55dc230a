package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/pkg/home"
)

// A tool call waits while the hook runs `relaybay sync`, so a locked database must not hold it for long.
const (
	syncPatience = 800 * time.Millisecond
	syncExtras   = 400 * time.Millisecond
)

func (a *app) syncCommand() *cobra.Command {
	var spoolOnly bool
	command := &cobra.Command{
		Use: "sync", Short: "Bring the snapshot and the journal up to date; the hook runs this", Hidden: true, Args: takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			dir, err := home.Find()
			if err != nil {
				return err
			}
			if spoolOnly {
				if a.node, err = node.Open(ctx, dir); err != nil {
					return err
				}
				return a.node.Sync(ctx)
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
		},
	}
	command.Flags().BoolVar(&spoolOnly, "spool", false, "only take in the spool")
	return command
}
