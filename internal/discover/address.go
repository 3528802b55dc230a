package discover

import (
	"cmp"
	"net"
	"strconv"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/policy"
)

// address is a connection string with its first host taken apart.
type address struct {
	connection.Address
	host string
	port int
}

func parseAddress(text string) address {
	a := address{Address: connection.Parse(text)}
	if len(a.Hosts) > 0 {
		a.host, a.port = policy.SplitAddress(a.Hosts[0])
	}
	a.port = cmp.Or(a.port, a.Port)
	return a
}

func (a address) baseURL() string {
	scheme := "https"
	if a.Scheme == "http" || a.Scheme == "" && isLoopback(a.host) {
		scheme = "http"
	}
	if a.port != 0 {
		return scheme + "://" + net.JoinHostPort(a.host, strconv.Itoa(a.port))
	}
	return scheme + "://" + a.host
}

var userName = lazyPattern(`^[a-z][a-z_-]{0,23}\d?(-user)?$`)

// plainUser drops a user name that could be a token, as some providers' are.
func plainUser(user string) string { return userName().FindString(user) }

// supabaseRef gives the Supabase project that a host, or a pooler's user, belongs to, unless it is a placeholder.
func supabaseRef(host, user string) string {
	ref := connection.Address{Hosts: []string{host}, User: user}.SupabaseProject()
	if !isReachable(ref+".supabase.co") || strings.ContainsAny(ref, "-_.") {
		return ""
	}
	return ref
}

func withoutCredentials(remote string) string {
	scheme, rest, isURL := strings.Cut(remote, "://")
	if at := strings.LastIndexByte(rest, '@'); isURL && at >= 0 && (scheme != "ssh" || strings.Contains(rest[:at], ":")) {
		return scheme + "://" + rest[at+1:]
	}
	return remote
}
