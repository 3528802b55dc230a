package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/internal/client"
	"relaybay/internal/client/adapters"
	"relaybay/internal/discover"
	"relaybay/internal/doctor"
	"relaybay/internal/node"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store"
)

const fileHeader = "# This project's environments, for relaybay. It holds no secret, so commit it.\n" +
	"# What an edit adds as live is guarded here at once. The rest waits until a person runs `relaybay apply`.\n\n"

func (a *app) initCommand() *cobra.Command {
	var options installOptions
	return a.withYes(options.addTo(&cobra.Command{
		Use:   "init",
		Short: "Find this project's environments and switch the guard on",
		Long: "Applies the project's relaybay.toml. Where there is none, it guesses the environments from the project's files\n" +
			"and your own tool settings, lets you correct the guess, and writes the file. It copies no secret.\n" +
			"It then installs the hook and the MCP server, and lists the project's own commands that reach live.",
		Example: "  relaybay init\n  relaybay init --dry-run\n  relaybay init --yes",
		Args:    takes(0, 0),
		RunE: a.run(func(ctx context.Context, s *node.Session, _ []string) error {
			// What would stop the install is found before anything is asked or written.
			if _, err := options.plan(); err != nil {
				return err
			}
			if err := a.register(ctx, s, options.dryRun); err != nil {
				return err
			}
			if err := a.install(options); err != nil || options.dryRun {
				return err
			}
			if err := a.prove(ctx, s); err != nil {
				return err
			}
			return a.offerAudit(ctx)
		}),
	}))
}

// register applies the nearest relaybay.toml in the checkout, or makes one.
func (a *app) register(ctx context.Context, s *node.Session, dryRun bool) error {
	if path, found := projectFileToApply(ctx, s); found {
		options := store.Options{DryRun: dryRun}
		project, err := a.readProject(ctx, s, path, &options)
		if err != nil {
			return err
		}
		a.printf("Using %s\n", path)
		return a.apply(ctx, s, project, options)
	}
	root := checkout()
	project, err := a.newMap(ctx, s, root, dryRun)
	if err != nil {
		return err
	}
	path := filepath.Join(root, config.FileName)
	if dryRun {
		a.printf("Would write and apply %s\n", path)
		return nil
	}
	text := fileHeader + config.FormatProject(project)
	project.FileDigest = snapshot.Digest(text, project)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		return err
	}
	a.printf("Wrote %s\n", path)
	// The person has just seen every entry, so the difference is shown only if it loosens another project's live.
	if _, err := s.Apply(ctx, project, store.Options{}); err != nil {
		return a.apply(ctx, s, project, store.Options{})
	}
	return nil
}

// projectFileToApply finds the nearest relaybay.toml, or else the folder's project's where that lies elsewhere in the checkout.
func projectFileToApply(ctx context.Context, s *node.Session) (path string, found bool) {
	if path, found := nearestProjectFile(); found {
		return path, true
	}
	slug, _ := s.Locate(ctx, workingFolder()) // newMap meets the same error, and reports it
	project, err := s.Project(ctx, slug)
	if err != nil || project.Folder == "" {
		return "", false
	}
	path = filepath.Join(checkout(), project.Folder, config.FileName)
	_, err = os.Stat(path)
	return path, err == nil
}

// newMap gives the map for a project that has no file: the registered one, which beats any guess, or else a guess.
func (a *app) newMap(ctx context.Context, s *node.Session, root string, dryRun bool) (*policy.Project, error) {
	slug, err := s.Locate(ctx, root)
	if err != nil {
		return nil, err
	}
	if slug != "" {
		registered, err := s.Project(ctx, slug)
		if err != nil {
			return nil, err
		}
		// A folder or repository that only lies inside the project's is another project.
		kept := registered.Map()
		kept.Root, kept.Origin = snapshot.Place(root)
		if _, err := s.Place(ctx, kept, root, root); err != nil {
			return nil, err
		}
		if kept.Root == registered.Root || kept.Origin == registered.Origin && kept.Origin != "" {
			a.printf("%v is already registered, so its map is kept.\n", bold.on(slug))
			kept.Folder = registered.Folder
			return kept, nil
		}
	}
	global, err := s.Policy(ctx)
	if err != nil {
		return nil, err
	}
	guess, err := discoverAt(root, global.Policy)
	if err != nil {
		return nil, err
	}
	isFree := func(slug string) bool {
		_, err := s.Project(ctx, strings.ToLower(slug))
		return err != nil
	}
	for n, base := 2, guess.Slug; !isFree(guess.Slug); n++ {
		guess.Slug = fmt.Sprintf("%s-%d", base, n)
	}
	a.printGuess(guess)
	switch {
	case dryRun:
	case a.interactive() && !a.yes:
		err = (&initForm{a, guess, global.Policy, isFree}).run()
	default:
		err = a.confirm("Accept this?")
	}
	if err != nil {
		return nil, err
	}
	project := guess.Project()
	project.Root, project.Origin = snapshot.Place(root)
	return project, config.CheckProject(project, global.Policy)
}

func discoverAt(root string, global policy.Policy) (*discover.Map, error) {
	if err := refuseUnlessProject(root); err != nil {
		return nil, err
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	machine, err := client.ThisMachine(root)
	if err != nil {
		return nil, err
	}
	servers := adapters.Servers(machine)
	return discover.Discover(discover.Input{Root: root, Home: user, Getenv: os.Getenv, Servers: servers, Global: global}), nil
}

// prove tries the installed hook, and ends with what it will stop.
func (a *app) prove(ctx context.Context, s *node.Session) error {
	report, err := a.examine(ctx)
	if err != nil {
		return err
	}
	if faults := report.Faults(); len(faults) > 0 {
		a.printf("\n")
		a.printChecks(faults)
	}
	a.printConclusion(report)
	// The set-up has worked even if a target is left for the person to decide on, or an unlock is running.
	if slices.ContainsFunc(report.Checks, func(c doctor.Check) bool { return c.Status == doctor.Failed && !c.AwaitsDecision() }) {
		return errReported
	}
	judged, err := a.judgeOwnCommands(ctx, s, checkout())
	if err != nil {
		return err
	}
	if live := reachingLive(judged); len(live) > 0 {
		a.printLiveCommands(live)
		return nil
	}
	a.printf("None of this project's own scripts, tasks and targets reaches live.\n")
	// A sample that knows only a stage's name has to borrow a tool that the project may never use.
	if sample := report.Sample; sample != nil && !strings.Contains(sample.Command, "--stage") {
		a.printf("The installed hook was just shown this call, which was not run:\n")
		a.printAnswer(sample.Command, sample.Verdict, sample.Reason)
	}
	return nil
}

// maxCommandsShown keeps the end of init on one screen.
const maxCommandsShown = 12

func (a *app) printLiveCommands(live []ownCommand) {
	a.printf("These commands of the project reach live. None was run.\n\n")
	a.printOwnCommands(live[:min(len(live), maxCommandsShown)])
	if more := len(live) - maxCommandsShown; more > 0 {
		a.printf("and %d more, which `relaybay check --all` lists\n", more)
	}
	if first := live[0]; first.Verdict != policy.Pass {
		a.printAnswer(first.Command, first.Verdict, first.Reason.String())
	}
}

func (a *app) printAnswer(command string, verdict policy.Verdict, reason string) {
	reason = strings.ReplaceAll(strings.TrimPrefix(reason, "relaybay: "), "\n", " ")
	a.printf("\n  %v\n  %v: %s\n", bold.on(command), verdictStyle(verdict.String()), reason)
}
