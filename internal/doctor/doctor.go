// Package doctor works out relaybay's one status: is the hook on, and is live covered? `relaybay doctor`,
// a session's first message and the dashboard all show its Report. It reads the snapshot, as the hook does, and not the store.
package doctor

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"relaybay/internal/client"
	"relaybay/internal/node"
	"relaybay/pkg/home"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/spool"
	"relaybay/pkg/toolconfig"
)

// Subject is what is examined.
type Subject struct {
	Home home.Dir
	// Dir is a folder in the checkout at hand. Without one, every project's map is examined, and no checkout.
	Dir string
	// Probe has the installed hook and server run, on calls that are never executed. Without it, only files are read.
	Probe bool
	// Caller names the client whose hook is asking. That hook is evidently on, and other clients are not its concern.
	Caller string
	// Hurried lets a slow discovery give way to the one that was last made here. Report.Outdated says when that is due again.
	Hurried bool
	// MaySee says which projects the report may speak of. Nil stands for all.
	MaySee func(slug string) bool
	// StoreFault is why the store could not be opened, for a caller that has tried.
	StoreFault error
}

type exam struct {
	Subject
	Report
	snap    *snapshot.Snapshot
	machine client.Machine
	// topic is that of the checks being made.
	topic topic
}

// Examine runs every check. It changes no map, policy or setting, and journals nothing. What keeps a check from running is a failure itself.
func Examine(ctx context.Context, subject Subject) *Report {
	if absolute, err := filepath.Abs(subject.Dir); err == nil && subject.Dir != "" {
		subject.Dir = absolute
	}
	report, damaged := examineOnce(ctx, subject)
	if damaged { // damage deep in the file is not seen on opening it, so the rebuild has to be forced
		_ = snapshot.Drop(subject.Home) // if it stays, the next try reports it
		report, _ = examineOnce(ctx, subject)
	}
	return report
}

func examineOnce(ctx context.Context, subject Subject) (report *Report, damaged bool) {
	e := &exam{Subject: subject, Report: Report{At: time.Now(), Folder: subject.Dir, Checks: []Check{}, Unmapped: []Target{}}}
	if repo := toolconfig.FindRepository(toolconfig.Disk, e.Dir); e.Dir != "" && repo != nil {
		e.Folder = filepath.FromSlash(repo.Root)
	}
	e.checkStore()
	e.checkTeam()
	e.topic = hookOn
	err := e.open(ctx)
	if err == nil {
		defer e.snap.Close()
		e.topic = liveCovered
		e.checkMaps()
		e.checkFiles()
		e.checkTargets(ctx)
		e.checkWebhook()
		e.topic = hookOn
		e.checkClients(ctx)
		err, damaged = e.snap.Err(), e.snap.Err() != nil
	}
	if err != nil {
		e.add("snapshot", Failed, "mend what is named there, or remove "+e.Home.Path("snapshot")+" to have it rebuilt from the store",
			"the hook cannot judge any call, and so asks about every one: %v", err)
	}
	e.LastCall = e.Home.LastCall("")
	e.conclude()
	return &e.Report, damaged
}

func (e *exam) open(ctx context.Context) (err error) {
	if e.machine, err = client.ThisMachine(e.Folder); err != nil {
		return err
	}
	if e.Folder == "" {
		e.machine.Project = e.machine.Home // whose settings are the user's own
	}
	e.snap, err = node.ReadSnapshot(ctx, e.Home)
	return err
}

// add gives the new check, for the caller to fill in further.
func (e *exam) add(name string, status Status, fix, format string, args ...any) *Check {
	e.Checks = append(e.Checks, Check{Name: name, Status: status, Detail: fmt.Sprintf(format, args...), Fix: fix, topic: e.topic})
	return &e.Checks[len(e.Checks)-1]
}

func (e *exam) maySee(slug string) bool { return slug != "" && (e.MaySee == nil || e.MaySee(slug)) }

func (e *exam) checkStore() {
	switch {
	case snapshot.StoreLost(e.Home):
		e.add("store", Failed, "run `relaybay restore FILE` with a backup, or `relaybay reset` to start afresh",
			"%s is gone or empty, so nothing is journalled and no map can change; the last snapshot still guards", e.Home.Database())
	case e.StoreFault != nil:
		e.add("store", Failed, "do as the message says, or run `relaybay restore FILE` with a backup", "%v", e.StoreFault)
	}
	if spool.HasGap(e.Home) {
		gap := e.add("journal", Warning, "free some space on the disk that holds "+string(e.Home),
			"some events could not be written, so the journal has a gap")
		gap.notice = gap.Detail
	}
}
