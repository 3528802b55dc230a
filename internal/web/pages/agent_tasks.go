package pages

import (
	"fmt"
	"slices"

	"relaybay/internal/web/view"
	"relaybay/internal/web/visit"
	"relaybay/pkg/store"
)

// taskRow is a task with the key that forms name it by. The key comes from its title,
// since the agent may have reordered its list since the page was shown.
type taskRow struct {
	store.Task
	Key string
}

func taskRows(tasks []store.Task) []taskRow {
	rows, seen := make([]taskRow, len(tasks)), map[string]int{}
	for i, task := range tasks {
		rows[i] = taskRow{task, view.Key(fmt.Sprint(seen[task.Title], " ", task.Title))}
		seen[task.Title]++
	}
	return rows
}

func addTask(v *visit.Visit, slug, title string) (*store.Agent, error) {
	return v.Store.EditTasks(v.Context(), slug, func(tasks []store.Task) ([]store.Task, error) {
		return append(tasks, store.Task{Title: title}), nil
	})
}

// changeTask ticks, reopens, renames or removes the task that the form names.
func changeTask(v *visit.Visit, slug string) error {
	var notice string
	_, err := v.Store.EditTasks(v.Context(), slug, func(tasks []store.Task) ([]store.Task, error) {
		i := slices.IndexFunc(taskRows(tasks), func(row taskRow) bool { return row.Key == v.PostFormValue("task") })
		if i < 0 {
			return nil, store.NotFound("that task has been renamed or removed meanwhile")
		}
		switch task := &tasks[i]; v.PostFormValue("do") {
		case "tick-task":
			task.Status = store.TaskStatus(v.PostFormValue("status"))
		case "rename-task":
			task.Title, notice = v.PostFormValue("title"), "Renamed the task."
		default:
			notice = "Removed the task: " + task.Title
			err := v.Confirm(visit.Question{Title: "Remove this task?", Text: task.Title, Button: "Remove"})
			return slices.Delete(tasks, i, i+1), err
		}
		return tasks, nil
	})
	return v.DoneUnless(err, notice, view.AgentPath(slug))
}
