package pages

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"relaybay/internal/doctor"
	"relaybay/internal/web/status"
	"relaybay/internal/web/visit"
	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/store"
)

// How long a page waits for checkouts that are being examined. It shows them at a later refresh.
// A project's own page follows every change to its map, and must not hold that up.
const (
	homePatience   = 1500 * time.Millisecond
	standsPatience = 100 * time.Millisecond
)

var checkouts status.Board

// guardStatus is what `relaybay doctor` would say on this machine, and in the checkout of each of some projects.
type guardStatus struct {
	// Worst is the report that heads the rest. It is nil while all is well so far, and some are still to come.
	Worst  *doctor.Report
	Faults []fault
	// Projects lacks those that are still being examined.
	Projects map[string]*doctor.Report
	LastCall time.Time
}

type fault struct {
	doctor.Check
	// Project is empty for one that is not a single project's.
	Project string
}

// rank puts failures before warnings, and of each those that touch every project first.
func (f fault) rank() (rank int) {
	if f.Status != doctor.Failed {
		rank = 2
	}
	if f.Project != "" {
		rank++
	}
	return rank
}

// checkoutOf gives the folder of a project's relaybay.toml, or "".
func checkoutOf(p *store.Project) string {
	if p.Root == "" {
		return ""
	}
	return filepath.Join(p.Root, p.Folder)
}

// statusOf gives nil on a team server, whose Machines page has each machine's status.
func statusOf(v *visit.Visit, projects []*store.Project, patience time.Duration, maySee func(slug string) bool) *guardStatus {
	if v.Store.Node == nil {
		return nil
	}
	home := v.Store.Node.Home()
	machine := doctor.Examine(v.Context(), doctor.Subject{Home: home, MaySee: maySee})
	s := &guardStatus{Projects: map[string]*doctor.Report{}, LastCall: machine.LastCall}
	waiting, cancel := context.WithTimeout(v.Context(), patience)
	defer cancel()
	for _, p := range projects {
		subject := doctor.Subject{Home: home, Dir: checkoutOf(p), MaySee: func(slug string) bool { return slug == p.Slug }}
		if subject.Dir == "" || !v.Store.Node.HasFolder(subject.Dir) {
			s.Projects[p.Slug] = machine
		} else if report := checkouts.Report(waiting, subject, basisOf(p, machine)); report != nil {
			s.Projects[p.Slug] = report
		}
	}
	// A hook that is installed only in projects is off for the machine as a whole, which is no fault.
	if machine.HookOn || len(projects) == 0 {
		s.add(v, "", machine)
	}
	for _, p := range projects {
		if report := s.Projects[p.Slug]; report != nil {
			s.add(v, p.Slug, report)
		}
	}
	slices.SortStableFunc(s.Faults, func(a, b fault) int { return cmp.Compare(a.rank(), b.rank()) })
	if len(s.Projects) < len(projects) && s.Worst != nil && s.Worst.InForce {
		s.Worst = nil
	}
	return s
}

// basisOf changes with whatever is quick to see and would change a project's report.
func basisOf(p *store.Project, machine *doctor.Report) string {
	basis := fmt.Append(nil, p.Version, machine.HookOn, config.FormatPolicy(p.Layers.Global))
	for _, env := range p.Environments {
		basis = fmt.Append(basis, env.Unlocks)
	}
	return string(basis)
}

func (s *guardStatus) add(v *visit.Visit, slug string, report *doctor.Report) {
	if s.Worst == nil || s.Worst.InForce && !report.InForce || s.Worst.HookOn && !report.HookOn {
		s.Worst = report
	}
	// The faults name this machine's files and targets, so they are for those who could mend them.
	if !v.May(access.EnvironmentEdit, slug) {
		return
	}
	for _, check := range report.Faults() {
		if i := slices.IndexFunc(s.Faults, func(f fault) bool { return f.Detail == check.Detail }); i >= 0 {
			s.Faults[i].Project = ""
		} else {
			s.Faults = append(s.Faults, fault{check, slug})
		}
	}
}
