package testkit

import (
	"bufio"
	"os"
	"strings"
	"sync"
)

// Dashboard is a running `relaybay ui`.
type Dashboard struct {
	// Link signs in once, and Origin is its start.
	Link, Origin string
	// Stop ends it as Ctrl-C does. The test's end does so too.
	Stop func() error
}

// Dashboard starts `relaybay ui` on a free port of loopback.
func (s *Sandbox) Dashboard(flags ...string) *Dashboard {
	s.T.Helper()
	ui := s.Command("relaybay", append([]string{"ui", "--listen", "127.0.0.1:0", "--no-open"}, flags...)...)
	ui.Stderr = os.Stderr
	out, err := ui.StdoutPipe()
	Must(s.T, err)
	Must(s.T, ui.Start())
	d := &Dashboard{Stop: sync.OnceValue(func() error {
		_ = ui.Process.Signal(os.Interrupt) // Wait says how it ended
		return ui.Wait()
	})}
	s.T.Cleanup(func() {
		if err := d.Stop(); err != nil {
			s.T.Errorf("the dashboard did not shut down cleanly: %v", err)
		}
	})
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if origin, _, found := strings.Cut(strings.TrimSpace(lines.Text()), "/sign-in"); found {
			d.Link, d.Origin = strings.TrimSpace(lines.Text()), origin
			return d
		}
	}
	s.T.Fatal("relaybay ui printed no link")
	return nil
}
