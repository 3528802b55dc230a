package gate

import (
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"
)

// A browser sends a host's cookies to every port, so a development server beside the dashboard gets the session's too.
// The cookie is therefore half of a credential. The other half is the session's key, which a browser keeps where only
// this origin can read it: in localStorage or, without JavaScript, in the page's address.

// The places in which a request presents the key.
const (
	KeyHeader    = "Relaybay-Key"
	KeyParameter = "key"
	// KeyField is in every form, where it also stops a request forged by another site.
	KeyField = "csrf"
)

// HasKey reports whether a request presents the session's key.
func (s *Session) HasKey(r *http.Request) bool {
	if r.Method == http.MethodPost {
		return s.isKey(r.Header.Get(KeyHeader)) || s.isKey(r.PostFormValue(KeyField))
	}
	return s.isKey(r.Header.Get(KeyHeader)) || s.isKey(r.URL.Query().Get(KeyParameter))
}

// Admits reports whether a request with the session's cookie gets in. A script, which visits no other port,
// may read with the cookie alone. It is not shown the key then, so no cookie alone changes anything.
func (s *Session) Admits(r *http.Request) bool {
	return s.HasKey(r) || !s.Browser && r.Method != http.MethodPost
}

// LeftKeyBehind reports whether a request comes from a page whose address has the key, and lacks it in its own.
// Sending it on to WithKey is what lets links work without JavaScript. No other origin is sent a Referer.
func (s *Session) LeftKeyBehind(r *http.Request) bool {
	from, err := url.Parse(r.Referer())
	return err == nil && s.isKey(from.Query().Get(KeyParameter)) && !s.isKey(r.URL.Query().Get(KeyParameter))
}

func (s *Session) isKey(text string) bool {
	return subtle.ConstantTimeCompare([]byte(text), []byte(s.Key)) == 1
}

// WithKey gives an address on this site with the session's key in it.
func (s *Session) WithKey(address url.URL) string {
	query := address.Query()
	query.Set(KeyParameter, s.Key)
	address.Scheme, address.Host, address.RawQuery = "", "", query.Encode()
	return address.String()
}

// WithoutKey gives the path and query of an address, fit to be shown or passed on.
func WithoutKey(address url.URL) string {
	if query := address.Query(); query.Has(KeyParameter) {
		query.Del(KeyParameter)
		address.RawQuery = query.Encode()
	}
	return address.RequestURI()
}

// fromBrowser goes by two signs, since each can be missing: old browsers lack the first, and the second can be changed.
func fromBrowser(r *http.Request) bool {
	return r.Header.Get("Sec-Fetch-Dest") != "" || strings.HasPrefix(r.UserAgent(), "Mozilla/")
}
