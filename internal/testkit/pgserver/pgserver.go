// Package pgserver runs a throwaway PostgreSQL on loopback, for tests and benchmarks.
package pgserver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// places lists where initdb is looked for: names on the PATH, and globs.
var places = []string{"/usr/lib/postgresql/*/bin/initdb", "initdb"}

// ErrNotInstalled says that there is no PostgreSQL to start.
var ErrNotInstalled = errors.New("PostgreSQL is not installed")

// startPatience only keeps a server that cannot start from hanging its test.
const startPatience = time.Minute

// Server is a running PostgreSQL with a folder of its own.
type Server struct {
	// Address is its host and port.
	Address string

	bin, dir string
	settings []string
	process  *exec.Cmd
	// ended is closed once no process of the server holds its output any more.
	ended     chan struct{}
	databases atomic.Int64
}

// Start makes a cluster and starts it, with any settings written as NAME=VALUE. Root runs it as nobody, since it refuses root.
func Start(settings ...string) (*Server, error) {
	initdb, err := find()
	if err != nil {
		return nil, err
	}
	s := &Server{bin: filepath.Dir(initdb), settings: settings}
	if s.Address, err = freeAddress(); err != nil {
		return nil, err
	}
	if s.dir, err = os.MkdirTemp("", "postgres-"); err != nil {
		return nil, err
	}
	if err := handOver(s.dir); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	said, err := s.command("initdb", "-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync").CombinedOutput()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("initdb: %w: %s", err, said), s.Close())
	}
	if err := s.Restart(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func find() (string, error) {
	for _, pattern := range places {
		matches, _ := filepath.Glob(pattern) // the patterns are well formed
		for _, candidate := range append(matches, pattern) {
			if path, err := exec.LookPath(candidate); err == nil {
				return filepath.EvalSymlinks(path)
			}
		}
	}
	return "", ErrNotInstalled
}

func freeAddress() (string, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), filepath.Join(s.bin, program), args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.dir, []string{"LC_ALL=C"}, unprivileged()
	return cmd
}

// Restart starts a server that has been killed, on the same port, and waits until it has recovered.
func (s *Server) Restart() error {
	host, port, _ := net.SplitHostPort(s.Address) // it came from a listener
	args := []string{"-D", "data", "-h", host, "-p", port, "-k", ""}
	for _, setting := range s.settings {
		args = append(args, "-c", setting)
	}
	// A server refuses to start while one of a killed one's processes has yet to notice, so it is tried again.
	var said bytes.Buffer
	for deadline := time.Now().Add(startPatience); time.Now().Before(deadline); {
		said.Reset()
		s.process = s.command("postgres", args...)
		s.process.Stderr = &said
		if err := s.process.Start(); err != nil {
			return err
		}
		s.ended = make(chan struct{})
		go func(process *exec.Cmd, ended chan struct{}) { _ = process.Wait(); close(ended) }(s.process, s.ended)
		if s.awaitAnswer(deadline) {
			return nil
		}
		s.Kill()
	}
	return fmt.Errorf("PostgreSQL did not start: %s", &said)
}

func (s *Server) awaitAnswer(deadline time.Time) bool {
	for time.Now().Before(deadline) {
		select {
		case <-s.ended:
			return false
		case <-time.After(25 * time.Millisecond):
		}
		if s.exec("SELECT 1") == nil {
			return true
		}
	}
	return false
}

// Kill ends the server as a crash would, and waits until all its processes are gone.
func (s *Server) Kill() {
	_ = s.process.Process.Kill() // it may have ended already
	<-s.ended
}

func (s *Server) url(database string) string {
	return "postgres://test@" + s.Address + "/" + database + "?sslmode=disable"
}

func (s *Server) exec(statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), startPatience)
	defer cancel()
	conn, err := pgx.Connect(ctx, s.url("postgres"))
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

// NewDatabase makes an empty database and gives its URL.
func (s *Server) NewDatabase() (string, error) {
	name := fmt.Sprint("relaybay_", s.databases.Add(1))
	return s.url(name), s.exec("CREATE DATABASE " + name + " TEMPLATE template0")
}

// Close stops the server and removes its folder.
func (s *Server) Close() error {
	if s.ended != nil {
		_ = s.process.Process.Signal(syscall.SIGQUIT) // PostgreSQL's immediate shutdown
		<-s.ended
	}
	return os.RemoveAll(s.dir)
}
