package status

import (
	"errors"
	"os"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

const other = "~/other"

func TestAProjectIsFoundInEveryCheckout(t *testing.T) {
	t.Parallel()
	clone := func(s *testkit.Sandbox) { git(s, "~/", "clone", "-q", s.Project, s.Path(other)) }
	// Without the file, only the remotes can tell.
	withRemotes := func(namesAndURLs ...string) func(*testkit.Sandbox) {
		return func(s *testkit.Sandbox) {
			s.Write(other+"/infra/main/main.tf", "")
			git(s, other, "init", "-q")
			for i := 0; i < len(namesAndURLs); i += 2 {
				git(s, other, "remote", "add", namesAndURLs[i], namesAndURLs[i+1])
			}
		}
	}
	rename := func(s *testkit.Sandbox) {
		testkit.Must(s.T, os.Rename(s.Project, s.Path(other)))
		s.Project = s.Path(other)
	}
	for name, c := range map[string]struct{ before, after func(*testkit.Sandbox) }{
		"a fork with an upstream":    {after: withRemotes("origin", "git@git.acme.example:ada/till.git", "upstream", origin)},
		"a remote with another name": {after: withRemotes("company", "https://git.acme.example/acme/till")},
		"an ssh alias":               {after: withRemotes("origin", "git@work:acme/till.git")},
		"a shorthand in gitconfig":   {after: withRemotes("origin", "acme:till")},
		"registered through an ssh alias": {
			before: func(s *testkit.Sandbox) { git(s, ".", "remote", "set-url", "origin", "work:acme/till") },
			after:  withRemotes("origin", "https://git.acme.example/acme/till.git"),
		},
		"a fork with only its file": {after: func(s *testkit.Sandbox) {
			clone(s)
			git(s, other, "remote", "set-url", "origin", "git@git.acme.example:ada/till.git")
			s.Write(other+"/relaybay.toml", "# mine\n"+tillMap)
		}},
		"a local clone": {after: func(s *testkit.Sandbox) {
			clone(s)
			testkit.Must(s.T, os.Remove(s.Path(other+"/relaybay.toml")))
		}},
		"a renamed folder":                {after: rename},
		"a renamed folder with no remote": {before: func(s *testkit.Sandbox) { git(s, ".", "remote", "remove", "origin") }, after: rename},
		"a renamed folder outside git":    {before: func(s *testkit.Sandbox) { testkit.Must(s.T, os.RemoveAll(s.Path(".git"))) }, after: rename},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newTill(t)
			s.Write("~/.ssh/config", "Host work\n  HostName git.acme.example\n")
			s.Write("~/.gitconfig", s.Read("~/.gitconfig")+"[url \"git@git.acme.example:acme/\"]\ninsteadOf = acme:\n")
			if c.before != nil {
				c.before(s)
			}
			s.CLI("apply", "--yes")
			s.CLI("install", "--client", "claude")
			s.CLI("policy", "set", "guard.mode", "block") // an unapplied file would only ask
			c.after(s)
			holds := func() {
				wantAnswer(s, other, removeStage, "deny")
				wantAnswer(s, other, destroyPath, "deny")
				wantAnswer(s, other+"/infra", removeStage, "deny")
				wantAnswer(s, other, "serverless remove --stage green", "silent")
			}
			holds()
			if said := mustIn(s, other, "doctor"); strings.Contains(said, "relaybay init") {
				t.Errorf("doctor advises init:\n%s", said)
			}
			mustIn(s, other, "init", "--yes", "--client", "claude")
			holds()
			wantAnswer(s, ".", removeStage, "deny")
			if projects := decode[[]struct{ Root string }](t, s.CLI("project", "list", "--json")); len(projects) != 1 || projects[0].Root != s.Project {
				t.Errorf("after init there, the projects are %+v", projects)
			}
		})
	}
}

func TestARenamedFolderWithNothingToKnowItByGetsAdviceThatWorks(t *testing.T) {
	t.Parallel()
	s := newTill(t)
	git(s, ".", "remote", "remove", "origin")
	s.CLI("init", "--yes", "--client", "claude")
	testkit.Must(t, errors.Join(os.Remove(s.Path("relaybay.toml")), os.Rename(s.Project, s.Path(other))))
	s.Project = s.Path(other)
	const export = "relaybay export --project till > relaybay.toml"
	wantText(t, s.Run("relaybay", "doctor").Stdout, export)
	s.Output("sh", "-c", export+" && relaybay apply --yes")
	wantText(t, s.CLI("project", "list"), s.Project)
}

func TestALookalikeIsNotTheProject(t *testing.T) {
	t.Parallel()
	s := guardedTill(t)
	s.Write("~/.ssh/config", "Host work\n  HostName git.elsewhere.example\n")
	s.GitInit("~/host", "git@work:acme/till.git")
	s.GitInit("~/owner", "git@git.acme.example:ada/till.git")
	s.GitInit("~/slug", "git@git.acme.example:ada/cash.git")
	s.Write("~/slug/relaybay.toml", "[project]\nslug = 'till'\n[[environment]]\nname = 'a'\nkind = 'live'\nhosts = ['cash.example']\n")
	for _, folder := range []string{"~/host", "~/owner", "~/slug"} {
		wantAnswer(s, folder, removeStage, "silent")
	}
	wantText(t, cliIn(s, "~/slug", "apply", "--yes").Stderr, "give this project another slug")
}

func TestEachAppOfAMonorepoHasItsFolder(t *testing.T) {
	t.Parallel()
	s := newTill(t)
	git(s, ".", "rm", "-q", "relaybay.toml")
	s.Write("apps/till/relaybay.toml", tillMap)
	// The second app has the colours the other way round.
	s.Write("apps/stock/relaybay.toml",
		strings.NewReplacer("till", "stock", "blue", "green", "green", "blue", "rehearsal.", "trial.", "infra/main", "deploy").Replace(tillMap))
	s.Write("apps/stock/deploy/main.tf", "")
	commit(s, ".")
	mustIn(s, "apps/till", "apply", "--yes")
	if applied := cliIn(s, "apps/stock", "apply", "--yes"); applied.Status != 0 || applied.Stderr != "" {
		t.Errorf("applying the second app: %+v", applied)
	}
	s.CLI("policy", "set", "guard.mode", "block")
	git(s, "~/", "clone", "-q", s.Project, s.Path(other))
	git(s, "~/", "clone", "-q", s.Project, s.Path("~/fork"))
	git(s, "~/fork", "remote", "set-url", "origin", "git@git.acme.example:ada/till.git")
	const green = "serverless remove --stage green"
	for _, top := range []string{s.Project, other, "~/fork"} {
		wantText(t, wantAnswer(s, top+"/apps/stock", green, "deny").Reason, "stock")
		wantAnswer(s, top+"/apps/stock", removeStage, "silent")
		wantAnswer(s, top+"/apps/till", removeStage, "deny")
		wantAnswer(s, top+"/apps/till", green, "silent")
		wantAnswer(s, top, "cd apps/stock && "+green, "deny")
		wantAnswer(s, top, green, "deny")
		wantAnswer(s, top, "terraform -chdir=apps/stock/deploy destroy", "deny")
		wantAnswer(s, top+"/apps/stock/deploy", "terraform destroy", "deny")
		wantAnswer(s, top, destroyPath, "deny") // the first app's path is written from the top
		wantText(t, mustIn(s, top+"/apps/stock", "export"), `slug = "stock"`)
	}
	if s.CLI("init", "--yes", "--client", "claude"); s.Exists("relaybay.toml") {
		t.Error("init at the top wrote a second file for an app")
	}
	s.Write("apps/stock/relaybay.toml", s.Read("apps/stock/relaybay.toml")+ledgerEntry)
	wantAnswer(s, ".", dropLedger, "ask")
	// No edit of its file takes an app's folder from it.
	s.Write("apps/stock/relaybay.toml", tillMap)
	wantAnswer(s, "apps/stock", green, "deny")
}
