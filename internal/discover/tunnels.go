package discover

import (
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/policy"
)

// tunnelTo gives the database behind a forwarded port, if it is one that the near end identifies.
func tunnelTo(nearPort string, farPort int) (db policy.Database, ok bool) {
	near, _ := strconv.Atoi(nearPort)
	db = policy.Database{Type: connection.DatabaseOnPort(farPort), PortForward: forward(near)}
	// On a database's usual port, the near end is more often the local server.
	return db, db.Type != "" && near != 0 && connection.DatabaseOnPort(near) == ""
}

// addSSHTunnel notes a forward written as for ssh -L: [address:]port:host:port.
func (f *finder) addSSHTunnel(sc scope, destination, tunnel string) {
	parts := strings.Split(tunnel, ":")
	if len(parts) < 3 {
		return
	}
	host, port := policy.SplitAddress(strings.Join(parts[len(parts)-2:], ":"))
	if isLoopback(host) {
		host = f.ssh.Resolve(destination).HostName
	}
	if db, ok := tunnelTo(parts[len(parts)-3], port); ok {
		db.Host = host
		f.addDatabase(f.under(sc, destination, byName), db)
	}
}

// addProxy notes the ports that a command such as `fly proxy 15432:5432` forwards to a place, which may be nil.
func (f *finder) addProxy(to *sighting, command []string) {
	if to == nil || !hasAny(command, "proxy", "port-forward") {
		return
	}
	for _, word := range command {
		near, far, _ := strings.Cut(word, ":")
		port, _ := strconv.Atoi(far)
		if db, ok := tunnelTo(near, port); ok {
			f.addSynonym(to, policy.Environment{Database: []policy.Database{db}})
		}
	}
}

func forward(port int) string { return policy.Loopback + ":" + strconv.Itoa(port) }

// isNearEndOfTunnel reports whether a database on this machine has a port that is known to be forwarded, and so is not here at all.
func (f *finder) isNearEndOfTunnel(s *sighting) bool {
	if len(s.entry.Database) == 0 || !isLoopback(s.entry.Database[0].Host) || s.entry.Database[0].Port == 0 {
		return false
	}
	return slices.ContainsFunc(f.seen, func(other *sighting) bool {
		return len(other.entry.Database) > 0 && other.entry.Database[0].Host != "" && other.entry.Database[0].PortForward == forward(s.entry.Database[0].Port)
	})
}
