package store_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"relaybay/internal/node"
	"relaybay/internal/testkit"
	"relaybay/internal/testkit/spooled"
	"relaybay/pkg/config"
	"relaybay/pkg/home"
	"relaybay/pkg/policy"
	"relaybay/pkg/spool"
	"relaybay/pkg/store"
)

// noFileHolds fails if any file in a home holds one of some texts, in any letter case.
func noFileHolds(t *testing.T, dir home.Dir, texts ...string) {
	t.Helper()
	files, err := filepath.Glob(dir.Path("*"))
	testkit.Must(t, err)
	for _, file := range files {
		data, _ := os.ReadFile(file) // a folder holds nothing
		for _, text := range texts {
			if strings.Contains(strings.ToLower(string(data)), strings.ToLower(text)) {
				t.Errorf("%s holds %s", filepath.Base(file), text)
			}
		}
	}
}

func TestAStoreOfTheFirstReleaseLosesItsSecretsAndNoEvent(t *testing.T) {
	password, key := "Autumn"+"2931k", strings.Repeat("Qv8"+"hZ3"+"kTw", 3)
	read := func(name string) string {
		text, err := os.ReadFile(name)
		testkit.Must(t, err)
		return strings.NewReplacer("§lower", strings.ToLower(password), "§", password, "¶lower", strings.ToLower(key), "¶", key).Replace(string(text))
	}
	dir, ctx := home.Dir(t.TempDir()), t.Context()
	old, err := sql.Open("sqlite", dir.Database())
	testkit.Must(t, err)
	_, err = old.ExecContext(ctx, read("migrations/0001_core.sql")+read("migrations/0001_core.sqlite.sql")+read("migrations/0002_access.sql")+
		read("testdata/leaky-store.sql")+"UPDATE accounts SET login = 'ann'; PRAGMA user_version = 2")
	testkit.Must(t, err)
	testkit.Must(t, old.Close())
	testkit.Must(t, os.WriteFile(dir.Path("spool"), []byte(read("testdata/leaky-spool")), 0o600))

	opened, err := node.Open(ctx, dir)
	testkit.Must(t, err)
	defer opened.Close()
	noFileHolds(t, dir, password, key, "plainword")

	s := opened.As(store.Identity{Door: store.DoorCLI})
	for search, want := range map[string]int{"": 16, password: 0, key[:9]: 0, "etcdctl [masked]": 6, "livzxcvbnmlkjhgfdsap": 2} {
		page, err := s.Journal(ctx, store.Filter{Search: search})
		if testkit.Must(t, err); len(page.Events) != want {
			t.Errorf("a search for %q gives %d events, want %d", search, len(page.Events), want)
		}
	}
	project, err := s.Project(ctx, "acme-shop")
	testkit.Must(t, err)
	edge := &project.Environments[3].Environment
	if faults := config.StoredFaults(edge); len(faults) != 3 || edge.Identifiers()[0].Name != "db.edge.example" {
		t.Errorf("doctor is told %v, and the guard knows %v", faults, edge.Identifiers())
	}
}

func TestPruningLeavesNoBytes(t *testing.T) {
	s := openShop(t)
	const word = "ξψζωθφ" // its three-letter pieces are in the search index
	_, err := spool.Append(s.dir, spool.Event{Type: spool.LiveAction, At: s.now.Add(-time.Hour), Project: "acme-shop", Route: spooled.Text(word)})
	testkit.Must(t, err)
	s.must(s.Prune(t.Context(), s.now.Add(-time.Minute), anyway))
	noFileHolds(t, s.dir, word, "ψζω", "ωθφ", "ξψζ")
}

func TestADetectorAddedLaterWithholdsWhatItFinds(t *testing.T) {
	s := openShop(t)
	testkit.Must(t, s.set(anyway, "notes", "sign in with acme_1234"))
	s.must(s.EditPolicy(t.Context(), anyway, func(p *policy.Policy) error {
		p.Secrets.Detectors = []policy.Detector{{ID: "own", Pattern: `acme_\d{4}`}}
		return nil
	}))
	if got := s.production().Notes; got != "sign in with [masked]" {
		t.Errorf("the notes are served as %q", got)
	}
}
