package pages

import (
	"cmp"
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
	MoreHistory            bool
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
		FollowUp: form.New(form.Paragraph("text", "Follow-up", "").Like("Tell it what to do next").Needed()),
		NewTask:  form.New(&form.Field{Name: "title", Label: "New task", Placeholder: "Add a task", Prose: true, Required: true}),
	}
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
	history, historyErr := v.Store.History(ctx, a.Slug, limit)
	tree, treeErr := v.Store.Agents(ctx, store.AgentFilter{Under: a.Slug, Limit: belowShown})
	if err := cmp.Or(historyErr, treeErr); err != nil {
		return err
	}
	slices.Reverse(history)
	data.History, data.MoreHistory = history, len(history) == historyShown && limit == historyShown
	data.Below = slices.DeleteFunc(tree, func(other *store.Agent) bool { return other.Slug == a.Slug })
	return v.Watch("agent", a.Slug, data)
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
		return submit(d.AccessRow, "Saved Access. It holds for the whole tree.", func() (*store.Agent, error) {
			return s.SetAgent(ctx, d.Slug, store.AgentSettings{AccessSetting: chosenAccess(d.AccessRow)})
		})
	case "add-task":
		return submit(d.NewTask, "", func() (*store.Agent, error) {
			return s.EditTasks(ctx, d.Slug, func(tasks []store.Task) ([]store.Task, error) {
				return append(tasks, store.Task{Title: d.NewTask.Get("title")}), nil
			})
		})
	case "finish-task":
		_, err = s.EditTasks(ctx, d.Slug, finish(v.PostFormValue("task")))
	case "sleep":
		_, err = s.Sleep(ctx, d.Slug)
	case "wake":
		_, err = runner.Wake(ctx, s, d.Slug)
	case "stop":
		if !v.Confirmed() {
			return true, v.Ask(visit.Question{Title: "Stop " + d.Slug + "?", Button: "Stop",
				Text: "It and every agent below it end at their next tool call. Processes that relaybay started are ended now."})
		}
		_, err = runner.Stop(ctx, s, d.Slug)
	case "purge":
		if !v.Confirmed() {
			return true, v.Ask(visit.Question{Title: "Purge " + d.Slug + "?", Button: "Purge",
				Text: "It, the agents below it and their history are deleted for good. Their live actions stay in the journal."})
		}
		_, err = s.Purge(ctx, d.Slug)
		here = "/agents"
	default:
		err = visit.ErrNoPage
	}
	if err != nil {
		return true, err
	}
	return true, v.Done("", here)
}

// finish goes by title, since the agent may have reordered its list since the page was shown.
func finish(title string) func([]store.Task) ([]store.Task, error) {
	return func(tasks []store.Task) ([]store.Task, error) {
		if i := slices.IndexFunc(tasks, func(t store.Task) bool { return t.Title == title && t.Status != store.TaskDone }); i >= 0 {
			tasks[i].Status = store.TaskDone
		}
		return tasks, nil
	}
}
