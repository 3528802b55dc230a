package code

import "relaybay/pkg/guard/lexicon"

// Client is a set of the kinds of client that code may open.
type Client uint8

// The kinds of client.
const (
	DatabaseClient Client = 1 << iota
	WebClient
	// CloudClient finds its account in a profile or a key file.
	CloudClient
	// ProcessClient starts other programs, here or over SSH.
	ProcessClient
	// SocketClient connects only to an address that the code hands it.
	SocketClient
	// UnlistedClient stands for a package of which it is not known what it opens.
	UnlistedClient
)

// hostedData are the clients that reach a database by HTTPS.
const hostedData lexicon.Set = "supabase @supabase firebase @libsql libsql @upstash @vercel/kv @planetscale @clickhouse clickhouse convex"

// ClientOf gives the clients that a module may open.
func ClientOf(module string) Client {
	if module == "drizzle-orm" { // its operators; each driver is a module of its own
		return 0
	}
	switch familyOf(module) {
	case offline:
		return 0
	case process, sshClient:
		return ProcessClient
	case network:
		return SocketClient
	case httpClient:
		return WebClient
	case cloudClient:
		return CloudClient | WebClient
	case sqlDriver, redisClient, mongoClient, ormClient:
		if hostedData.HasPrefixOf(module) {
			return DatabaseClient | CloudClient | WebClient
		}
		return DatabaseClient
	}
	return UnlistedClient
}

// IsListed reports whether a module is a well-known one.
func IsListed(module string) bool { return familyOf(module) != foreign }
