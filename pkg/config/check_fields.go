package config

import (
	"net/netip"
	"net/url"
	"strings"
	"unicode"

	"relaybay/pkg/policy"
)

// These checks refuse a value that is not what its field says. The guard would never match it, which would leave
// something unguarded in silence, and what is pasted into the wrong field often has a password in it.

func (ps *Problems) checkPort(path string, port int) {
	if port < 0 || port > 65535 {
		ps.add(path, "must be between 1 and 65535")
	}
}

func (ps *Problems) checkURL(path, text string) {
	parsed, err := url.Parse(text)
	if text != "" && (err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https") {
		ps.add(path, "must be an address that starts with http:// or https://")
	}
}

// checkHost takes a name, wildcard, address or range, with or without a port. Elsewhere says where the rest of a longer address goes.
func (ps *Problems) checkHost(path, text, elsewhere string) {
	if _, err := netip.ParsePrefix(text); text == "" || err == nil {
		return
	}
	host, port := policy.SplitAddress(text)
	_, notAddress := netip.ParseAddr(host)
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.:%", r)
	}
	switch {
	case notAddress == nil && strings.Contains(text, "/") && !strings.ContainsAny(text, "@:"):
		ps.add(path, `is not an address range; write one as "203.0.113.0/24"`)
	case strings.ContainsAny(text, "@/?#"):
		ps.add(path, "must be the host alone, with no scheme, user or path; %s", elsewhere)
	case host == "" || strings.ContainsFunc(strings.TrimPrefix(host, "*."), odd) || notAddress != nil && strings.Contains(host, ":"):
		ps.add(path, `must be one host name, a wildcard such as "*.prod.example.com", an address or an address range`)
	case strings.Count(text, ":") == 1 && (port < 1 || port > 65535):
		ps.add(path, "has something other than a port after its colon; give the host alone, or as HOST:PORT")
	}
}

// checkWord refuses a name that has a space in it, or one of the marks that show it to be something longer.
func (ps *Problems) checkWord(path, text, marks, advice string) {
	if strings.ContainsFunc(text, unicode.IsSpace) || strings.ContainsAny(text, marks) {
		ps.add(path, "%s", advice)
	}
}

// isRedshiftUser tells Redshift's IAM:name and IAMR:role from user:password.
func isRedshiftUser(user string) bool {
	return strings.HasPrefix(user, "IAM:") || strings.HasPrefix(user, "IAMR:")
}

func (ps *Problems) checkSecret(path string, secret *policy.Secret) {
	if secret == nil {
		return
	}
	name := strings.Trim(secret.Env, "${}")
	odd := func(r rune) bool {
		return r != '_' && (r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r))
	}
	if secret.Env != "" && (name == "" || strings.ContainsFunc(name, odd) || unicode.IsDigit(rune(name[0]))) {
		ps.add(path+".env", "must be the name of a variable, such as LIVE_DATABASE_URL, and never its value")
	}
	if strings.Contains(secret.File, "://") || strings.Contains(secret.File, "\n") {
		ps.add(path+".file", "must be the path of a file; a vault's address goes in vault")
	}
	ps.checkWord(path+".ssh_config", secret.SSHConfig, "@", "must be the name of a Host in the ssh config")
}
