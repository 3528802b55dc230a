package team

import (
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/internal/testkit/pgserver"
	"relaybay/pkg/access"
)

// network is a load balancer in front of the replicas, which can be cut, or lose the answers to requests that it has passed on.
type network struct {
	*httptest.Server
	cut, losesAnswers atomic.Bool
	// lost counts the batches of events that were stored and whose answer was lost.
	lost, turn atomic.Int64
}

func newNetwork(t *testing.T, replicas ...string) *network {
	n := &network{}
	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			replica, _ := url.Parse(replicas[n.turn.Add(1)%int64(len(replicas))])
			r.SetURL(replica)
		},
		ModifyResponse: func(r *http.Response) error {
			if !n.losesAnswers.Load() {
				return nil
			}
			if r.StatusCode == http.StatusNoContent && strings.HasSuffix(r.Request.URL.Path, "/events") {
				n.lost.Add(1)
			}
			return io.ErrUnexpectedEOF
		},
		ErrorLog: log.New(io.Discard, "", 0),
	}
	n.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if n.cut.Load() {
			panic(http.ErrAbortHandler)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		n.cut.Store(true)
		n.CloseClientConnections()
		n.Close()
	})
	return n
}

// worker is a machine whose agent keeps calling, and which remembers what it has been told.
type worker struct {
	*testkit.Laptop
	name  string
	calls atomic.Int64
	// guarded holds the hosts that its hook has asked about. None may ever pass again.
	guarded map[int64]bool
}

func (w *worker) command(call int64) string { return fmt.Sprintf("%s %s-%d", look, w.name, call) }

func rebootOf(host int64) string { return fmt.Sprintf("ssh box-%d.acme.example sudo reboot", host) }

func (w *worker) step(random *rand.Rand, hosts int64) {
	w.Send(w.ToolCall(testkit.Case{Command: w.command(w.calls.Load())}))
	host := random.Int64N(hosts + 1)
	switch answer := w.Send(w.ToolCall(testkit.Case{Command: rebootOf(host)})).Answer; {
	case answer == "ask":
		w.guarded[host] = true
	case answer != "silent" || w.guarded[host]:
		w.T.Errorf("%s got %s for host %d; asked before: %v", w.name, answer, host, w.guarded[host])
	}
	w.calls.Add(1)
}

func TestNothingIsLostDoubledOrLoosenedByAFault(t *testing.T) {
	t.Parallel()
	database := pgserver.ForTest(t)
	team := testkit.NewTeam(t, database.Database(t))
	replicas := []*testkit.Server{team.Server, team.Serve()}
	net := newNetwork(t, replicas[0].URL, replicas[1].URL)
	admin := testkit.Join(t, net.URL, "admin", team.AddPerson("ada", access.RoleAdmin)).AsPerson()
	var workers []*worker
	for _, name := range []string{"ana", "ben"} {
		workers = append(workers, &worker{Laptop: testkit.Join(t, net.URL, name, team.AddPerson(name, access.RoleMember)), name: name, guarded: map[int64]bool{}})
	}

	var hosts atomic.Int64
	var acknowledged []int64
	var done atomic.Bool
	var working sync.WaitGroup
	finish := sync.OnceFunc(func() { done.Store(true); working.Wait() })
	defer finish()
	for i, w := range workers {
		working.Go(func() {
			for random := rand.New(rand.NewPCG(16, uint64(i))); !done.Load(); {
				w.step(random, hosts.Load())
			}
		})
	}
	// goOn has an admin try one change, and each machine make a few more calls.
	goOn := func() {
		host := hosts.Add(1)
		if admin.Run("relaybay", "env", "set", "production", "--host", fmt.Sprintf("box-%d.acme.example", host)).Status == 0 {
			acknowledged = append(acknowledged, host)
		}
		for _, w := range workers {
			until := w.calls.Load() + 3
			testkit.Eventually(t, w.name+" has gone on", func() bool { return w.calls.Load() >= until })
		}
	}
	crash := func(i int) (mend func()) {
		replicas[i].Kill()
		return func() { replicas[i] = team.Serve("--listen", strings.TrimPrefix(replicas[i].URL, "http://")) }
	}
	for _, fault := range []func() (mend func()){
		func() func() { return crash(0) },
		func() func() {
			net.losesAnswers.Store(true)
			testkit.Eventually(t, "an acknowledgement has been lost", func() bool { return net.lost.Load() > 0 })
			return func() { killSync(workers[0].Laptop); net.losesAnswers.Store(false) }
		},
		func() func() {
			database.Kill()
			return func() { testkit.Must(t, database.Restart()) }
		},
		func() func() {
			net.cut.Store(true)
			net.CloseClientConnections()
			killSync(workers[1].Laptop)
			return func() { net.cut.Store(false) }
		},
		func() func() { return crash(1) },
	} {
		goOn()
		mend := fault()
		goOn()
		mend()
	}
	goOn()
	finish()

	if len(acknowledged) < 2 {
		t.Fatalf("only the changes %v were acknowledged", acknowledged)
	}
	for _, w := range workers {
		for _, host := range acknowledged {
			comesToAnswer(w.Laptop, fmt.Sprint("host ", host), rebootOf(host), "ask")
		}
		var times map[string]int
		testkit.Eventually(t, "the last call of "+w.name+" has arrived", func() bool {
			times = timesJournalled(team.Sandbox, "--machine", w.name, "--verdict", "pass")
			return times[w.command(w.calls.Load()-1)] > 0
		})
		for call := range w.calls.Load() {
			if times[w.command(call)] != 1 {
				t.Errorf("%s is in the journal %d times", w.command(call), times[w.command(call)])
			}
		}
		t.Logf("%s made %d calls; %d acknowledgements were lost", w.name, w.calls.Load(), net.lost.Load())
	}
}
