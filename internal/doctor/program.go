package doctor

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"

	"relaybay/internal/client"
	"relaybay/internal/client/settings"
)

// patience is how long an installed program gets to answer.
const patience = 15 * time.Second

// program is an installed command, as its client would start it.
type program struct {
	argv []string
	env  []string
}

// program finds the command that a file names.
func (c *clientExam) program(entry client.Program, name string) (*program, error) {
	file, argv := entry.File, entry.Argv
	path, err := exec.LookPath(argv[0])
	if err != nil {
		return nil, fmt.Errorf("%s names %s, which has been moved, removed or made unrunnable", file, argv[0])
	}
	// A repository's files may be a stranger's, and looking at them must not run a program of their choosing.
	if !entry.Trusted {
		if own, _ := settings.ProgramPath(name); !sameFile(path, own) {
			return nil, fmt.Errorf("%s names %s, which is not the %s beside this relaybay, so it was not run", file, argv[0], name)
		}
	}
	env := os.Environ()
	if dir := c.inspection.Env[client.HomeVariable]; dir != "" {
		env = append(env, client.HomeVariable+"="+dir)
	}
	return &program{slices.Concat([]string{path}, argv[1:]), env}, nil
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (p *program) command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.argv[0], slices.Concat(p.argv[1:], args)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, append(slices.Clone(p.env), "CLAUDE_PROJECT_DIR="+dir), time.Second
	return cmd
}

func (p *program) run(ctx context.Context, dir string, stdin io.Reader, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := p.command(ctx, dir, args...)
	cmd.Stdin = stdin
	return cmd.Output()
}
