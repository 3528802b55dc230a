// Package gate decides which requests reach the dashboard. Loopback proves nothing, since an agent
// and any web page can reach it too, so every request needs a known Host and a session, and every write
// needs the dashboard's own origin and the session's key. What a signed-in account may do is the store's to say.
package gate

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// MaxFormBytes bounds the body of a form.
const MaxFormBytes = 1 << 20

const contentSecurityPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"

// Gate guards one listening dashboard.
type Gate struct {
	*Sessions
	site    Site
	origins *http.CrossOriginProtection
}

// New makes the gate of a site.
func New(site Site, keeper Keeper) (*Gate, error) {
	g := &Gate{Sessions: NewSessions(keeper, time.Now), site: site, origins: http.NewCrossOriginProtection()}
	if site.Proxy != nil {
		return g, g.origins.AddTrustedOrigin(site.URL())
	}
	return g, nil
}

// Protect checks Host and Origin, reads a posted form within its limit, and sets the headers that every answer carries.
func (g *Gate) Protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin") // under no-referrer a browser posts with "Origin: null"
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		if !g.site.answersTo(r.Host) {
			http.Error(w, "relaybay does not answer to this host name. Open the address that `relaybay ui` printed, "+
				"or declare your proxy with --proxy-url.", http.StatusMisdirectedRequest)
			return
		}
		if g.origins.Check(r) != nil {
			http.Error(w, "relaybay refused a form sent from another site. Nothing was changed.", http.StatusForbidden)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, MaxFormBytes)
		err := r.ParseForm()
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			http.Error(w, fmt.Sprintf("This form is larger than %d KB. Nothing was changed: go back and shorten it.",
				MaxFormBytes>>10), http.StatusRequestEntityTooLarge)
		} else if err != nil {
			http.Error(w, "This request's form or query is not URL-encoded. Nothing was changed.", http.StatusBadRequest)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

// Session gives the session whose cookie a request has, or nil. Session.Admits says whether that is enough.
func (g *Gate) Session(r *http.Request) (*Session, error) {
	// Another server on this host can plant a cookie of the same name, so each one is tried.
	for _, cookie := range r.CookiesNamed(g.cookie("", 0).Name) {
		if session, err := g.Find(r.Context(), cookie.Value); session != nil || err != nil {
			return session, err
		}
	}
	return nil, nil
}

// SignIn starts a session for the holder of a token, or for the OS user when it is empty.
func (g *Gate) SignIn(w http.ResponseWriter, r *http.Request, token string) (*Session, error) {
	session, err := g.Start(r.Context(), token, fromBrowser(r))
	if err == nil {
		http.SetCookie(w, g.cookie(session.cookie, int(SessionLifetime.Seconds())))
	}
	return session, err
}

// SignOut ends a session and clears its cookie.
func (g *Gate) SignOut(w http.ResponseWriter, r *http.Request, session *Session) error {
	http.SetCookie(w, g.cookie("", -1))
	return session.End(r.Context())
}

func (g *Gate) cookie(value string, maxAge int) *http.Cookie {
	// Browsers share cookies between the ports of a host, so the port keeps two dashboards apart.
	name := "relaybay-" + strconv.Itoa(int(g.site.Address.Port()))
	if g.site.Proxy != nil {
		name = "relaybay" // replicas behind one proxy listen on different ports
	}
	if g.site.secure() {
		name = "__Host-" + name
	}
	// Lax lets a teammate follow a link to a page. No GET changes anything.
	return &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: maxAge,
		HttpOnly: true, Secure: g.site.secure(), SameSite: http.SameSiteLaxMode,
	}
}
