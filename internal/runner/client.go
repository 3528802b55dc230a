package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"relaybay/internal/node"
	"relaybay/pkg/access"
	"relaybay/pkg/store"
	"relaybay/pkg/textfile"
)

// WebhookSecretVariable holds the secret of GitHub's webhook. No agent inherits it.
const WebhookSecretVariable = "RELAYBAY_GITHUB_WEBHOOK_SECRET"

// profileVariables lists what a service profile added to an agent's environment, so that another owner's
// agent does not inherit it when this one sends it a follow-up.
const profileVariables = "RELAYBAY_PROFILE_VARIABLES"

// notInherited belongs to whoever starts the agent: their credential, and the marks of their own session.
var notInherited = []string{
	access.TokenVariable, WebhookSecretVariable, profileVariables,
	"CLAUDECODE", "CLAUDE_PID", "CLAUDE_PROJECT_DIR", "CLAUDE_ENV_FILE",
	"CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_ENTRYPOINT",
}

const (
	// grace is the time that a stopped client gets to end the commands that it started.
	grace = 5 * time.Second
	// stopCheck is how often a running client's credential is checked.
	stopCheck     = 200 * time.Millisecond
	maxSecretFile = 64 << 10
)

// client is a `claude` that is ready to be started for a run.
type client struct {
	run     *store.Run
	program string
	env     []string
	// secrets are the values of the service profile's references, which no detector may know by their shape.
	secrets []string
}

func findClient() (string, error) {
	program, err := exec.LookPath("claude")
	if err != nil {
		return "", errors.New("`claude` is not on the PATH; install Claude Code, or add its folder to the PATH")
	}
	return program, nil
}

func newClient(run *store.Run) (*client, error) {
	program, err := findClient()
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(run.Dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("its folder %q is not there", run.Dir)
	}
	dropped := append(strings.Fields(os.Getenv(profileVariables)), notInherited...)
	c := &client{run: run, program: program, env: slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(dropped, name)
	})}
	var added []string
	for _, secret := range run.Secrets {
		value := os.Getenv(secret.Env)
		if secret.File != "" {
			value, _ = textfile.Read(secret.File, maxSecretFile)
		}
		// Going on without it could have the agent act with the starter's own credentials.
		value = strings.TrimSpace(value)
		if value == "" {
			return nil, fmt.Errorf("its service profile's secret %s is empty or cannot be read", secret)
		}
		c.env, c.secrets, added = append(c.env, secret.Variable+"="+value), append(c.secrets, value), append(added, secret.Variable)
	}
	if len(added) > 0 {
		c.env = append(c.env, profileVariables+"="+strings.Join(added, " "))
	}
	return c, nil
}

// command starts the run's session, or resumes it. No text of anyone's is ever among its arguments.
func (c *client) command(ctx context.Context, args ...string) *exec.Cmd {
	session := "--session-id"
	if c.run.Resume {
		session = "--resume"
	}
	cmd := exec.CommandContext(ctx, c.program, append(args, session, c.run.Session)...)
	cmd.Dir, cmd.WaitDelay = c.run.Dir, grace
	cmd.Env = append(c.env, "PWD="+c.run.Dir, access.TokenVariable+"="+c.run.Token)
	return cmd
}

// untilStopped gives a context that ends when the run's agent is stopped.
func untilStopped(ctx context.Context, machine *node.Node, run *store.Run) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for ctx.Err() == nil && !machine.Revoked(ctx, run) {
			time.Sleep(stopCheck)
		}
	}()
	return ctx, cancel
}
