//go:build unix

package faults_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

// dashboardPages signs in to a sandbox's dashboard, and gives a function that fetches a page of it.
func dashboardPages(t *testing.T, s *testkit.Sandbox) func(path string) string {
	dashboard := s.Dashboard()
	jar, _ := cookiejar.New(nil) // without options it cannot fail
	fetch := func(address string) string {
		response, err := (&http.Client{Jar: jar}).Get(address)
		testkit.Must(t, err)
		defer response.Body.Close()
		page, err := io.ReadAll(response.Body)
		testkit.Must(t, err)
		return string(page)
	}
	fetch(dashboard.Link)
	return func(path string) string { return fetch(dashboard.Origin + path) }
}

func TestAPersonFindsWhatToRotate(t *testing.T) {
	s := testkit.World(t)
	s.Ask("kubectl --context acme-prod get pods")
	s.Ask("kubectl --context acme-prod delete pod web-0 && kubectl --context acme-prod get secret stripe -o yaml")
	s.CLI("policy", "set", "guard.protect_secrets", "false", "--yes")
	if reply := s.Ask("heroku config -a acme-shop-live"); reply.Answer != "silent" {
		t.Errorf("with protect_secrets off the answer is %s", reply.Answer)
	}
	page := dashboardPages(t, s)
	for where, listed := range map[string]string{
		"the journal": s.CLI("journal", "--reveals"), "a search": s.CLI("journal", "--reveals", "--search", "acme", "--json"),
		"Activity": page("/activity?reveals=true"), "the export": page("/activity/export.csv?reveals=true"),
	} {
		if !strings.Contains(listed, "secret stripe") || !strings.Contains(listed, "heroku config") || strings.Contains(listed, "get pods") {
			t.Errorf("%s gives\n%s", where, listed)
		}
	}
}
