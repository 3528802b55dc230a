package secrets

import "strings"

// inAddresses finds the credentials that stand before the @ of a URL or a connection string.
func (s *search) inAddresses(p passage) {
	if !strings.Contains(p.text, "@") {
		return
	}
	for _, field := range p.split(" \t\r\n\"`") {
		if !strings.Contains(field.text, "://") {
			s.inBareAddress(field)
			continue
		}
		closesQuote := strings.Contains(field.text[:strings.Index(field.text, "://")], "'")
		for at := strings.Index(field.text, "://"); at >= 0; {
			scheme := field.text[:at]
			field = field.after(at + len("://"))
			address := field
			if at = strings.Index(field.text, "://"); at >= 0 {
				address = field.slice(0, at)
			}
			if closesQuote {
				address, _, _ = address.cut("'")
			}
			s.inURL(scheme, address)
		}
	}
}

// inURL takes what follows a URL's scheme. A password is often typed without escaping its slashes, quotes and @.
func (s *search) inURL(scheme string, address passage) {
	first := strings.IndexByte(address.text, '@')
	if first < 0 {
		return
	}
	host, _, _ := address.after(first).cut("/?,;")
	login := address.slice(0, first+strings.LastIndexByte(host.text, '@'))
	web := strings.HasSuffix(scheme, "http") || strings.HasSuffix(scheme, "https")
	user, password, found := login.cut(":")
	port, _, hasPath := password.cut("/?#;")
	switch {
	case strings.ContainsAny(user.text, "/?#["):
	case !found && web && len(user.text) >= 20:
		s.note(user, urlToken, byHint)
	case !found:
		s.note(user, urlToken, byLook)
	case hasPath && isNumber(port.text) && (web || strings.Contains(user.text, ".") || user.text == "localhost"):
	case password.text == "" || password.text == "x-oauth-basic":
		s.note(user, urlToken, byLook)
	default:
		s.note(password, urlPassword, byPlace)
	}
}

// inBareAddress reads user:password@host and Oracle's user/password@host. Images, packages and mail addresses have these forms too.
func (s *search) inBareAddress(field passage) {
	at := strings.LastIndexByte(field.text, '@')
	if at <= 0 || at == len(field.text)-1 {
		return
	}
	login, host := field.slice(0, at), field.text[at+1:]
	if _, driver, isOracle := strings.Cut(login.text, "oracle:"); isOracle {
		_, login, _ = login.after(at - len(driver)).cut(":")
	}
	_, password, found := login.cut(":/")
	name, port, _ := strings.Cut(host, ":")
	port, _, _ = strings.Cut(port, "/")
	switch colon := strings.IndexAny(login.text, ":/"); {
	case !found || name == "" || strings.HasPrefix(name, "sha") && isTerm(name):
	case hasAnyPrefix(host, "tcp(|unix("), login.text[colon] == ':' && isNumber(port) && !strings.Contains(password.text, "="):
		s.note(password, dsnPassword, byPlace)
	case login.text[colon] == ':' && looksMadeUp(password.text) && !strings.ContainsAny(password.text, "=,"):
		s.note(password, dsnPassword, byHint)
	default:
		s.note(password, dsnPassword, byLook)
	}
}
