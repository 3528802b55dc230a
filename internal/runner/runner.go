// Package runner starts and ends the Claude Code processes of spawned agents. The CLI, the MCP server and the
// dashboard all direct agents through it: each function has the store authorise and record, then makes that happen.
package runner

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"time"

	"relaybay/internal/node"
	"relaybay/internal/node/background"
	"relaybay/pkg/access"
	"relaybay/pkg/home"
	"relaybay/pkg/store"
)

const (
	// startPatience bounds the wait for a new supervisor to take its agent's lock.
	startPatience = 5 * time.Second
	// stopPatience covers a supervisor's noticing a stop, and the grace that it gives the client.
	stopPatience = grace + 5*time.Second
	glance       = 10 * time.Millisecond
)

// Unfinished is the error for a change that is stored and holds, although a process did not start or end as it should.
// It comes with the same result as a success.
type Unfinished struct{ error }

func (e Unfinished) Unwrap() error { return e.error }

func unfinished(err error) error {
	if err == nil {
		return nil
	}
	return Unfinished{err}
}

// Spawn stores a new agent and starts its client. It returns at once, and the client goes on alone.
func Spawn(ctx context.Context, s *node.Session, spawn store.Spawn) (*store.Agent, error) {
	if _, err := findClient(); err != nil {
		return nil, err
	}
	done, err := s.Spawn(ctx, spawn)
	if err != nil {
		return nil, err
	}
	agent, stopped := done.Agent, done.Stopped
	if spawn.Resurrect {
		stopped = append(stopped, agent.ID) // its old supervisor may still be leaving
	}
	if err := awaitEnd(ctx, s.Node, stopped); err != nil {
		return agent, Unfinished{err}
	}
	return resumed(ctx, s, agent, nil)
}

// Send leaves a follow-up, and resumes an idle spawned agent for it.
func Send(ctx context.Context, s *node.Session, slug, text string) (*store.Agent, error) {
	agent, err := s.Send(ctx, slug, text)
	return resumed(ctx, s, agent, err)
}

// Wake ends an agent's sleep, and resumes a spawned one.
func Wake(ctx context.Context, s *node.Session, slug string) (*store.Agent, error) {
	agent, err := s.Wake(ctx, slug)
	return resumed(ctx, s, agent, err)
}

// Stop stops an agent and those below it, waits until the processes that relaybay started for them have ended,
// and gives the number of agents.
func Stop(ctx context.Context, s *node.Session, slug string) (int, error) {
	stopped, err := s.Stop(ctx, slug)
	if err != nil {
		return 0, err
	}
	return len(stopped), unfinished(awaitEnd(ctx, s.Node, stopped))
}

// Approve lets a requested call through once, and resumes an idle spawned agent to make it.
func Approve(ctx context.Context, s *node.Session, id int64, within time.Duration, note string) (*store.Approval, error) {
	approval, err := s.Approve(ctx, id, within, note)
	if err != nil {
		return nil, err
	}
	return approval, unfinished(Resume(ctx, s.Node, approval.AgentID))
}

// Refuse closes a request, and resumes an idle spawned agent to hear of it.
func Refuse(ctx context.Context, s *node.Session, id int64, note string) (*store.Approval, error) {
	approval, err := s.Refuse(ctx, id, note)
	if err != nil {
		return nil, err
	}
	return approval, unfinished(Resume(ctx, s.Node, approval.AgentID))
}

// Steer applies a comment or review from GitHub, and resumes the idle spawned agents that it reaches.
func Steer(ctx context.Context, st *store.Store, machine *node.Node, event store.Steering) (store.Steered, error) {
	outcome, reached, err := st.Steer(ctx, event)
	for _, agent := range reached {
		_ = Resume(ctx, machine, agent) // the follow-up waits, and the agent's history says why
	}
	return outcome, err
}

func resumed(ctx context.Context, s *node.Session, agent *store.Agent, err error) (*store.Agent, error) {
	if err != nil {
		return nil, err
	}
	if err := Resume(ctx, s.Node, agent.ID); err != nil {
		return agent, Unfinished{err}
	}
	if agent.State == store.Idle && s.Node != nil {
		agent.State, agent.Failure = store.Working, ""
	}
	return agent, nil
}

// Resume starts a supervisor for a spawned agent that has something waiting. One that is running needs none:
// the holder of the lock looks for more work as it lets go.
func Resume(ctx context.Context, machine *node.Node, agent int64) error {
	if machine == nil {
		return nil // on a team server, the agent's own machine resumes it
	}
	run, err := machine.NextRun(ctx, agent)
	if run == nil || err != nil || machine.Running(agent) {
		return err
	}
	// What would fail in the supervisor is tried here first, where there is someone to tell.
	if _, err = newClient(run); err == nil {
		err = startSupervisor(machine, agent)
	}
	if err != nil {
		_ = machine.RecordRun(ctx, run, store.HistoryEntry{Kind: store.HistoryError, Text: "cannot start: " + err.Error()})
		return fmt.Errorf("the message is kept, but agent %s cannot be started: %w; mend that, then send it a follow-up", run.Slug, err)
	}
	return nil
}

func startSupervisor(machine *node.Node, agent int64) error {
	program, err := home.Sibling("relaybay")
	if err != nil {
		return err
	}
	supervisor := exec.Command(program, "agent", "supervise", strconv.FormatInt(agent, 10)) //nolint:noctx // it outlives its starter
	supervisor.Dir = string(machine.Home())
	supervisor.Env = append(supervisor.Environ(), "RELAYBAY_HOME="+string(machine.Home()))
	if machine.RunsForTeam() {
		supervisor.Args = append(supervisor.Args, "--team")
	} else {
		supervisor.Args = append(supervisor.Args, "--local")
	}
	supervisor.Env = append(supervisor.Env, access.TokenVariable+"=") // it acts for the machine, whoever has started it
	background.Detach(supervisor)
	if err := supervisor.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- supervisor.Wait() }() // a server that started it must reap it
	for deadline := time.Now().Add(startPatience); !machine.Running(agent) && time.Now().Before(deadline); {
		select {
		case err := <-ended:
			return err
		case <-time.After(glance):
		}
	}
	return nil
}

func awaitEnd(ctx context.Context, machine *node.Node, agents []int64) error {
	if machine == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, stopPatience)
	defer cancel()
	for _, agent := range agents {
		for machine.Running(agent) {
			select {
			case <-ctx.Done():
				return errors.New("the agent is stopped and its calls are denied, but its process has not ended yet")
			case <-time.After(glance):
			}
		}
	}
	return nil
}
