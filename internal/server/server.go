// Package server is a team's server: the dashboard and the machines' API over one store. All that it knows is in that store,
// so several can run on one database. It never runs an agent, and a request without a credential is nobody.
package server

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"relaybay/internal/api"
	"relaybay/internal/node"
	"relaybay/internal/notify"
	"relaybay/internal/web"
	"relaybay/pkg/store"
)

// upkeepEvery is how often a server on a home's store looks for an edit of policy.toml.
const upkeepEvery = 500 * time.Millisecond

// batchesAtOnce is enough for the store to fill one transaction while it commits another.
const batchesAtOnce = 32

// Server is a team server that is listening.
type Server struct {
	*web.Server
	store *store.Store
	// home is nil on a database of its own.
	home     *node.Node
	log      *slog.Logger
	fleets   *fleets
	attempts attempts
	metrics  *measures
	// intakes holds a place for each batch being taken in. The rest queue here, in order, and leave the database to people.
	intakes chan struct{}
	// closing ends when the server begins to shut down.
	closing context.Context
	close   context.CancelFunc
}

// Listen opens the server's socket. Home is the node whose store this is, or nil.
func Listen(ctx context.Context, st *store.Store, home *node.Node, options web.Options, log *slog.Logger) (_ *Server, err error) {
	s := newServer(ctx, st, log)
	s.home, s.attempts.behindProxy = home, options.ProxyURL != ""
	st.OnNotice = nil // the server posts them itself
	options.Keeper, options.Log = st.Browsers(), log
	options.Around = func(dashboard http.Handler) http.Handler { return s.observed(s.routes(dashboard)) }
	if s.Server, err = web.ListenForTeam(ctx, st, options); err != nil {
		return nil, err
	}
	return s, nil
}

func newServer(ctx context.Context, st *store.Store, log *slog.Logger) *Server {
	s := &Server{store: st, log: log, fleets: &fleets{store: st}, intakes: make(chan struct{}, batchesAtOnce)}
	s.metrics = newMeasures(s.fleets)
	s.closing, s.close = context.WithCancel(context.WithoutCancel(ctx))
	return s
}

func (s *Server) routes(dashboard http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", dashboard)
	mux.Handle("POST /sign-in", s.attempts.limit(dashboard))
	mux.HandleFunc("GET /healthz", s.health)
	mux.HandleFunc("GET /metrics", s.metrics.write)
	for route, handler := range s.apiRoutes() {
		if route == api.JoinRoute {
			mux.Handle(route, s.attempts.limit(handler))
		} else {
			mux.Handle(route, handler)
		}
	}
	mux.Handle(api.Prefix, endpoint(unknownRoute))
	return mux
}

// Serve answers until the context ends, then lets the requests in progress finish.
func (s *Server) Serve(ctx context.Context) error {
	var work sync.WaitGroup
	defer work.Wait()
	defer s.close()
	defer context.AfterFunc(ctx, s.close)()
	work.Go(func() { s.fleets.watch(s.closing, s.log) })
	work.Go(s.postNotices)
	if s.home != nil {
		work.Go(s.keepUpHome)
	}
	s.log.Info("serving", "url", s.URL())
	defer s.log.Info("stopped")
	return s.Server.Serve(ctx)
}

func (s *Server) postNotices() {
	if s.home != nil {
		// While this is held, a command run on the same home leaves its notices to the server.
		lock := s.home.NoticeLock()
		if taken, _ := lock.TryLockContext(s.closing, upkeepEvery); taken {
			defer lock.Close()
		}
	}
	notify.Sender{Store: s.store, Dashboard: s.URL, Log: s.log, Posted: s.metrics.posted}.Run(s.closing)
}

func (s *Server) keepUpHome() {
	for ticks := time.Tick(upkeepEvery); ; {
		select {
		case <-s.closing.Done():
			return
		case <-ticks:
			_ = s.home.RecordHandEdit(s.closing) // a store that fails is logged by the fleets' watch
		}
	}
}

// healthPatience is shorter than a load balancer's usual patience, so that it hears a no rather than nothing.
const healthPatience = 2 * time.Second

func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), healthPatience)
	defer cancel()
	switch _, err := s.store.Revision(ctx); {
	case s.closing.Err() != nil:
		http.Error(w, "shutting down", http.StatusServiceUnavailable)
	case err != nil:
		http.Error(w, "the database cannot be reached", http.StatusServiceUnavailable)
	default:
		_, _ = w.Write([]byte("ok\n"))
	}
}
