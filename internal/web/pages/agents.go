package pages

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"

	"relaybay/internal/web/visit"
	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

const agentsPerPage = 50

type agentsData struct {
	// Project is nil, and Slug empty, for the agents of every project.
	Project *store.Project
	Slug    string
	Agents  []*store.Agent
	Total   int
	// All is set when ended and stopped agents are listed too.
	All bool
	// Starts is set when the visitor may start an agent here.
	Starts       bool
	Newer, Older string
}

func agents(v *visit.Visit) error {
	project, err := projectOf(v)
	if err != nil {
		return err
	}
	data, query := agentsData{Project: project, All: v.Form.Has("all")}, url.Values{}
	if project != nil {
		data.Slug = project.Slug
	}
	data.Starts = mayStartAgents(v, data.Slug)
	if data.All {
		query.Set("all", "1")
	}
	filter := store.AgentFilter{Workspace: data.Slug, Active: !data.All, Offset: max(0, int(v.Field("from"))), Limit: agentsPerPage}
	var listErr error
	data.Agents, listErr = v.Store.Agents(v.Context(), filter)
	data.Total, err = v.Store.CountAgents(v.Context(), filter)
	if filter.Offset > 0 {
		data.Newer = with(v.URL.EscapedPath(), query, "from", strconv.Itoa(max(0, filter.Offset-agentsPerPage)))
	}
	if next := filter.Offset + agentsPerPage; next < data.Total {
		data.Older = with(v.URL.EscapedPath(), query, "from", strconv.Itoa(next))
	}
	if err := cmp.Or(listErr, err); err != nil {
		return err
	}
	return v.Show("agents", titled("Agents", project), data)
}

// mayStartAgents reports whether the visitor can start one in a project or, for "", in any. A team server starts none.
func mayStartAgents(v *visit.Visit, slug string) bool {
	if v.Store.Node == nil {
		return false
	}
	if may := v.May(access.AgentCreate, slug); may || slug != "" {
		return may
	}
	projects, _ := v.Store.Projects(v.Context(), "", 0) // without them, the button is only left out
	return slices.ContainsFunc(projects, func(p *store.Project) bool { return v.May(access.AgentCreate, p.Slug) })
}
