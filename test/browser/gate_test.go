package browser

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

func TestVisitorWithNoCookieGetsNothing(t *testing.T) {
	d := serve(world(t))
	d.judges(scale, "warn")
	stranger, pages := d.stranger(), d.owner().crawl()
	if len(pages) < 50 {
		t.Fatalf("the crawl found only %d pages", len(pages))
	}
	for _, p := range pages {
		for _, refused := range []page{stranger.get(p.path), stranger.post(p.path)} {
			if text := refused.is(http.StatusUnauthorized).text(); strings.Contains(strings.ToLower(text), "acme") {
				t.Errorf("%s shows a stranger: %s", p.path, text)
			}
		}
	}
	stranger.post(production+"/unlock", "for", "1h").is(http.StatusUnauthorized)
	stranger.post("/sign-in", "token", " ").is(http.StatusUnauthorized) // to the store, no token means the OS user
	stranger.get("/sign-in?code=").is(http.StatusUnauthorized)
	d.judges(scale, "warn")
}

func TestLinkWorksOnce(t *testing.T) {
	d := serve(world(t))
	link, first := strings.TrimPrefix(d.link, d.origin), d.stranger()
	first.do(first.request(http.MethodHead, link)).is(http.StatusUnauthorized)
	first.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	welcome := first.get(link).is(http.StatusSeeOther)
	cookie, err := http.ParseSetCookie(welcome.header.Get("Set-Cookie"))
	if err != nil || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode {
		t.Errorf("cookie %+v, %v", cookie, err)
	}
	second := d.stranger()
	second.get(link).is(http.StatusUnauthorized).shows("used already").lacks("acme")
	second.get("/").is(http.StatusUnauthorized)

	home := first.get(welcome.header.Get("Location")).shows("Acme Shop")
	if csp := home.header.Get("Content-Security-Policy"); !strings.Contains(csp, "default-src 'none'") || strings.Contains(csp, "unsafe") {
		t.Errorf("Content-Security-Policy: %s", csp)
	}
	first.post("/sign-out", "csrf", home.field("csrf"))
	replay := second.request(http.MethodGet, "/")
	replay.AddCookie(cookie)
	second.do(replay).is(http.StatusUnauthorized)
}

func TestForeignHostAndOriginGetNothing(t *testing.T) {
	d := serve(world(t))
	v := d.owner()
	for _, host := range []string{"rebound.example", "localhost.rebound.example:7465", "127.0.0.1.rebound.example", "192.0.2.1"} {
		request := v.request(http.MethodGet, shop)
		for _, cookie := range v.client.Jar.Cookies(request.URL) {
			request.AddCookie(cookie)
		}
		request.Host = host
		v.do(request).is(http.StatusMisdirectedRequest).lacks("acme")
	}
	unlock := func(csrf, header, value string) page {
		request := v.request(http.MethodPost, production+"/unlock", "for", "1h", "csrf", csrf)
		request.Header.Set(header, value)
		return v.do(request)
	}
	for _, origin := range []string{"https://other.example", "http://127.0.0.1:1", "null"} {
		unlock(v.csrf, "Origin", origin).is(http.StatusForbidden).lacks("acme")
	}
	unlock(v.csrf, "Sec-Fetch-Site", "same-site").is(http.StatusForbidden)
	unlock("", "Origin", d.origin).is(http.StatusForbidden)
	unlock(d.holder(d.account("ops", "relaybay-admin")).csrf, "Origin", d.origin).is(http.StatusForbidden)
	v.get(production + "/unlock?for=1h&csrf=" + v.csrf)
	v.post(production+"/unlock", "for", "1h", "filler", strings.Repeat("x", 1<<20)).is(http.StatusRequestEntityTooLarge)
	d.judges(scale, "warn")

	unlock(v.csrf, "Origin", d.origin).is(http.StatusOK)
	d.judges(scale, "silent")
}

func TestRevokedTokenEndsItsSessions(t *testing.T) {
	d := serve(world(t))
	token := d.account("reviewer", "relaybay-viewer")
	for _, next := range []string{"//other.example", `/\other.example`, "https://other.example", "/\t/other.example"} {
		d.stranger().post("/sign-in", "token", token, "next", next).shows("reviewer", "Recent live actions")
	}
	d.stranger().post("/sign-in", "token", token+"x").is(http.StatusUnauthorized).lacks(token)
	v := d.holder(" " + token + "\n")
	v.get(shop).shows("production").lacks("Add environment")
	v.post(production+"/unlock", "for", "1h").is(http.StatusForbidden).shows(`"environment.unlock" denied`)

	d.owner().confirm("Revoke 1 token", "/team/accounts/reviewer", "do", "revoke-tokens").shows("Revoked 1 token")
	v.get(shop).is(http.StatusUnauthorized).shows("no longer valid")
}

func TestLinkSignsInAsWhoeverRunsTheDashboard(t *testing.T) {
	s := world(t)
	s.Setenv("RELAYBAY_TOKEN", (&dashboard{Sandbox: s}).account("reviewer", "relaybay-viewer"))
	serve(s).owner().post(production+"/unlock", "for", "1h").is(http.StatusForbidden).shows("reviewer")
}

func TestGuardKnowsTheAddressWhileItRuns(t *testing.T) {
	d := serve(world(t))
	if address := d.Read("~/.relaybay/ui-address"); "http://"+address != d.origin+"\n" {
		t.Errorf("ui-address holds %q at %s", address, d.origin)
	}
	d.judges("curl -d for=1h "+d.origin+production+"/unlock", "deny")
	if err := d.stop(); err != nil || d.Exists("~/.relaybay/ui-address") {
		t.Errorf("ui-address must be gone after a clean shutdown: %v", err)
	}
}

func TestBeyondLoopbackNeedsTLS(t *testing.T) {
	s := world(t)
	for flags, want := range map[string]string{
		"--listen 192.0.2.1:0": "without TLS", // a documentation address, which no machine can bind
		"--listen 127.0.0.1:0 --proxy-url http://relaybay.example": "https origin",
		"--listen 127.0.0.1:0 --tls-cert none --tls-key none":      "PEM",
		"--listen 7465": "HOST:PORT",
	} {
		if result := s.Run("relaybay", strings.Fields("ui --no-open "+flags)...); result.Status != 1 ||
			!strings.Contains(result.Stderr, want) {
			t.Errorf("%s: %+v", flags, result)
		}
	}
}

func TestServesTLS(t *testing.T) {
	s := world(t)
	lender := httptest.NewTLSServer(nil) // only for its certificate, which names 127.0.0.1
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	testkit.Must(t, err)
	s.Write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
	s.Write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	d := serve(s, "--tls-cert", "cert.pem", "--tls-key", "key.pem")

	v, roots := d.stranger(), x509.NewCertPool()
	roots.AddCert(lender.Certificate())
	v.client.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}}
	v.get(strings.TrimPrefix(d.link, d.origin)).shows("Acme Shop")
	if !strings.HasPrefix(d.origin, "https://127.0.0.1:") {
		t.Errorf("the link is %s", d.link)
	}
}

func TestServesBehindADeclaredProxy(t *testing.T) {
	const public = "https://relaybay.example"
	d := serve(world(t), "--proxy-url", "https://Relaybay.example:443/")
	if d.origin != public {
		t.Fatalf("the link is %s", d.link)
	}
	// The test plays the proxy, which speaks plain HTTP to the listening address.
	d.origin = "http://" + strings.TrimSpace(d.Read("~/.relaybay/ui-address"))
	v, token := d.stranger(), d.account("ops", "relaybay-admin")
	v.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	signIn := func(host, origin string) page {
		request := v.request(http.MethodPost, "/sign-in", "token", token)
		request.Host = host
		request.Header.Set("Origin", origin)
		return v.do(request)
	}
	for _, host := range []string{"relaybay.example", strings.TrimPrefix(d.origin, "http://")} {
		if cookie := signIn(host, public).is(http.StatusSeeOther).header.Get("Set-Cookie"); !strings.Contains(cookie, "; Secure") {
			t.Errorf("cookie %s", cookie)
		}
	}
	signIn("other.example", public).is(http.StatusMisdirectedRequest)
	signIn("relaybay.example", "https://other.example").is(http.StatusForbidden)
}
