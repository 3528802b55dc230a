// Package setup tests init, install, doctor and packaging through the real programs.
package setup

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"relaybay/internal/testkit"
)

// planted stands wherever a sample project says SECRET. No detector knows its shape, so only not copying it keeps it out.
var planted = "hunter" + "two" + "x9"

// bareWorld is the world of the guard's cases before anyone wrote its map.
func bareWorld(t *testing.T) *testkit.Sandbox {
	t.Helper()
	s := testkit.UnregisteredWorld(t)
	testkit.Must(t, os.Remove(s.Path("relaybay.toml")))
	return s
}

func wantAnswer(s *testkit.Sandbox, want, call string) {
	s.T.Helper()
	c := testkit.Case{Command: call}
	if tool, input, _ := strings.Cut(call, " "); strings.HasPrefix(tool, "mcp__") {
		c = testkit.Case{Tool: tool, Input: json.RawMessage(input)}
	}
	if reply := s.Show(c); reply.Answer != want {
		s.T.Errorf("%s: got %s, want %s. %s%s", call, reply.Answer, want, reply.Reason, reply.Context)
	}
}

func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func wantWorldGuarded(s *testkit.Sandbox) {
	s.T.Helper()
	for _, call := range []string{
		"kubectl --context acme-prod delete ns shop", "kubectl --context breakglass delete ns shop",
		"ssh w1 rm -rf /srv/shop", "psql -h db.prod.acme.example -c 'DROP TABLE orders'",
		"psql service=orders -c 'DROP TABLE orders'", "curl -X DELETE https://shop.acme.example/orders/1",
		"curl -X DELETE https://search.prod.acme.example/products", "kubectl --context acme-shared -n jobs-live delete job reindex",
	} {
		wantAnswer(s, "ask", call)
	}
	for _, call := range []string{
		"kubectl --context acme-prod-mirror delete ns shop", "kubectl delete ns shop", "ssh shop-staging rm -rf /srv/shop",
		"psql -h db.staging.acme.example -c 'DROP TABLE orders'", "ssh builder rm -rf /tmp/build", "npm run db:reset",
		"kubectl --context acme-shared delete job reindex",
	} {
		wantAnswer(s, "silent", call)
	}
}

// files gives the text of every file under a folder.
func files(t *testing.T, folder string) map[string]string {
	t.Helper()
	all := map[string]string{}
	testkit.Must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			text, _ := os.ReadFile(path)
			all[path] = string(text)
		}
		return err
	}))
	return all
}

func TestInitGuardsTheWorld(t *testing.T) {
	t.Parallel()
	s := bareWorld(t)
	init := s.Command("relaybay", "init", "--yes")
	init.Dir = s.Path("db")
	said := testkit.Finish(init)
	wantText(t, said.Stdout+said.Stderr, "~/.kube/config", ".env.production", "The guard is in force.", "make ship", "would change shop production")
	wantWorldGuarded(s)
	if written := s.Read("relaybay.toml"); strings.Contains(written, "vault") || strings.Contains(written, "builder") {
		t.Errorf("hosts that nothing speaks for were written:\n%s", written)
	}
	for line := range strings.Lines(said.Stdout) {
		if strings.Contains(line, "vault") {
			wantText(t, line, "nothing ties it to this project")
		}
	}
}

// Each archive in testdata is a project. Its comment sets up git, then says what the hook answers after `init --yes`.
func TestInitGuardsOtherProjects(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/*.txtar")
	testkit.Must(t, err)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			testkit.Must(t, err)
			checkProject(t, txtar.Parse([]byte(strings.ReplaceAll(string(text), "SECRET", planted))))
		})
	}
}

func checkProject(t *testing.T, archive *txtar.Archive) {
	s := testkit.New(t)
	for _, file := range archive.Files {
		s.Write(strings.ReplaceAll(file.Name, planted, "SECRET"), string(file.Data))
	}
	setUp, expectations, _ := strings.Cut(string(archive.Comment), "\n\n")
	for line := range strings.Lines(setUp) {
		switch words := strings.Fields(line); words[0] {
		case "origin":
			s.GitInit(".", words[1])
		case "remote":
			s.Output("git", "remote", "add", words[1], words[2])
		}
	}
	said := s.CLI("init", "--yes")
	written := s.Read("relaybay.toml")
	t.Log(said, written)
	for line := range strings.Lines(expectations) {
		want, subject, _ := strings.Cut(strings.TrimSpace(line), " ")
		if want != "offered" {
			wantAnswer(s, want, subject)
		} else if !strings.Contains(said, subject) || strings.Contains(written, subject) {
			t.Errorf("%s should be offered and not written", subject)
		}
	}
	kept := files(t, s.Data)
	kept["the output"], kept["relaybay.toml"] = said, written
	for name, text := range kept {
		if strings.Contains(text, planted) {
			t.Errorf("a secret was copied into %s", name)
		}
	}
}

func TestASecondInitChangesNothing(t *testing.T) {
	t.Parallel()
	s := bareWorld(t)
	state := func() map[string]string {
		all := files(t, s.Home)
		maps.DeleteFunc(all, func(path, _ string) bool { return strings.HasPrefix(path, s.Data) })
		all["journal"], all["map"] = s.CLI("journal", "--json"), s.CLI("env", "list", "--json")
		return all
	}
	s.CLI("init", "--yes")
	before := state()
	wantText(t, s.CLI("init", "--yes"), "Nothing to change.", "already installed")
	if !maps.Equal(before, state()) {
		t.Error("the second run changed something")
	}
}

func TestInitPrefersAMapToAGuess(t *testing.T) {
	t.Parallel()
	s := testkit.UnregisteredWorld(t)
	written := s.Read("relaybay.toml")
	s.CLI("init", "--yes")
	if s.Read("relaybay.toml") != written {
		t.Error("the project's file was rewritten")
	}
	testkit.Must(t, os.Remove(s.Path("relaybay.toml")))
	s.CLI("init", "--yes")
	wantText(t, s.Read("relaybay.toml"), `slug = "acme-shop"`, "vault")
	wantAnswer(s, "ask", "ssh vault rm -rf /data")
}

func TestInitWritesNothingUnlessItCanFinish(t *testing.T) {
	t.Parallel()
	s := bareWorld(t)
	wantText(t, s.CLI("init", "--dry-run"), "acme-prod", "Would write", "Would install the hook")
	wantText(t, s.Run("relaybay", "init").Stderr, "--yes")
	s.Write("~/.claude/settings.json", "{\n  // mine\n}\n")
	wantText(t, s.Run("relaybay", "init", "--yes").Stderr, "settings.json: line 2")
	if s.Exists("relaybay.toml") || s.Exists("~/.claude.json") || strings.TrimSpace(s.CLI("project", "list", "--json")) != "[]" {
		t.Error("something was written")
	}
}

func TestTwoProjectsOfOneNameAreKeptApart(t *testing.T) {
	t.Parallel()
	s := bareWorld(t)
	s.CLI("init", "--yes")
	s.GitInit("~/other", "git@git.other.example:other/shop.git")
	s.Project = s.Path("~/other")
	s.CLI("init", "--yes")
	wantText(t, s.Read("relaybay.toml"), `slug = "shop-2"`)
}
