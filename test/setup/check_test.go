package setup

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

// shipping is a project with one command of each sort: it changes live, reads it, or stays here.
func shipping(t *testing.T) *testkit.Sandbox {
	t.Helper()
	s := testkit.New(t)
	s.GitInit(".", "git@github.com:acme/shop.git")
	s.Write("fly.toml", `app = "shop-production"`)
	s.Write("Makefile", "wipe:\n\tfly volumes destroy vol_1\nlogs:\n\tfly logs\n")
	s.Write("web/package.json", `{"scripts": {"lint": "eslint ."}}`)
	return s
}

func TestInitEndsWithTheProjectsOwnCommands(t *testing.T) {
	t.Parallel()
	_, end, _ := strings.Cut(shipping(t).CLI("init", "--yes"), "The guard is in force.")
	wantText(t, end, "make wipe", "make logs", "ask: ")
	if strings.Contains(end, "lint") || strings.Contains(end, "example") {
		t.Errorf("it ends with a command that is not the project's, or does not reach live:\n%s", end)
	}
}

func TestCheckAllJudgesEveryCommand(t *testing.T) {
	t.Parallel()
	s := shipping(t)
	s.CLI("init", "--yes")
	var judged []struct{ Command, Source, Verdict string }
	testkit.Must(t, json.Unmarshal([]byte(s.CLI("check", "--all", "--json")), &judged))
	if got, want := fmt.Sprint(judged), "[{make wipe Makefile ask} {make logs Makefile pass} {cd web && npm run lint web/package.json pass}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	s.Project = s.Path("web")
	wantText(t, s.CLI("check", "--all"), "make wipe", "Of 3 commands, 2 would reach live")
}

func TestExitCodes(t *testing.T) {
	t.Parallel()
	s := shipping(t)
	s.CLI("init", "--yes")
	want := func(status int, line string) {
		t.Helper()
		if got := s.Run("relaybay", strings.Fields(line)...); got.Status != status {
			t.Errorf("%s: got status %d, want %d. %s%s", line, got.Status, status, got.Stdout, got.Stderr)
		}
	}
	want(0, "check -- make wipe")
	want(1, "check --exit-code -- make wipe")
	want(1, "check --json --exit-code -- make wipe")
	want(0, "check --exit-code -- make logs")
	want(1, "check --all --exit-code")
	want(2, "check --all -- make wipe")
	want(0, "apply --dry-run --exit-code")
	want(2, "apply --exit-code")
	s.Write("relaybay.toml", s.Read("relaybay.toml")+"\n[[environment]]\nname = 'qa'\nkind = 'test'\n")
	want(0, "apply --dry-run")
	want(1, "apply --dry-run --exit-code")
	s.CLI("apply", "--yes")
	want(0, "apply --dry-run --exit-code")
}
