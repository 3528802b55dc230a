// Package web is the dashboard's server. A request passes through gate (who gets in) and visit (as whom, and how
// a refusal is shown) to a handler in pages, which calls the store and fills a template of view.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"relaybay/internal/node"
	"relaybay/internal/steering"
	"relaybay/internal/web/gate"
	"relaybay/internal/web/pages"
	"relaybay/internal/web/visit"
	"relaybay/pkg/store"
)

const (
	maxHeaderBytes = 64 << 10
	headerTimeout  = 10 * time.Second
	requestTimeout = 30 * time.Second
	idleTimeout    = 2 * time.Minute
	shutdownGrace  = 3 * time.Second
)

// AddressFile says where a home's dashboard listens.
const AddressFile = "ui-address"

// Server is a dashboard that is listening.
type Server struct {
	http     *http.Server
	listener net.Listener
	site     gate.Site
	gate     *gate.Gate
	// addressFile tells the guard where the dashboard is, so that it can deny an agent's post to it.
	addressFile string
}

// Listen opens the dashboard's socket. Serve answers on it.
func Listen(ctx context.Context, machine *node.Node, options Options) (*Server, error) {
	if _, err := machine.As(store.Identity{Door: store.DoorDashboard, Token: options.Token}).Me(ctx); err != nil {
		return nil, err
	}
	s, err := listen(ctx, machine.As, steering.Handler(machine.Store, machine), options)
	if err != nil {
		return nil, err
	}
	s.addressFile = machine.Home().Path(AddressFile)
	if err := os.WriteFile(s.addressFile, []byte(s.addressLine()), 0o600); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start the dashboard: %w", err), s.listener.Close())
	}
	return s, nil
}

// ListenForTeam is Listen for a team server, which is nobody's machine: it reads no checkout and runs no agent.
func ListenForTeam(ctx context.Context, st *store.Store, options Options) (*Server, error) {
	sessionOf := func(identity store.Identity) *node.Session { return &node.Session{Session: st.As(identity)} }
	return listen(ctx, sessionOf, steering.Handler(st, nil), options)
}

func listen(ctx context.Context, sessionOf func(store.Identity) *node.Session, gitHub http.Handler, options Options) (*Server, error) {
	listener, site, err := options.listen(ctx)
	if err != nil {
		return nil, err
	}
	s := &Server{listener: listener, site: site}
	if s.gate, err = gate.New(site, cmp.Or[gate.Keeper](options.Keeper, gate.NewMemory(time.Now))); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start the dashboard: %w", err), listener.Close())
	}
	router := visit.NewRouter(s.gate, sessionOf, options.Token)
	pages.Register(router)
	mux := http.NewServeMux()
	mux.Handle("/", router.Handler())
	mux.Handle("/webhooks/github", gitHub) // outside the gate: its signature is its credential
	s.http = &http.Server{
		Handler: mux, MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: requestTimeout, WriteTimeout: requestTimeout, IdleTimeout: idleTimeout,
	}
	if options.Around != nil {
		s.http.Handler = options.Around(mux)
	}
	if options.Log != nil {
		s.http.ErrorLog = slog.NewLogLogger(options.Log.Handler(), slog.LevelWarn)
	}
	return s, nil
}

// URL is the origin that a person opens.
func (s *Server) URL() string { return s.site.URL() }

func (s *Server) addressLine() string { return s.site.Address.String() + "\n" }

// NewLink gives a link that signs in once, within gate.LinkLifetime.
func (s *Server) NewLink(ctx context.Context) (string, error) {
	code, err := s.gate.NewLink(ctx)
	return s.site.URL() + visit.LinkPath + code, err
}

// Serve answers until the context ends, then lets the requests in progress finish.
func (s *Server) Serve(ctx context.Context) error {
	defer s.forgetAddress()
	failed := make(chan error, 1)
	go func() { failed <- s.http.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if s.http.Shutdown(grace) != nil {
		return s.http.Close()
	}
	return nil
}

// forgetAddress leaves the file alone if a later dashboard has written its own address there.
func (s *Server) forgetAddress() {
	if line, _ := os.ReadFile(s.addressFile); string(line) == s.addressLine() {
		_ = os.Remove(s.addressFile) // one left behind only keeps agents off a port
	}
}
