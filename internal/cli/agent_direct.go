package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/internal/runner"
	"relaybay/pkg/access"
	"relaybay/pkg/store"
	"relaybay/pkg/textfile"
)

// maxPipedText is past every limit on an agent's text, so the store is the one to refuse.
const maxPipedText = 1 << 20

// textOf joins words, or reads standard input for "-".
func (a *app) textOf(words []string) (string, error) {
	if len(words) != 1 || words[0] != "-" {
		return strings.Join(words, " "), nil
	}
	data, err := io.ReadAll(io.LimitReader(a.in, maxPipedText))
	return textfile.Decode(data), err
}

func (a *app) spawnCommand() *cobra.Command {
	var spawn store.Spawn
	command := a.withJSON(&cobra.Command{
		Use: "spawn SLUG PROMPT", Short: "Start an agent in the background",
		Long: "Starts `claude` from the PATH with the agent's own credential, and returns at once. A PROMPT of - is read from\n" +
			"standard input. An agent with a broad role starts Private and any other Shared, unless you choose.",
		Example: `  relaybay spawn flaky-test "Find out why checkout_test fails one run in ten"
  relaybay spawn reviewer --under flaky-test --github-role relaybay-read-only "Review the fix"`,
		Args: takes(2, -1),
		RunE: a.run(func(ctx context.Context, s *node.Session, args []string) (err error) {
			spawn.Slug, spawn.Dir = args[0], workingFolder()
			if spawn.Prompt, err = a.textOf(args[1:]); err != nil {
				return err
			}
			agent, err := runner.Spawn(ctx, s, spawn)
			if err != nil {
				return err
			}
			if a.json {
				return a.printJSON(agent)
			}
			a.printf("Started %v in %s. Access: %s.\nTo follow it: relaybay agent history %s\n",
				bold.on(agent.Slug), agent.Workspace, agent.Describe(), agent.Slug)
			return nil
		}),
	})
	flags := command.Flags()
	flags.StringVar(&spawn.Under, "under", "", "start it under the agent with this `slug`")
	flags.StringVar(&spawn.Workspace, "workspace", "", "the project's `slug` (default: the project of this folder)")
	flags.StringVar(&spawn.Role, "role", "", "its runtime `role` (default: "+access.RoleAgent+")")
	flags.StringVar(&spawn.GitHubRole, "github-role", "", "its GitHub `role` (default: "+access.RoleCodingAgent+")")
	flags.StringVar(&spawn.ServiceProfile, "service-profile", "", "start it as the service profile with this `name`")
	flags.StringVar((*string)(&spawn.Access), "access", "", "`who` may use it: shared, me or selected")
	flags.BoolVar(&spawn.ForceNew, "force-new", false, "stop the agent that has this slug, and start afresh in its place")
	flags.BoolVar(&spawn.Resurrect, "resurrect", false, "bring back the stopped agent that has this slug, with its session")
	offer(command, "access", accessWords)
	return withPeople(command, &spawn.AccessSetting)
}

func (a *app) directingCommands() []*cobra.Command {
	supervise := a.onAgent("supervise ID", "", 1, 1, func(ctx context.Context, s *node.Session, id string, _ []string) error {
		agent, err := strconv.ParseInt(id, 10, 64)
		if err != nil {
			return err
		}
		return runner.Supervise(ctx, s.Node, agent)
	})
	supervise.Hidden = true
	return []*cobra.Command{
		a.onAgent("send SLUG TEXT", "Send a follow-up, which an idle spawned agent is resumed for", 2, -1, a.send),
		a.onAgent("sleep SLUG", "Have an agent do nothing until it is woken", 1, 1,
			func(ctx context.Context, s *node.Session, slug string, _ []string) error {
				_, err := s.Sleep(ctx, slug)
				return a.done(err, "%v is asleep from its next call.", bold.on(slug))
			}),
		a.onAgent("wake SLUG", "End an agent's sleep", 1, 1,
			func(ctx context.Context, s *node.Session, slug string, _ []string) error {
				_, err := runner.Wake(ctx, s, slug)
				return a.done(err, "%v is awake.", bold.on(slug))
			}),
		a.withJSON(a.onAgent("task SLUG [add TITLE | start N|TITLE | done N | rm N]", "Show or change an agent's tasks", 1, -1,
			a.task)),
		a.onAgent("attach SLUG", "Resume an agent's session in this terminal", 1, 1,
			func(ctx context.Context, s *node.Session, slug string, _ []string) error {
				return runner.Attach(ctx, s, slug)
			}),
		a.withYes(a.onAgent("stop SLUG", "Stop an agent and those below it", 1, 1,
			func(ctx context.Context, s *node.Session, slug string, _ []string) error {
				stopped, err := runner.Stop(ctx, s, slug)
				if stopped == 0 {
					return a.done(err, "%v was already stopped.", bold.on(slug))
				}
				return a.done(err, "Stopped %v (%s).", bold.on(slug), count(stopped, "agent"))
			})),
		a.withYes(a.onAgent("purge SLUG", "Delete a stopped tree and its history", 1, 1, a.purge)),
		supervise,
	}
}

// done says that something is done, unless it failed.
func (a *app) done(err error, format string, args ...any) error {
	if err == nil {
		a.printf(format+"\n", args...)
	}
	return err
}

func (a *app) send(ctx context.Context, s *node.Session, slug string, words []string) error {
	text, err := a.textOf(words)
	if err != nil {
		return err
	}
	agent, err := runner.Send(ctx, s, slug, text)
	if err != nil {
		return err
	}
	return a.done(nil, "Sent. It reaches %v %s.", bold.on(agent.Slug), agent.NextDelivery())
}

// purge asks only on a terminal: stopping the tree first has already been one deliberate step.
func (a *app) purge(ctx context.Context, s *node.Session, slug string, _ []string) error {
	if a.interactive() {
		if err := a.confirm("Delete " + slug + ", the agents below it and their history?"); err != nil {
			return err
		}
	}
	purged, err := s.Purge(ctx, slug)
	return a.done(err, "Purged %v (%s). Its live actions stay in the journal.", bold.on(slug), count(len(purged), "agent"))
}

func (a *app) task(ctx context.Context, s *node.Session, slug string, words []string) (err error) {
	var agent *store.Agent
	if len(words) == 0 {
		agent, err = s.Agent(ctx, slug)
	} else {
		agent, err = s.EditTasks(ctx, slug, func(tasks []store.Task) ([]store.Task, error) {
			return editTasks(tasks, words[0], strings.Join(words[1:], " "))
		})
	}
	if err != nil {
		return err
	}
	if a.json || len(agent.Tasks) == 0 {
		return printList(a, agent.Tasks, nil, "", nil)
	}
	a.printTasks(agent.Tasks)
	return nil
}

func editTasks(tasks []store.Task, verb, which string) ([]store.Task, error) {
	number, notNumber := strconv.Atoi(which)
	if notNumber != nil {
		number = 1 + slices.IndexFunc(tasks, func(task store.Task) bool { return strings.EqualFold(task.Title, which) })
	}
	if verb == "add" || verb == "start" && notNumber != nil && number == 0 {
		tasks = append(tasks, store.Task{Title: which})
		number = len(tasks)
	}
	switch {
	case !slices.Contains([]string{"add", "start", "done", "rm"}, verb):
		return nil, errors.New("after the slug comes add, start, done or rm")
	case number < 1 || number > len(tasks):
		return nil, fmt.Errorf("there is no such task: the agent has %s", count(len(tasks), "task"))
	case verb == "rm":
		return slices.Delete(tasks, number-1, number), nil
	case verb == "done":
		tasks[number-1].Status = store.TaskDone
	case verb == "start":
		for i := range tasks {
			if tasks[i].Status == store.TaskInProgress {
				tasks[i].Status = store.TaskPending
			}
		}
		tasks[number-1].Status = store.TaskInProgress
	}
	return tasks, nil
}

func (a *app) printTasks(tasks []store.Task) {
	rows := make([][]any, len(tasks))
	for i, task := range tasks {
		rows[i] = []any{i + 1, strings.ReplaceAll(string(task.Status), "_", " "), task.Title}
	}
	a.table("N\tSTATUS\tTASK", rows)
}
