package store

import (
	"cmp"
	"context"
	"database/sql"
	"strings"

	"relaybay/pkg/access"
)

// TaskStatus says how far a task is.
type TaskStatus string

// The statuses of a task. Journal rows name the first task that is in progress.
const (
	TaskPending    TaskStatus = "pending"
	TaskInProgress TaskStatus = "in_progress"
	TaskDone       TaskStatus = "done"
)

const (
	maxTasks = 100
	maxTitle = 300
)

// Task is an item of an agent's task list.
type Task struct {
	Title  string     `json:"title"`
	Status TaskStatus `json:"status"`
}

// EditTasks replaces an agent's task list with what edit makes of it.
func (s *Session) EditTasks(ctx context.Context, slug string, edit func([]Task) ([]Task, error)) (*Agent, error) {
	return s.changeAgent(ctx, access.AgentEdit, slug, func(t *tx, a *agentRow) error {
		before, err := t.describe(a)
		if err != nil {
			return err
		}
		tasks, err := edit(before.Tasks)
		if err == nil && len(tasks) > maxTasks {
			err = refuse("tasks", "are more than %d; drop those that are done", maxTasks)
		}
		err = cmp.Or(err, t.exec("DELETE FROM tasks WHERE agent_id = ?", a.ID))
		for i := 0; i < len(tasks) && err == nil; i++ {
			title, status := strings.Join(strings.Fields(tasks[i].Title), " "), cmp.Or(tasks[i].Status, TaskPending)
			if status != TaskPending && status != TaskInProgress && status != TaskDone {
				return refuse("status", "must be %s, %s or %s", TaskPending, TaskInProgress, TaskDone)
			}
			err = cmp.Or(t.checkText("title", title, maxTitle, a.Workspace),
				t.exec("INSERT INTO tasks VALUES (?, ?, ?, ?)", a.ID, i, title, status))
		}
		return err
	})
}

// taskInProgress gives the title of a subagent's own task, or else its session's. Every change takes in the spool first,
// so at intake it is the task that was in progress when the call was made.
func (t *tx) taskInProgress(session, agent *agentRow) (title string, err error) {
	err = t.eachPrepared(`SELECT title FROM tasks WHERE agent_id IN (?, ?) AND status = 'in_progress'
		ORDER BY agent_id DESC, position LIMIT 1`, []any{session.ID, agent.ID}, func(rows *sql.Rows) error { return rows.Scan(&title) })
	return title, err
}
