package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store"
	"relaybay/pkg/textfile"
)

func (a *app) applyCommand() *cobra.Command {
	var options store.Options
	var exitCode bool
	command := &cobra.Command{
		Use:   "apply [FILE]",
		Short: "Register a project from its relaybay.toml, or bring it up to date",
		Long: "Shows how the file differs from what is registered, then stores all of it or none.\n" +
			"Until a person applies a relaybay.toml, only what it adds as live counts, and only in its own checkout.",
		Example: "  relaybay apply relaybay.toml\n  relaybay apply --dry-run\n  relaybay apply --yes relaybay.toml",
		Args: func(command *cobra.Command, args []string) error {
			if exitCode && !options.DryRun {
				return errors.New("--exit-code goes with --dry-run")
			}
			return takes(0, 1)(command, args)
		},
		RunE: a.run(func(ctx context.Context, s *node.Session, args []string) error {
			nearest, _ := nearestProjectFile()
			project, err := a.readProject(ctx, s, append(args, nearest)[0], &options)
			if err != nil {
				return err
			}
			if s, err = a.followProject(ctx, s, project.Slug); err != nil {
				return err
			}
			if exitCode {
				return a.failOnDifference(ctx, s, project, options)
			}
			return a.apply(ctx, s, project, options)
		}),
	}
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "show the difference and store nothing")
	command.Flags().BoolVar(&exitCode, "exit-code", false, "with --dry-run, end with status 1 if there is a difference")
	command.Flags().BoolVar(&options.Move, "move", false, "tie the project to this file's repository instead of the registered one")
	return a.withYes(command)
}

// readProject reads a project's file, and ties the project to the repository or folder that holds the file.
// It sets options.Move where the project's folder has been renamed.
func (a *app) readProject(ctx context.Context, s *node.Session, path string, options *store.Options) (*policy.Project, error) {
	global, err := s.Policy(ctx)
	if err != nil {
		return nil, err
	}
	a.warnOfPolicy(global.Problem)
	text, err := textfile.Read(path, config.MaxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s; `relaybay init` writes one", path)
	}
	if errors.Is(err, textfile.ErrNotRegular) {
		return nil, fmt.Errorf("%w; give the path of a %s", err, config.FileName)
	}
	if err != nil {
		return nil, err
	}
	project, err := config.ParseProject(path, text, global.Policy)
	if err != nil {
		return nil, err
	}
	project.FileDigest = snapshot.Digest(text, project)
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	if options.Move {
		project.Root, project.Origin = snapshot.Place(dir)
		project.Folder = snapshot.FolderOf(dir)
		return project, nil
	}
	options.Move, err = s.Place(ctx, project, dir, workingFolder())
	return project, err
}

// tryApply adds to the store's refusal of a slug in use what this command can do about it.
func tryApply(ctx context.Context, s *node.Session, project *policy.Project, options store.Options) (config.Difference, error) {
	difference, err := s.Apply(ctx, project, options)
	if _, taken := errors.AsType[*store.TakeoverError](err); taken {
		err = fmt.Errorf("%w\ngive this project another slug; or, if it has moved here, repeat with --move", err)
	}
	return difference, err
}

func (a *app) failOnDifference(ctx context.Context, s *node.Session, project *policy.Project, dryRun store.Options) error {
	difference, err := tryApply(ctx, s, project, dryRun)
	if err != nil {
		return err
	}
	a.printDifference(difference)
	if len(difference.Changes) > 0 {
		return errReported
	}
	return nil
}

func (a *app) apply(ctx context.Context, s *node.Session, project *policy.Project, options store.Options) error {
	attempt := func(given store.Options) (config.Difference, error) {
		given.Move = options.Move
		return tryApply(ctx, s, project, given)
	}
	// The file may have come from anyone, so a person at a terminal sees every change before it is made.
	if options.DryRun || a.interactive() && !a.yes {
		difference, err := attempt(store.Options{DryRun: true})
		if err != nil {
			return err
		}
		a.printDifference(difference)
		if options.DryRun {
			return nil
		}
		if len(difference.Changes) == 0 {
			_, err := attempt(store.Options{}) // the store still notes the file, so that the hook need not parse it
			return err
		}
		if err := a.confirm("Apply this?"); err != nil {
			return err
		}
		if _, err := attempt(store.Options{Confirm: store.ConfirmOnly(difference.Loosens)}); err != nil {
			return err
		}
	} else if changed, err := a.change(attempt); !changed {
		return err
	}
	a.printf("Applied %v: %s.\n", bold.on(project.Slug), count(len(project.Environments), "environment"))
	if project.Root == "" {
		return nil
	}
	first, err := s.Locate(ctx, filepath.Join(project.Root, project.Folder))
	if cmp.Or(first, project.Slug) != project.Slug {
		a.warnf("this folder stays with %[1]s, which was registered first, so %[2]s's stages and paths do not hold here; "+
			"if %[2]s replaces it, run `relaybay project rm %[1]s`", first, project.Slug)
	}
	return err
}

func (a *app) exportCommand() *cobra.Command {
	return a.withJSON(a.inProject(&cobra.Command{
		Use:     "export",
		Short:   "Print a project as relaybay.toml",
		Example: "  relaybay export > relaybay.toml",
		Args:    takes(0, 0),
		RunE: a.runIn(func(_ context.Context, _ *node.Session, project *store.Project, _ []string) error {
			if a.json {
				return a.printJSON(project.Map())
			}
			return a.printEncoded(config.FormatProject(project.Map()))
		}),
	}))
}
