package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"relaybay/internal/testkit"
	"relaybay/pkg/home"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
)

// publish makes a home whose snapshot holds one project, with one live environment.
func publish(t *testing.T, live policy.Environment) Subject {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	root, _ := snapshot.Place(t.TempDir())
	subject := Subject{Home: home.Dir(t.TempDir()), Dir: root, Caller: "claude"}
	live.Name, live.Kind = "customers", policy.Live
	writer, err := snapshot.Lock(t.Context(), subject.Home)
	testkit.Must(t, err)
	defer writer.Release()
	testkit.Must(t, errors.Join(os.WriteFile(subject.Home.Database(), []byte("unread"), 0o600),
		writer.Stage(snapshot.Contents{Projects: []policy.Project{{Slug: "till", Root: root, Environments: []policy.Environment{live}}}})))
	testkit.Must(t, writer.Publish())
	return subject
}

func says(report *Report, text string) bool {
	return slices.ContainsFunc(report.Checks, func(c Check) bool { return strings.Contains(c.Detail, text) })
}

func TestAnEntryThatWouldNowBeRefusedIsNamed(t *testing.T) {
	subject := publish(t, policy.Environment{SSH: []policy.SSH{{Alias: "deploy@box"}}})
	if report := Examine(t.Context(), subject); !says(report, "ssh[0].alias") {
		t.Errorf("got %+v", report.Checks)
	}
	subject.MaySee = func(string) bool { return false }
	if report := Examine(t.Context(), subject); says(report, "till") {
		t.Errorf("a hidden project is spoken of: %+v", report.Checks)
	}
}

func TestAHurriedExamTakesTheKeptDiscoveryUntilTheTopChanges(t *testing.T) {
	subject := publish(t, policy.Environment{Hosts: []string{"till.example"}})
	subject.Hurried = true
	keep := func(age time.Duration) {
		found := candidate{Kind: "hosts", Title: "kept.example", Sources: []string{"deep/.env"}, InProject: true}
		found.Entry.Hosts = []string{found.Title}
		data, _ := json.Marshal(discovery{time.Now().Add(-age), digestOfFiles(subject.Dir), []candidate{found}})
		path := keptPath(subject.Home, subject.Dir)
		testkit.Must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)))
	}
	for age, outdated := range map[time.Duration]bool{0: false, time.Hour: true} {
		keep(age)
		late, cancel := context.WithCancel(t.Context())
		cancel()
		if report := Examine(late, subject); report.LiveCovered || !says(report, "kept.example") || report.Outdated != outdated {
			t.Errorf("kept for %v: %+v", age, report)
		}
	}
	testkit.Must(t, os.WriteFile(filepath.Join(subject.Dir, ".env.production"), []byte("DATABASE_URL=postgres://new.example/a\n"), 0o600))
	if report := Examine(t.Context(), subject); says(report, "kept.example") || !says(report, "new.example") {
		t.Errorf("after a change at the top: %+v", report.Checks)
	}
}
