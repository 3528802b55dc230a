package pages

import (
	"cmp"

	"relaybay/internal/web/view"
	"relaybay/internal/web/visit"
	"relaybay/pkg/access"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

const (
	projectsPerPage = 20
	recentOnHome    = 6
)

type homeData struct {
	Projects []*store.Project
	// More is the slug after which the next page of projects starts.
	More          string
	Paged         bool
	Mode          policy.Setting[policy.Mode]
	PolicyProblem string
	Status        *guardStatus
	Proposals     []*store.Proposal
	Actions       []store.Event
	Chart         view.Chart
}

func home(v *visit.Visit) error {
	ctx, after := v.Context(), v.Form.Get("after")
	projects, projectsErr := v.Store.Projects(ctx, after, projectsPerPage+1)
	global, policyErr := v.Store.Policy(ctx)
	proposals, proposalsErr := v.Store.Proposals(ctx, store.ProposalFilter{Limit: recentOnHome})
	actions, journalErr := v.Store.Journal(ctx, store.Filter{Type: store.LiveAction, Limit: recentOnHome})
	days, daysErr := v.Store.Days(ctx, "", chartDays)
	if err := cmp.Or(projectsErr, policyErr, proposalsErr, journalErr, daysErr); err != nil {
		return err
	}
	data := homeData{
		Projects: projects, Paged: after != "", Mode: policy.Layers{Global: global.Policy}.Mode(), PolicyProblem: global.Problem,
		Proposals: proposals, Actions: actions.Events, Chart: view.NewChart(days),
	}
	if len(projects) > projectsPerPage {
		data.Projects, data.More = projects[:projectsPerPage], projects[projectsPerPage-1].Slug
	}
	data.Status = statusOf(v, data.Projects, homePatience, func(slug string) bool { return v.May(access.WorkspaceRead, slug) })
	return v.Show("home", "Projects", data)
}
