package cli_test

import (
	"path/filepath"
	"regexp"
	"testing"

	"relaybay/internal/testkit"
)

func TestTheDemoShowsTheMainJob(t *testing.T) {
	s := testkit.New(t)
	s.Link("mktemp", testkit.Need(t, "mktemp"))
	output := s.Output("sh", filepath.Join(testkit.Root(t), "scripts", "demo.sh"), s.Bin)
	story := regexp.MustCompile(`(?s)Applied acme-shop.*"level":"read".*"context":"acme-prod".*hook: \(silent\).*rollout restart.*hook: ask: .*hook: ask: ` +
		`.*Accepted proposal 1.*destroy +ask +not run.*write +ask +not run`)
	if !story.MatchString(output) {
		t.Error(output)
	}
}
