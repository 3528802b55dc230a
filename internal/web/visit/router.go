package visit

import (
	"errors"
	"net/http"

	"relaybay/internal/node"
	"relaybay/internal/web/gate"
	"relaybay/internal/web/view"
	"relaybay/pkg/store"
)

// Handler answers a visit. An error that it gives is shown as a page.
type Handler func(*Visit) error

// Router serves pages to those who have signed in, and the sign-in page to everyone else.
type Router struct {
	mux  *http.ServeMux
	gate *gate.Gate
	// sessionOf gives the store as a visitor may use it.
	sessionOf func(store.Identity) *node.Session
	// linkToken is the token that a sign-in link stands for.
	linkToken string
	routes    []string
}

// NewRouter makes a router that has no pages yet.
func NewRouter(g *gate.Gate, sessionOf func(store.Identity) *node.Session, linkToken string) *Router {
	r := &Router{mux: http.NewServeMux(), gate: g, sessionOf: sessionOf, linkToken: linkToken}
	r.mux.HandleFunc("GET /assets/{version}/{name...}", view.ServeAsset)
	r.mux.HandleFunc("GET /sign-in", r.signInByLink)
	r.mux.HandleFunc("POST /sign-in", r.signInByToken)
	r.Section("").Post("/sign-out", signOut)
	r.mux.Handle("/", r.admit("", func(*Visit) error { return ErrNoPage }))
	return r
}

// Handler gives the whole dashboard, behind its gate.
func (r *Router) Handler() http.Handler { return r.gate.Protect(r.mux) }

// Routes lists the pattern of every page and action behind the gate, such as "POST /inbox/approvals/{id}/approve".
func (r *Router) Routes() []string { return r.routes }

// Section holds the routes under one item of the sidebar.
type Section struct {
	router *Router
	name   string
}

// Section starts the routes of a sidebar item.
func (r *Router) Section(name string) Section { return Section{r, name} }

// Get adds a page.
func (s Section) Get(pattern string, handler Handler) {
	s.add("GET "+pattern, handler)
}

// Post adds an action.
func (s Section) Post(pattern string, handler Handler) {
	s.add("POST "+pattern, handler)
}

func (s Section) add(route string, handler Handler) {
	s.router.routes = append(s.router.routes, route)
	s.router.mux.Handle(route, s.router.admit(s.name, handler))
}

// Form adds a page that posts to itself.
func (s Section) Form(pattern string, handler Handler) {
	s.Get(pattern, handler)
	s.Post(pattern, handler)
}

// admit is the only way to a Handler.
func (r *Router) admit(section string, handler Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		session := r.passGate(w, request)
		if session == nil {
			return
		}
		v := &Visit{Request: request, Writer: w, gate: r.gate, session: session, section: section, status: http.StatusOK}
		var err error
		v.Store, v.Login, err = r.identify(request, session.Token)
		switch {
		case errors.Is(err, store.ErrBadToken):
			_ = r.gate.SignOut(w, request, session) // its token keeps it out in any case
			r.askToSignIn(w, request, signIn{Problem: "The token that you signed in with is no longer valid."})
			return
		case err != nil:
		case v.Posted():
			err = v.act(handler)
		default:
			err = handler(v)
		}
		if err != nil {
			v.fail(err)
		}
	}
}

// passGate gives the session of a request that gets in. It answers any other itself.
func (r *Router) passGate(w http.ResponseWriter, request *http.Request) *gate.Session {
	switch session, err := r.gate.Session(request); {
	case err != nil:
		http.Error(w, sessionsUnreadable, http.StatusServiceUnavailable)
	case session == nil:
		r.askToSignIn(w, request, signIn{})
	case session.LeftKeyBehind(request):
		http.Redirect(w, request, local(session.WithKey(*request.URL)), http.StatusTemporaryRedirect)
	case !session.Admits(request):
		r.askToSignIn(w, request, signIn{HasCookie: true})
	default:
		return session
	}
	return nil
}

// identify asks the store who holds a token. No token means the OS user.
func (r *Router) identify(request *http.Request, token string) (*node.Session, string, error) {
	session := r.sessionOf(store.Identity{Door: store.DoorDashboard, Token: token})
	me, err := session.Me(request.Context())
	return session, me.Name, err
}
