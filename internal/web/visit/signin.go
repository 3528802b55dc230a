package visit

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"relaybay/internal/web/gate"
	"relaybay/internal/web/view"
	"relaybay/pkg/store"
)

// LinkPath is a sign-in link, without its origin and its code.
const LinkPath = "/sign-in?code="

const sessionsUnreadable = "relaybay cannot reach the store that holds its sessions. Try again, or tell an admin."

func (r *Router) signInByLink(w http.ResponseWriter, request *http.Request) {
	code := request.Form.Get("code")
	var redeemed bool
	session, err := r.gate.Session(request)
	if err == nil && request.Method == http.MethodGet { // a HEAD, as from a link preview, leaves the link good
		redeemed, err = r.gate.Redeem(request.Context(), code)
	}
	switch {
	case err != nil:
		http.Error(w, sessionsUnreadable, http.StatusServiceUnavailable)
	case redeemed:
		r.startSession(w, request, r.linkToken, "/")
	case session != nil:
		http.Redirect(w, request, "/", http.StatusSeeOther)
	case code == "":
		r.askToSignIn(w, request, signIn{})
	default:
		r.askToSignIn(w, request, signIn{Problem: "This link has been used already, or has expired."})
	}
}

func (r *Router) signInByToken(w http.ResponseWriter, request *http.Request) {
	token := strings.TrimSpace(request.PostFormValue("token"))
	switch _, _, err := r.identify(request, token); {
	case token == "", errors.Is(err, store.ErrBadToken):
		r.askToSignIn(w, request, signIn{Problem: "That token is not valid. It may be mistyped or revoked."})
	case err != nil:
		r.askToSignIn(w, request, signIn{Problem: "The store could not check that token. Try again, or ask an admin to run `relaybay doctor`."})
	default:
		r.startSession(w, request, token, request.PostFormValue("next"))
	}
}

// startSession sets the cookie, and hands over the key in the address of the first page.
func (r *Router) startSession(w http.ResponseWriter, request *http.Request, token, next string) {
	session, err := r.gate.SignIn(w, request, token)
	if err != nil {
		http.Error(w, sessionsUnreadable, http.StatusServiceUnavailable)
		return
	}
	address, _ := url.Parse(local(next)) // local has parsed it
	http.Redirect(w, request, session.WithKey(*address), http.StatusSeeOther)
}

func signOut(v *Visit) error {
	return v.DoneUnless(v.gate.SignOut(v.Writer, v.Request, v.session), "", "/")
}

type signIn struct {
	Problem, Next string
	// HasCookie is set for a request that lacks only the session's key.
	HasCookie bool
	// HasLinks is not set on a team server, which prints none.
	HasLinks bool
}

// askToSignIn gives the one page that a stranger sees, whatever they asked for.
func (r *Router) askToSignIn(w http.ResponseWriter, request *http.Request, data signIn) {
	status, posted := http.StatusUnauthorized, request.Method == http.MethodPost
	data.Next, data.HasLinks = local(request.PostFormValue("next")), r.sessionOf(store.Identity{}).Node != nil
	if !posted && request.URL.Path != "/sign-in" {
		data.Next = local(gate.WithoutKey(*request.URL))
	}
	if posted && data.HasCookie {
		status, data.Problem = http.StatusForbidden, "That form is from an earlier session, so nothing was changed."
	}
	page := view.Page{Title: "Sign in", NeedsKey: data.HasCookie && !posted, Data: data}
	if err := view.Render(w, status, "sign-in", page); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}
