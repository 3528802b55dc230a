package server

import (
	"fmt"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	"relaybay/internal/api"
)

// One address may fail to sign in or to join maxFailures times in each attemptWindow, on each replica.
const (
	maxFailures   = 10
	attemptWindow = time.Minute
)

// attempts counts the failures of the window that began at since.
type attempts struct {
	behindProxy bool

	mutex    sync.Mutex
	since    time.Time
	failures map[netip.Prefix]int
}

// limit refuses an address that has been answered 401 too often.
func (a *attempts) limit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		from := a.source(r)
		if failures, left := a.count(from, 0); failures >= maxFailures {
			seconds := int(left.Seconds()) + 1
			message := fmt.Sprintf("too many failed attempts to sign in from your address; try again in %d seconds", seconds)
			w.Header().Set("Retry-After", strconv.Itoa(seconds))
			if strings.HasPrefix(r.URL.Path, api.Prefix) {
				respond(w, nil, api.Refuse(api.ErrTooOften, message))
			} else {
				http.Error(w, "relaybay: "+message+".", http.StatusTooManyRequests)
			}
			return
		}
		next.ServeHTTP(w, r)
		if answer, ok := w.(*outcome); ok && answer.status == http.StatusUnauthorized {
			a.count(from, 1)
		}
	})
}

// count adds to an address's failures, and gives them with what is left of the window.
func (a *attempts) count(from netip.Prefix, more int) (failures int, left time.Duration) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if time.Since(a.since) >= attemptWindow || len(a.failures) == 0 {
		a.since, a.failures = time.Now(), map[netip.Prefix]int{}
	}
	if more > 0 {
		a.failures[from] += more
	}
	return a.failures[from], attemptWindow - time.Since(a.since)
}

// source gives a request's address, or for IPv6 its network, which one person has the whole of.
// Behind a proxy that is the address which the proxy has added last.
func (a *attempts) source(r *http.Request) netip.Prefix {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	address := peer.Addr()
	forwarded := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	if last, err := netip.ParseAddr(strings.TrimSpace(forwarded[strings.LastIndexByte(forwarded, ',')+1:])); err == nil && a.behindProxy {
		address = last
	}
	address = address.Unmap()
	network, _ := address.Prefix(min(address.BitLen(), 64))
	return network
}
