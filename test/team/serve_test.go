package team

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/internal/testkit/pgserver"
	"relaybay/pkg/access"
)

func get(t *testing.T, client *http.Client, address string) (status int, body string) {
	t.Helper()
	response, err := client.Get(address)
	testkit.Must(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	testkit.Must(t, err)
	return response.StatusCode, string(text)
}

func TestATeamMovesToPostgreSQLAndItsServerCanBeWatched(t *testing.T) {
	team := onSQLite(t)
	ana := join(team, "ana", access.RoleMember)
	answers(ana, look, "silent")
	ana.CLI("sync")
	testkit.Must(t, team.Stop()) // although her machine is waiting on it
	answers(ana, restart, "ask")

	database := pgserver.ForTest(t)
	named := database.Database(t)
	team.CLI("backup", "team.db")
	team.Setenv("RELAYBAY_DATABASE_URL", named)
	team.CLI("restore", "--yes", "team.db")
	moved := team.Serve("--listen", strings.TrimPrefix(team.URL, "http://"))
	if times := timesJournalled(ana.Sandbox); times[look] != 1 || times[restart] != 1 {
		t.Errorf("after the move the journal has %v", times)
	}

	_, metrics := get(t, http.DefaultClient, moved.URL+"/metrics")
	has(t, metrics, "relaybay_machines 1\n", `relaybay_http_requests_total{route="POST /api/call/Journal",status="200"}`, "relaybay_events_received_total")
	if status, _ := get(t, http.DefaultClient, moved.URL+"/healthz"); status != http.StatusOK {
		t.Errorf("a healthy server gave %d", status)
	}
	if status, page := get(t, http.DefaultClient, moved.URL+"/machines"); status != http.StatusUnauthorized || strings.Contains(page, "ana") {
		t.Errorf("a request with no credential gave %d", status)
	}
	jar, _ := cookiejar.New(nil)
	browser := &http.Client{Jar: jar}
	signedIn, err := browser.PostForm(moved.URL+"/sign-in", url.Values{"token": {ana.Token}})
	testkit.Must(t, err)
	testkit.Must(t, signedIn.Body.Close())
	moved.Kill()
	moved = team.Serve("--listen", strings.TrimPrefix(team.URL, "http://"))
	_, page := get(t, browser, moved.URL+"/machines") // her session is in the database, for any replica
	has(t, page, "ana-laptop")

	database.Kill()
	if status, _ := get(t, http.DefaultClient, moved.URL+"/healthz"); status != http.StatusServiceUnavailable {
		t.Errorf("a server with no database gave %d", status)
	}
	refused(ana.Sandbox, "cannot use its database", "inbox", "list")
	testkit.Must(t, moved.Stop())
	for line := range strings.Lines(team.Log() + moved.Log()) {
		if !json.Valid([]byte(line)) || strings.Contains(line, "rbt_") {
			t.Errorf("the log has %q", line)
		}
	}
	has(t, moved.Log(), `"level":"ERROR"`, `"msg":"stopped"`)
}

func TestAMachineTrustsOnlyTheCertificateItIsToldTo(t *testing.T) {
	t.Parallel()
	source := httptest.NewTLSServer(nil) // for its certificate, which names 127.0.0.1
	source.Close()
	key, err := x509.MarshalPKCS8PrivateKey(source.TLS.Certificates[0].PrivateKey)
	testkit.Must(t, err)
	team := &testkit.Team{Sandbox: testkit.World(t)}
	team.Write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: source.Certificate().Raw})))
	team.Write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	team.Server = team.Serve("--tls-cert", "cert.pem", "--tls-key", "key.pem")

	ana := &testkit.Laptop{Sandbox: testkit.New(t), Token: team.AddPerson("ana", access.RoleMember)}
	refused(ana.AsPerson(), "--ca-cert", "join", "--yes", team.URL)
	ana.AsPerson().CLI("join", "--yes", "--ca-cert", team.Path("cert.pem"), team.URL)
	team.CLI("policy", "set", "guard.mode", "block")
	comesToAnswer(ana, "a change", restart, "deny")
}

func TestJoiningAPlainServerWithoutItsSchemeSaysWhatToType(t *testing.T) {
	t.Parallel()
	team := testkit.NewTeam(t, "")
	ana := &testkit.Laptop{Sandbox: testkit.New(t), Token: team.AddPerson("ana", access.RoleMember)}
	said := ana.AsPerson().Run("relaybay", "join", "--yes", strings.TrimPrefix(team.URL, "http://"))
	has(t, said.Stderr, "start its address with http://")
}
