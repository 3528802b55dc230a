package testkit

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Server is a running `relaybay serve`.
type Server struct {
	URL string

	process *exec.Cmd
	logFile string
	wait    func() error
}

// Serve starts `relaybay serve` on a free port of loopback, unless the flags name another. The test's end stops it.
func (s *Sandbox) Serve(flags ...string) *Server {
	s.T.Helper()
	log, err := os.CreateTemp(s.Home, "serve-*.log")
	Must(s.T, err)
	defer log.Close()
	server := &Server{process: s.Command("relaybay", append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...), logFile: log.Name()}
	server.process.Stderr, server.wait = log, sync.OnceValue(server.process.Wait)
	out, err := server.process.StdoutPipe()
	Must(s.T, err)
	Must(s.T, server.process.Start())
	s.T.Cleanup(server.Kill)
	line, _ := bufio.NewReader(out).ReadString('\n')
	if _, server.URL, _ = strings.Cut(strings.TrimSpace(line), " at "); server.URL == "" {
		s.T.Fatalf("relaybay serve did not start: %s", server.Log())
	}
	return server
}

// Log gives what the server has logged.
func (s *Server) Log() string {
	text, _ := os.ReadFile(s.logFile) // the sandbox may be gone
	return string(text)
}

// Stop ends the server as a service manager does, and gives how it ended.
func (s *Server) Stop() error {
	_ = s.process.Process.Signal(syscall.SIGTERM) // wait says how it ended
	return s.wait()
}

// Kill ends the server as a crash would.
func (s *Server) Kill() {
	_ = s.process.Process.Kill() // it may have ended already
	_ = s.wait()
}

// Team is a team's server, in the sandbox of its admin, with the world's project registered.
type Team struct {
	*Sandbox
	*Server
}

// NewTeam starts a server on a PostgreSQL database that is empty, or for "" on SQLite.
func NewTeam(t testing.TB, database string) *Team {
	t.Helper()
	admin := UnregisteredWorld(t)
	admin.Setenv("RELAYBAY_DATABASE_URL", database)
	admin.CLI("apply", "--yes", "relaybay.toml")
	return &Team{admin, admin.Serve()}
}

// AddPerson adds an account with a role on the world's project, and gives its token.
func (team *Team) AddPerson(login, role string) string {
	team.T.Helper()
	team.CLI("account", "add", login)
	team.CLI("grant", "add", role, "--user", login, "--workspace", "acme-shop")
	return strings.TrimSpace(team.CLI("account", "token", login))
}

// Laptop is a machine that has joined a team. Its commands run with the machine's credential alone.
type Laptop struct {
	*Sandbox
	Token string
}

// Join makes a machine that has a checkout of the world's project, with no relaybay.toml, and joins it to a server.
func Join(t testing.TB, server, name, token string) *Laptop {
	t.Helper()
	l := &Laptop{UnregisteredWorld(t), token}
	Must(t, os.Remove(filepath.Join(l.Project, "relaybay.toml")))
	l.AsPerson().CLI("join", "--yes", "--name", name, server)
	return l
}

// AsPerson gives the machine with its person's token in RELAYBAY_TOKEN.
func (l *Laptop) AsPerson() *Sandbox {
	person := *l.Sandbox
	person.Setenv("RELAYBAY_TOKEN", l.Token)
	return &person
}

// eventualPatience only keeps a test from hanging. How soon things happen is for the benchmarks.
const eventualPatience = time.Minute

// Eventually waits until a condition holds, and gives how long that took.
func Eventually(t testing.TB, what string, holds func() bool) time.Duration {
	t.Helper()
	began := time.Now()
	for !holds() {
		if time.Since(began) > eventualPatience {
			t.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(25 * time.Millisecond)
	}
	return time.Since(began)
}
