package pages

import (
	"slices"

	"relaybay/internal/runner"
	"relaybay/internal/web/form"
	"relaybay/internal/web/view"
	"relaybay/internal/web/visit"
	"relaybay/pkg/store"
)

const (
	historyShown = 100
	belowShown   = 200
)

type agentData struct {
	*store.Agent
	// Below lists the agents under it.
	Below []*store.Agent
	// History is newest first, so that what arrives shows beside the follow-up box.
	History                []store.HistoryEntry
	MoreHistory, Starts    bool
	TaskRows               []taskRow
	FollowUp, NewTask      *form.Form
	SteeringRow, AccessRow *form.Form
}

// agent shows an agent and takes all of its forms, since a slug may hold slashes. The field "do" says which was posted.
func agent(v *visit.Visit) error {
	ctx := v.Context()
	a, err := v.Store.Agent(ctx, v.PathValue("slug"))
	if err != nil {
		return err
	}
	data := agentData{
		Agent:    a,
		Starts:   a.Workspace != "" && a.Kind != store.Subagent && mayStartAgents(v, a.Workspace),
		TaskRows: taskRows(a.Tasks),
		FollowUp: form.New(form.Paragraph("text", "Follow-up", "").Like("Tell it what to do next").Needed()),
		NewTask:  form.New(&form.Field{Name: "title", Label: "New task", Placeholder: "Add a task", Prose: true, Required: true}),
	}
	tree, err := v.Store.Agents(ctx, store.AgentFilter{Under: a.Slug, Limit: belowShown})
	if err != nil {
		return err
	}
	data.Below = slices.DeleteFunc(tree, func(other *store.Agent) bool { return other.Slug == a.Slug })
	if data.SteeringRow, data.AccessRow, err = permissionsPanel(v, a); err != nil {
		return err
	}
	if v.Posted() {
		if answered, err := data.act(v); answered || err != nil {
			return err
		}
	}
	limit := historyShown
	if v.Form.Has("all") {
		limit = store.MaxHistory
	}
	if data.History, err = v.Store.History(ctx, a.Slug, limit); err != nil {
		return err
	}
	slices.Reverse(data.History)
	data.MoreHistory = len(data.History) == historyShown && limit == historyShown
	return v.Show("agent", a.Slug, data)
}

// act does what was posted. It leaves the visit unanswered when a form has been refused and marked.
func (d *agentData) act(v *visit.Visit) (answered bool, err error) {
	ctx, s, here := v.Context(), v.Store, view.AgentPath(d.Slug)
	submit := func(f *form.Form, notice string, save func() (*store.Agent, error)) (bool, error) {
		return v.Submit(f, d.Workspace, func() error {
			_, err := save()
			return v.DoneUnless(err, notice, here)
		}), nil
	}
	switch v.PostFormValue("do") {
	case "send":
		return submit(d.FollowUp, "Sent. It reaches the agent "+d.NextDelivery()+".", func() (*store.Agent, error) {
			return runner.Send(ctx, s, d.Slug, d.FollowUp.Get("text"))
		})
	case "steering":
		return submit(d.SteeringRow, "Saved the steering policy.", func() (*store.Agent, error) {
			return s.SetAgent(ctx, d.Slug, store.AgentSettings{SteeringPolicy: d.SteeringRow.Get("steering")})
		})
	case "access":
		return v.Submit(d.AccessRow, d.Workspace, func() error {
			setting := chosenAccess(d.AccessRow)
			_, err := s.SetAgent(ctx, d.Slug, store.AgentSettings{AccessSetting: setting})
			return v.DoneUnless(err, "Saved Access: "+setting.Audience()+". It holds for the whole tree.", here)
		}), nil
	case "add-task":
		return submit(d.NewTask, "Added the task.", func() (*store.Agent, error) { return addTask(v, d.Slug, d.NewTask.Get("title")) })
	case "tick-task", "rename-task", "remove-task":
		return true, changeTask(v, d.Slug)
	case "sleep":
		_, err = s.Sleep(ctx, d.Slug)
		return true, v.DoneUnless(err, d.Slug+" is asleep. Its calls are refused until it is woken.", here)
	case "wake":
		_, err = runner.Wake(ctx, s, d.Slug)
		return true, v.DoneUnless(err, "Woke "+d.Slug+".", here)
	case "stop":
		return true, d.stop(v)
	case "purge":
		return true, d.purge(v)
	}
	return true, visit.ErrNoPage
}

func (d *agentData) stop(v *visit.Visit) error {
	waiting, dropped := d.FollowUps, ""
	for _, below := range d.Below {
		waiting += below.FollowUps
	}
	if waiting > 0 {
		dropped = " " + view.Count(waiting, "follow-up that has not reached it is", "follow-ups that have not reached it are") + " dropped."
	}
	if err := v.Confirm(visit.Question{
		Title: "Stop " + d.Slug + "?", Button: "Stop",
		Text: "It and every agent below it end at their next tool call. Processes that relaybay started are ended now, " +
			"and requests for approval are withdrawn." + dropped,
	}); err != nil && d.May.Stop { // anyone else is refused unasked
		return err
	}
	_, err := runner.Stop(v.Context(), v.Store, d.Slug)
	return v.DoneUnless(err, "Stopped "+d.Slug+"."+dropped, view.AgentPath(d.Slug))
}

func (d *agentData) purge(v *visit.Visit) error {
	if err := v.Confirm(visit.Question{
		Title: "Purge " + d.Slug + "?", Button: "Purge",
		Text: "It, the agents below it and their history are deleted for good. Their live actions stay in the journal.",
	}); err != nil && d.May.Purge {
		return err
	}
	_, err := v.Store.Purge(v.Context(), d.Slug)
	return v.DoneUnless(err, "Purged "+d.Slug+".", "/agents")
}
