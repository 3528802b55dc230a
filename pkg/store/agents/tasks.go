package agents

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/store/txn"
)

// TaskStatus says how far a task is.
type TaskStatus string

// The statuses of a task. Journal rows name the first task that is in progress.
const (
	TaskPending    TaskStatus = "pending"
	TaskInProgress TaskStatus = "in_progress"
	TaskDone       TaskStatus = "done"
)

const maxTasks = 100

// Task is an item of an agent's task list.
type Task struct {
	Title  string     `json:"title"`
	Status TaskStatus `json:"status"`
}

// SaveTasks replaces an agent's task list. It gives ErrStale unless the list is still the old one.
func (s Session) SaveTasks(ctx context.Context, slug string, old, tasks []Task) (*Agent, error) {
	return s.changeAgent(ctx, access.AgentEdit, slug, func(t *tx, a *agentRow) error {
		switch before, err := t.describe(a); {
		case err != nil:
			return err
		case !slices.Equal(before.Tasks, old):
			return txn.Stale("the tasks of %s have changed since you loaded them", a.Slug)
		case len(tasks) > maxTasks:
			return txn.Refuse("tasks", "are more than %d; drop those that are done", maxTasks)
		}
		rows := make([][]any, len(tasks))
		for i, task := range tasks {
			title, status := strings.Join(strings.Fields(task.Title), " "), cmp.Or(task.Status, TaskPending)
			if status != TaskPending && status != TaskInProgress && status != TaskDone {
				return txn.Refuse("status", "must be %s, %s or %s", TaskPending, TaskInProgress, TaskDone)
			}
			if err := t.CheckText("title", title, txn.MaxTitle, a.Workspace); err != nil {
				return err
			}
			rows[i] = []any{a.ID, i, title, status}
		}
		if err := t.Exec("DELETE FROM tasks WHERE agent_id = ?", a.ID); err != nil {
			return err
		}
		return t.ExecRows("INSERT INTO tasks (agent_id, position, title, status) VALUES (?, ?, ?, ?)", rows)
	})
}

// taskInProgress gives the title of a subagent's own task, or else its session's. Every change takes in the spool first,
// so at intake it is the task that was in progress when the call was made.
func (t *tx) taskInProgress(session, agent *agentRow) (title string, err error) {
	err = t.Each(`SELECT title FROM tasks WHERE agent_id IN (?, ?) AND status = 'in_progress'
		ORDER BY agent_id DESC, position LIMIT 1`, []any{session.ID, agent.ID}, func(rows *sql.Rows) error { return rows.Scan(&title) })
	return title, err
}
