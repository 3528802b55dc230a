package projects

import (
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// replace is the one path by which a project's map changes. Before is nil for a new project.
func (t *tx) replace(before *Project, after *policy.Project, options txn.Options) (config.Difference, error) {
	difference, err := t.compare(before, after)
	if err != nil || len(difference.Changes) == 0 {
		return difference, err
	}
	if err := t.requireFor(before, difference); err != nil {
		return config.Difference{}, err
	}
	if options.DryRun {
		return difference, nil
	}
	if err := options.Confirm.Check(difference); err != nil {
		return difference, err
	}
	event := journal.ChangeEvent(journal.MapChanged, after.Slug, t.Who.Name, difference)
	if before == nil {
		event.Environment, event.Changes = "", nil
		event.Summary = "registered the project, with the environments " + strings.Join(config.EnvironmentNames(after), ", ")
	}
	if err := t.save(before, after, t.Who.Name); err != nil {
		return difference, err
	}
	return difference, journal.Record(t.Tx, event)
}

// compare checks a project's next version, and gives its difference from the stored one.
func (t *tx) compare(before *Project, after *policy.Project) (config.Difference, error) {
	global, err := t.Global()
	if err != nil {
		return config.Difference{}, err
	}
	var old *policy.Project
	if before != nil {
		old = before.plain()
	}
	if err := config.CheckEdit(old, after, global.Policy); err != nil {
		return config.Difference{}, err
	}
	var rest sqldb.Where
	rest.Add("p.slug <> ?", after.Slug)
	others, err := t.maps(rest)
	return config.CompareProjects(old, after, global.Policy, others), err
}

// requireFor asks for the permissions that a difference needs.
func (t *tx) requireFor(before *Project, difference config.Difference) error {
	if before == nil {
		return t.Require(access.WorkspaceCreate, "")
	}
	for _, change := range difference.Changes {
		permission := access.EnvironmentEdit
		if strings.HasPrefix(change.Field, "policy.") {
			permission = access.PolicyEdit
		} else if strings.HasPrefix(change.Field, "level") || change.Field == "kind" && change.Before != "" && change.After != "" {
			permission = access.LevelEdit
		}
		if err := t.Require(permission, before.Slug); err != nil {
			return err
		}
	}
	if len(difference.Loosens) > 0 {
		return t.Require(access.LevelEdit, before.Slug)
	}
	return nil
}
