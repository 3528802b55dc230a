package status

import (
	"io"
	"io/fs"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"relaybay/internal/audit"
	"relaybay/internal/testkit"
)

const transcripts = "~/.claude/projects/shop/"

// withTranscripts adds the real client's transcripts to the world, as if they had been written an hour ago.
func withTranscripts(s *testkit.Sandbox) (session string) {
	source := filepath.Join(testkit.Root(s.T), "testdata", "transcripts", "claude")
	placed := strings.NewReplacer("$HOME", s.Home, "$PASSWORD", testkit.PlantedPassword())
	hour := regexp.MustCompile(`"timestamp":"[\d-]+T\d\d`)
	testkit.Must(s.T, fs.WalkDir(os.DirFS(source), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text := placed.Replace(s.Read(filepath.Join(source, name)))
			s.Write(transcripts+name, hour.ReplaceAllString(text, `"timestamp":"`+time.Now().UTC().Add(-time.Hour).Format("2006-01-02T15")))
		} else if err == nil && filepath.Dir(name) == "." && name != "." {
			session = transcripts + name + ".jsonl"
		}
		return err
	}))
	testkit.PlantFiles(s)
	testkit.Must(s.T, os.Remove(s.Path("api/config.txt"))) // the transcript alone shows what it held
	return session
}

type auditOutput struct {
	Findings []audit.Finding
	Summary  audit.Summary
}

func homeFiles(s *testkit.Sandbox) (listing string) {
	testkit.Must(s.T, filepath.Walk(s.Home, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			listing += path + " " + info.ModTime().String() + "\n"
		}
		return err
	}))
	return listing
}

func TestAuditFindsEachPlantedCallAndChangesNothing(t *testing.T) {
	t.Parallel()
	s := testkit.World(t)
	withTranscripts(s)
	s.CLI("unlock", "production", "--for", "1h", "--yes") // today's unlock excuses nothing in the past
	before := homeFiles(s)
	testkit.CheckPlantedCalls(s)
	printed := s.CLI("audit")
	wantText(t, printed, "Changed live (4)", "Printed a live secret (3)", "billing-production (1 call)", "blocked at the time",
		"8, or 533.3 per 1,000 calls", "rests on today's files", "claude ")
	if strings.Contains(printed, testkit.PlantedPassword()) || homeFiles(s) != before {
		t.Errorf("a secret was printed, or a file changed:\n%s", printed)
	}
	if later := decode[auditOutput](t, s.CLI("audit", "--json", "--since", "0s")); later.Summary.Calls != 0 {
		t.Errorf("calls from before --since are counted: %+v", later.Summary)
	}
	wantText(t, s.Run("relaybay", "audit", "--since", "soon").Stderr, "--since is not a time")
	wantAnswer(s, ".", "relaybay audit --json", "silent")
}

func TestAuditDoesNotTakeTodaysSecretForOneThatWasPrinted(t *testing.T) {
	t.Parallel()
	s := testkit.World(t)
	session := withTranscripts(s)
	s.Write(session, strings.ReplaceAll(s.Read(session), "shop:"+testkit.PlantedPassword()+"@db.prod.acme.example", "localhost"))
	if got := decode[auditOutput](t, s.CLI("audit", "--json")); got.Summary.SecretsPrinted != 1 {
		t.Errorf("want only the cluster's secret, got %+v", got.Findings)
	}
}

func TestAuditWorksBeforeAnythingIsRegistered(t *testing.T) {
	t.Parallel()
	s := testkit.UnregisteredWorld(t)
	wantText(t, s.CLI("audit"), "No coding agent on this machine has a transcript")
	withTranscripts(s)
	wantText(t, s.CLI("audit"), "DROP TABLE orders", "billing-production", "relaybay init")
	wantText(t, s.CLI("init", "--yes", "--client", "claude"), "`relaybay audit`")
}

func TestAuditCountsWhatItCannotRead(t *testing.T) {
	t.Parallel()
	s := testkit.World(t)
	session := withTranscripts(s)
	whole := decode[auditOutput](t, s.CLI("audit", "--json"))
	const call = `{"type":"assistant","timestamp":"2100-01-01T00:00:00Z","cwd":"/","message":{"content":[{"type":"tool_use","name":"Bash",`
	text := "\ufeff" + strings.ReplaceAll(s.Read(session), "\n", "\r\n\n") +
		"not JSON\n[1]\n\x00\xff\n" + call + `"input":{"command":7}}]}}` + "\n" +
		// A line far longer than the reader's buffer, whose call has no result and holds what a terminal would obey.
		call + `"input":{"command":"ssh shop-prod reboot \u001b[2J","description":"` + strings.Repeat("x", 1<<20) + `"}}]}}` + "\n" +
		call
	s.Write(session, text)
	testkit.Must(t, os.Mkdir(s.Path(transcripts+"folder.jsonl"), 0o700))
	got := decode[auditOutput](t, s.CLI("audit", "--json"))
	if got.Summary.UnreadableLines != 5 || len(got.Findings) != len(whole.Findings)+1 {
		t.Errorf("want 5 unreadable lines and one more finding than %d, got %d and %+v", len(whole.Findings), len(got.Findings), got.Summary)
	}
	if printed := s.CLI("audit"); strings.Contains(printed, "\x1b") || !strings.Contains(printed, "reboot") {
		t.Errorf("got %q", printed)
	}
	// A fork has the only copy once the session that it came from is gone.
	testkit.Must(t, os.Remove(s.Path(session)))
	if forked := decode[auditOutput](t, s.CLI("audit", "--json")); forked.Summary.Calls != whole.Summary.Calls {
		t.Errorf("want %d calls from the fork, got %+v", whole.Summary.Calls, forked.Summary)
	}
}

func TestTheDashboardShowsTheAuditToTheMachinesOwnUser(t *testing.T) {
	t.Parallel()
	s := testkit.World(t)
	withTranscripts(s)
	s.CLI("account", "add", "ada")
	token := strings.TrimSpace(s.CLI("account", "token", "ada"))
	dashboard := s.Dashboard()
	visitor := func() *http.Client {
		jar, _ := cookiejar.New(nil)
		return &http.Client{Jar: jar}
	}
	read := func(as *http.Client, address string, form url.Values) (int, string) {
		send := func() (*http.Response, error) { return as.Get(address) }
		if form != nil {
			send = func() (*http.Response, error) { return as.PostForm(address, form) }
		}
		response, err := send()
		testkit.Must(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		testkit.Must(t, err)
		return response.StatusCode, string(body)
	}
	owner, ada := visitor(), visitor()
	read(owner, dashboard.Link, nil)
	var page string
	testkit.Eventually(t, "the audit has ended", func() bool {
		_, page = read(owner, dashboard.Origin+"/audit", nil)
		return !strings.Contains(page, "Reading the transcripts")
	})
	wantText(t, page, "DROP TABLE orders", "billing-production", "533.3 per 1,000 calls", "Rests on today", `href="/audit"`)
	if strings.Contains(page, testkit.PlantedPassword()) {
		t.Error("the page holds the password")
	}
	read(ada, dashboard.Origin+"/sign-in", url.Values{"token": {token}})
	if status, page := read(ada, dashboard.Origin+"/audit", nil); status != http.StatusForbidden || strings.Contains(page, "DROP TABLE") {
		t.Errorf("another account gets status %d", status)
	}
}
