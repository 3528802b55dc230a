// Package cli_test tells stories through the real programs. Each starts in the sample world, with nothing registered.
package cli_test

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"relaybay/internal/testkit"
)

func TestStories(t *testing.T) {
	type sandboxKey struct{}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			s := testkit.UnregisteredWorld(t)
			env.Vars = append(append(env.Vars, s.Env...), "TOKEN=ghp_"+strings.Repeat("aB3x", 9))
			env.Cd, env.Values[sandboxKey{}] = s.Project, s
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// hook ANSWER COMMAND shows a command to the hook. It is never run.
			"hook": func(script *testscript.TestScript, _ bool, args []string) {
				s := script.Value(sandboxKey{}).(*testkit.Sandbox)
				if reply := s.Ask(args[1]); reply.Answer != args[0] {
					script.Fatalf("the hook answered %s: %s", reply.Answer, reply.Stdout)
				}
			},
		},
	})
}
