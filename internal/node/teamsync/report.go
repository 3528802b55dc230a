package teamsync

import (
	"context"
	"os"
	"reflect"
	"slices"
	"time"

	"relaybay/internal/client"
	"relaybay/internal/client/adapters"
	"relaybay/internal/client/settings"
	"relaybay/internal/doctor"
	"relaybay/internal/node"
	"relaybay/pkg/home"
	"relaybay/pkg/store"
)

const (
	// reportEvery is how often the server hears from a machine that has nothing new to say.
	reportEvery = time.Minute
	// examineEvery is how often a checkout is examined when nothing is known to have changed, since that reads many files.
	examineEvery = 5 * time.Minute
)

// reporter tells the server how this machine stands: every minute, and soon after anything that may have changed that.
type reporter struct {
	node *node.Node
	team *node.Team
	feed func() outline

	// seen is what the status was last worked out from, at examinedAt.
	seen               basis
	latest             store.MachineReport
	examinedAt, sentAt time.Time
}

// basis holds what is cheap to look at and changes with the status.
type basis struct {
	maps            string
	policy, install time.Time
	checkouts       []string
}

func (r *reporter) report(ctx context.Context) error {
	changedAt := func(path string) (at time.Time) {
		if info, err := os.Stat(path); err == nil {
			at = info.ModTime()
		}
		return at
	}
	dir, feed := r.node.Home(), r.feed()
	now := basis{feed.mapsTag, changedAt(dir.Policy()), changedAt(dir.Path(settings.ReceiptsFile)), r.team.Checkouts()}
	if time.Since(r.examinedAt) > examineEvery || !reflect.DeepEqual(now, r.seen) {
		report := node.Report()
		report.Clients, report.Status = hookedClients(dir), examine(ctx, dir, feed.slugs, now.checkouts)
		if !reflect.DeepEqual(report, r.latest) {
			r.latest, r.sentAt = report, time.Time{}
		}
		r.seen, r.examinedAt = now, time.Now()
	}
	if time.Since(r.sentAt) < reportEvery {
		return nil
	}
	report := r.latest
	report.LastCall = r.node.LastHookCall()
	if err := r.team.Client.Report(ctx, report); err != nil {
		return err
	}
	r.sentAt = time.Now()
	return nil
}

// examine gives doctor's status in the checkouts where agents have worked, or of the machine if there are none yet.
// It speaks only of the team's projects.
func examine(ctx context.Context, dir home.Dir, slugs, checkouts []string) *store.MachineStatus {
	if len(checkouts) == 0 {
		checkouts = []string{""}
	}
	var reports []*doctor.Report
	for _, checkout := range checkouts {
		reports = append(reports, doctor.Examine(ctx, doctor.Subject{
			Home: dir, Dir: checkout, MaySee: func(slug string) bool { return slices.Contains(slugs, slug) },
		}))
	}
	status := &store.MachineStatus{HookOn: true, LiveCovered: true, Headline: reports[0].Headline()}
	for _, report := range reports {
		status.HookOn, status.LiveCovered = status.HookOn && report.HookOn, status.LiveCovered && report.LiveCovered
		if !report.InForce {
			status.Headline = report.Headline()
		}
		for _, check := range report.Checks {
			if check.Status == doctor.Failed && !slices.Contains(status.Faults, check.Detail) {
				status.Faults = append(status.Faults, check.Detail)
			}
		}
	}
	return status
}

// hookedClients names the coding agents that have the hook in their settings, or have called it.
func hookedClients(dir home.Dir) (names []string) {
	machine, err := client.ThisMachine("")
	if err != nil {
		return nil
	}
	machine.Project = machine.Home
	for _, adapter := range adapters.Present(machine) {
		if adapter.Inspect(machine).Hook != nil || !dir.LastCall(adapter.Name()).IsZero() {
			names = append(names, adapter.Name())
		}
	}
	return names
}
