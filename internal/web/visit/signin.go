package visit

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"relaybay/internal/web/view"
	"relaybay/pkg/store"
)

// LinkPath is a sign-in link, without its origin and its code.
const LinkPath = "/sign-in?code="

func (r *Router) signInByLink(w http.ResponseWriter, request *http.Request) {
	code := request.Form.Get("code")
	switch {
	case request.Method == http.MethodGet && r.gate.Redeem(code): // a HEAD, as from a link preview, leaves the link good
		r.gate.SignIn(w, r.linkToken)
	case r.gate.Session(request) != nil:
	case code == "":
		askToSignIn(w, request, "")
		return
	default:
		askToSignIn(w, request, "This link has been used already, or has expired.")
		return
	}
	http.Redirect(w, request, "/", http.StatusSeeOther)
}

func (r *Router) signInByToken(w http.ResponseWriter, request *http.Request) {
	token := strings.TrimSpace(request.PostFormValue("token"))
	switch _, _, err := r.identify(request, token); {
	case token == "", errors.Is(err, store.ErrBadToken):
		askToSignIn(w, request, "That token is not valid. It may be mistyped or revoked.")
	case err != nil:
		askToSignIn(w, request, "The store could not check that token. Try again, or ask an admin to run `relaybay doctor`.")
	default:
		r.gate.SignIn(w, token)
		http.Redirect(w, request, local(request.PostFormValue("next")), http.StatusSeeOther)
	}
}

func signOut(v *Visit) error {
	v.gate.SignOut(v.Writer, v.session)
	http.Redirect(v.Writer, v.Request, "/", http.StatusSeeOther)
	return nil
}

// askToSignIn gives the one page that a stranger sees, whatever they asked for.
func askToSignIn(w http.ResponseWriter, request *http.Request, problem string) {
	next := cmp.Or(request.PostFormValue("next"), "/")
	if request.Method == http.MethodGet && request.URL.Path != "/sign-in" {
		next = request.URL.RequestURI()
	}
	page := view.Page{Title: "Sign in", Data: struct{ Problem, Next string }{problem, local(next)}}
	if err := view.Render(w, http.StatusUnauthorized, "sign-in", page); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}
