package pages

import (
	"cmp"
	"net/url"
	"strconv"

	"relaybay/internal/web/visit"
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
	All          bool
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
	return v.Watch("agents", titled("Agents", project), data)
}
