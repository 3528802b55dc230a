package cli_test

import (
	"bufio"
	"errors"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

func TestFollowPrintsEachEventOnceAsItArrives(t *testing.T) {
	s := testkit.World(t)
	s.Ask("kubectl --context acme-prod get pod first")
	follow := s.Command("relaybay", "journal", "--follow", "--json", "--type", "live.action")
	out, err := follow.StdoutPipe()
	testkit.Must(t, errors.Join(err, follow.Start()))
	defer func() { _, _ = follow.Process.Kill(), follow.Wait() }()
	lines := bufio.NewScanner(out)
	for _, step := range [][2]string{{"first", "second"}, {"second", "third"}, {"third", "last"}} {
		if !lines.Scan() || !strings.Contains(lines.Text(), "get pod "+step[0]) {
			t.Fatalf("expected the %s call, got %q", step[0], lines.Text())
		}
		s.Ask("kubectl --context acme-prod get pod " + step[1])
	}
}
