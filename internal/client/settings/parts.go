package settings

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"relaybay/internal/client"
)

// ServerEntry is a stdio server as most clients' files describe it.
type ServerEntry struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
	Tools   []string          `json:"tools,omitempty"`
}

// Server is the part of a JSON file that starts the MCP server.
type Server struct {
	// Under is the key of the client's servers, and Entry what goes there under relaybay's name.
	Under string
	Entry any
	// Program and Env are what the entry says. While they hold, whatever a person has added to it stays.
	Program string
	Env     map[string]string
}

func (s Server) isIn(f *File, _ *receipt) bool {
	return runs(f.server(s.Under, client.ServerName).Command, client.ServerProgram)
}

func (s Server) add(f *File, _ *receipt) error {
	have := f.server(s.Under, client.ServerName)
	env := map[string]string{}
	maps.Copy(env, have.Env)
	maps.Copy(env, s.Env)
	if have.Command == s.Program && maps.Equal(env, have.Env) {
		return nil
	}
	f.remove(s.Under, client.ServerName)
	return f.put([]string{s.Under}, client.ServerName, s.Entry)
}

func (s Server) remove(f *File, r *receipt) error {
	if s.isIn(f, r) {
		f.remove(s.Under, client.ServerName)
	}
	return nil
}

// server reads the entry at a path. A mistyped field costs only that field.
func (f *File) server(path ...string) client.Server {
	var entry struct {
		Command          string
		Args             []string
		Env, Environment map[string]string
		URL, HTTPURL     string
	}
	f.Decode(&entry, path...)
	server := client.Server{
		Name: path[len(path)-1], File: f.Path, Command: entry.Command, Args: entry.Args, Env: entry.Env, URL: entry.URL + entry.HTTPURL,
	}
	if argv := []string(nil); f.Decode(&argv, append(path[:len(path):len(path)], "command")...) && len(argv) > 0 {
		server.Command, server.Args, server.Env = argv[0], argv[1:], entry.Environment
	}
	return server
}

// HomeInEnv is the part that names relaybay's folder under "env", or takes the name out if it is empty.
// It leaves alone a value that a person put there.
type HomeInEnv string

func (HomeInEnv) isIn(_ *File, r *receipt) bool { return r.SetHome }

func (dir HomeInEnv) add(f *File, r *receipt) error {
	var current string
	if isSet := f.Decode(&current, "env", client.HomeVariable); isSet && (current == string(dir) || !r.SetHome) {
		return nil
	}
	f.remove("env", client.HomeVariable)
	r.SetHome = dir != ""
	if !r.SetHome {
		return nil
	}
	return f.put([]string{"env"}, client.HomeVariable, dir)
}

func (HomeInEnv) remove(f *File, r *receipt) error { return HomeInEnv("").add(f, r) }

// Version is the part that gives a file the "version" without which its client ignores it.
// It goes again only if install put it there and no hook is left.
type Version int

func (Version) isIn(*File, *receipt) bool { return false }

func (v Version) add(f *File, r *receipt) error {
	if f.find("version") != nil {
		return nil
	}
	r.SetVersion = true
	return f.put(nil, "version", v)
}

func (Version) remove(f *File, r *receipt) error {
	if r.SetVersion && len(items(f.find("hooks"))) == 0 {
		f.remove("version")
	}
	return nil
}

// WholeFile is the part that is all of a file of relaybay's own.
type WholeFile string

func (WholeFile) isIn(f *File, _ *receipt) bool { return strings.Contains(f.text, client.HookProgram) }

func (text WholeFile) add(f *File, r *receipt) error {
	if !f.isBlank() && !text.isIn(f, r) {
		return errors.New("it is someone else's, and has the name that relaybay needs")
	}
	f.text = string(text)
	return nil
}

func (text WholeFile) remove(f *File, r *receipt) error {
	if text.isIn(f, r) {
		f.text, r.MadeFile = "", true
	}
	return nil
}

// Listed is the part that is one text in a list at the top of a JSON file.
type Listed struct{ Under, Value string }

func (l Listed) index(f *File) int {
	return slices.IndexFunc(items(f.find(l.Under)), func(member item) bool {
		var text string
		return f.Decode(&text, l.Under, member.key) && text == l.Value
	})
}

func (l Listed) isIn(f *File, _ *receipt) bool { return l.index(f) >= 0 }

func (l Listed) add(f *File, r *receipt) error {
	if l.isIn(f, r) {
		return nil
	}
	return f.push([]string{l.Under}, l.Value)
}

func (l Listed) remove(f *File, _ *receipt) error {
	if i := l.index(f); i >= 0 {
		f.remove(l.Under, strconv.Itoa(i))
	}
	return nil
}
