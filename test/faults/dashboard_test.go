//go:build unix

package faults_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"strings"

	"relaybay/internal/testkit"
)

// openActivity starts the dashboard on loopback and signs in. The function loads Activity, which takes in the spool.
func openActivity(s *testkit.Sandbox) func() error {
	s.T.Helper()
	ui := s.Command("relaybay", "ui", "--listen", "127.0.0.1:0", "--no-open")
	out, err := ui.StdoutPipe()
	testkit.Must(s.T, errors.Join(err, ui.Start()))
	s.T.Cleanup(func() { testkit.Must(s.T, errors.Join(ui.Process.Signal(os.Interrupt), ui.Wait())) })
	link := ""
	for lines := bufio.NewScanner(out); !strings.HasPrefix(link, "http://127.0.0.1:") && lines.Scan(); {
		link = strings.TrimSpace(lines.Text())
	}
	site, err := url.Parse(link)
	jar, jarErr := cookiejar.New(nil)
	testkit.Must(s.T, errors.Join(err, jarErr))
	client := &http.Client{Jar: jar}
	load := func(address string) error {
		response, err := client.Get(address)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		page, err := io.ReadAll(response.Body)
		if response.StatusCode != http.StatusOK || !strings.Contains(string(page), "acme-shop") {
			return fmt.Errorf("the dashboard answered %s: %.300s", response.Status, page)
		}
		return err
	}
	testkit.Must(s.T, load(link))
	return func() error { return load("http://" + site.Host + "/activity") }
}
