package testkit

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Sandbox is a throwaway user: an empty home, and an environment that inherits nothing.
// Its PATH holds relaybay's programs and a few plain tools, so it can never reach a `claude` of this machine.
type Sandbox struct {
	T       testing.TB
	Home    string // $HOME
	Data    string // $RELAYBAY_HOME; it does not exist until relaybay makes it
	Project string // ~/shop: where commands run, and what relative paths start from
	Tools   string // the first folder on the PATH
	Bin     string // the second and last: relaybay's programs
	Env     []string
	// Patience replaces commandTimeout, for a test whose servers run longer.
	Patience time.Duration
}

const plainTools = "sh bash env git cat chmod cp cut date dirname echo grep head id ls mkdir mv printf ps rm sed sleep " +
	"sort tail touch tr true uname wc"

// commandTimeout only keeps a hung program from hanging the suite.
const commandTimeout = 2 * time.Minute

// New makes a sandbox with an empty project folder. It is removed when the test ends.
func New(t testing.TB) *Sandbox {
	t.Helper()
	return newSandbox(t, Bin(t))
}

func newSandbox(t testing.TB, bin string) *Sandbox {
	t.Helper()
	// Not t.TempDir, which fails the test if an intake that the hook detached is still writing at its end.
	made, err := os.MkdirTemp("", "sandbox-")
	Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(made) })
	top, err := filepath.EvalSymlinks(made)
	Must(t, err)
	home := filepath.Join(top, "home")
	s := &Sandbox{
		T: t, Home: home, Data: filepath.Join(home, ".relaybay"), Project: filepath.Join(home, "shop"),
		Tools: filepath.Join(top, "tools"),
	}
	s.Env = []string{"HOME=" + home, "RELAYBAY_HOME=" + s.Data, "GIT_CONFIG_NOSYSTEM=1"}
	s.UseBin(bin)
	Must(t, errors.Join(os.MkdirAll(s.Project, 0o755), os.Mkdir(s.Tools, 0o755)))
	for name := range strings.FieldsSeq(plainTools) {
		if path, err := exec.LookPath(name); err == nil {
			s.Link(name, path)
		}
	}
	return s
}

// UseBin takes relaybay's programs from another folder.
func (s *Sandbox) UseBin(dir string) {
	s.Bin = dir
	s.Setenv("PATH", s.Tools+string(os.PathListSeparator)+dir)
}

// Setenv sets a variable for every later command.
func (s *Sandbox) Setenv(name, value string) {
	others := slices.DeleteFunc(slices.Clone(s.Env), func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
	s.Env = append(others, name+"="+value)
}

// Link puts a program on the PATH under a name.
func (s *Sandbox) Link(name, path string) {
	s.T.Helper()
	Must(s.T, os.Symlink(path, filepath.Join(s.Tools, name)))
}

// StandIn puts a shell script on the PATH in place of a program.
func (s *Sandbox) StandIn(name, script string) {
	s.T.Helper()
	path := filepath.Join(s.Tools, name)
	Must(s.T, os.RemoveAll(path)) // never write through a link to the real program
	s.Write(path, "#!/bin/sh\n"+script+"\n")
}

// Path resolves a name that is absolute, starts with ~/ or is relative to the project.
func (s *Sandbox) Path(name string) string {
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		return filepath.Join(s.Home, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Project, name)
}

// Write makes a file and its folders. Text that starts with #! is made executable.
func (s *Sandbox) Write(name, text string) {
	s.T.Helper()
	path, mode := s.Path(name), os.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	// A child forked by a parallel test would hold the file open, and a script that is open for writing cannot start.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	Must(s.T, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), mode)))
}

// Read gives a file's text.
func (s *Sandbox) Read(name string) string {
	s.T.Helper()
	text, err := os.ReadFile(s.Path(name))
	Must(s.T, err)
	return string(text)
}

// Exists reports whether there is a file or folder of that name.
func (s *Sandbox) Exists(name string) bool {
	_, err := os.Lstat(s.Path(name))
	return err == nil
}

// Command prepares a program from the sandbox's PATH, or at an absolute path, to run in the project.
// Change its Dir, Env or Stdin as needed, then start it yourself or hand it to Finish.
func (s *Sandbox) Command(program string, args ...string) *exec.Cmd {
	if !filepath.IsAbs(program) {
		if tool := filepath.Join(s.Tools, program); s.Exists(tool) {
			program = tool
		} else {
			program = filepath.Join(s.Bin, program)
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), cmp.Or(s.Patience, commandTimeout))
	s.T.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.Project, slices.Clone(s.Env), 5*time.Second
	return cmd
}

// Result is how a program ended. Status is -1 when it could not start or was killed.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Finish runs a command to its end. It is safe in any goroutine.
func Finish(cmd *exec.Cmd) Result {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if cmd.ProcessState == nil {
		return Result{Stderr: err.Error(), Status: -1}
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Run runs a program in the project, whatever its exit status.
func (s *Sandbox) Run(program string, args ...string) Result {
	return Finish(s.Command(program, args...))
}

// Output runs a program that must succeed, and gives its standard output.
func (s *Sandbox) Output(program string, args ...string) string {
	s.T.Helper()
	result := s.Run(program, args...)
	if result.Status != 0 {
		s.T.Fatalf("%s %s: exit status %d\n%s%s", program, strings.Join(args, " "), result.Status, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// CLI runs a relaybay command that must succeed, and gives its standard output.
func (s *Sandbox) CLI(args ...string) string {
	s.T.Helper()
	return s.Output("relaybay", args...)
}

// GitInit makes a folder a repository on branch main, with an origin. It writes what `git init` would, since Wine has no git.
func (s *Sandbox) GitInit(folder, origin string) {
	s.T.Helper()
	for _, inner := range []string{"objects", "refs/heads", "refs/tags"} {
		Must(s.T, os.MkdirAll(s.Path(folder+"/.git/"+inner), 0o755))
	}
	s.Write(folder+"/.git/HEAD", "ref: refs/heads/main\n")
	s.Write(folder+"/.git/config", "[core]\n\trepositoryformatversion = 0\n\tbare = false\n"+
		"[remote \"origin\"]\n\turl = "+origin+"\n\tfetch = +refs/heads/*:refs/remotes/origin/*\n")
}
