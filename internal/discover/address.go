package discover

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/policy"
)

// address is the part of a URL that is no secret.
type address struct {
	scheme, user, host, name string
	port                     int
	hasPassword              bool
}

// parseAddress does not use net/url, which refuses or misreads the unescaped passwords that people paste into .env files.
func parseAddress(text string) address {
	var a address
	scheme, rest, found := strings.Cut(text, "://")
	if !found {
		scheme, rest = "", text
	}
	a.scheme, _, _ = strings.Cut(strings.TrimPrefix(strings.ToLower(scheme), "jdbc:"), "+")
	if query := queryStart().FindStringIndex(rest); query != nil {
		rest = rest[:query[1]-1]
	}
	if end := webPath().FindStringIndex(rest); a.isWeb() && end != nil {
		rest = rest[:end[1]-1]
	}
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		a.user, _, a.hasPassword = strings.Cut(rest[:at], ":")
		rest = rest[at+1:]
	}
	authority, name, _ := strings.Cut(rest, "/")
	authority, _, _ = strings.Cut(strings.ReplaceAll(authority, ";", ","), ",")
	a.host, a.port = policy.SplitAddress(authority)
	a.name, _, _ = strings.Cut(strings.ReplaceAll(name, ";", "?"), "?")
	return a
}

// queryStart finds a query that follows a host and path, where an @ no longer ends the credentials.
var queryStart = lazyPattern(`^(?:.*@)?[\w.-]+\.[\w-]+(?::\d+)?/[\w.-]*[?;]\w+=`)

// webPath finds where the path of a web address starts, since a path may hold an @ too.
var webPath = lazyPattern(`^(?:[^/]*@)?[\w.-]+(?::\d+)?[/?#]`)

func (a address) isWeb() bool {
	return slices.Contains([]string{"http", "https", "ws", "wss"}, a.scheme)
}

func (a address) baseURL() string {
	scheme := "https"
	if a.scheme == "http" || a.scheme == "" && isLoopback(a.host) {
		scheme = "http"
	}
	if a.port != 0 {
		return scheme + "://" + net.JoinHostPort(a.host, strconv.Itoa(a.port))
	}
	return scheme + "://" + a.host
}

// databaseType gives the type that a URL scheme, an adapter or a word of a variable's name stands for, or "".
func databaseType(word string) string {
	switch word {
	case "postgres", "postgresql", "postgis", "pg", "pgsql", "psql", "ecto", "cockroachdb":
		return "postgres"
	case "mysql", "mysql2", "mariadb", "trilogy":
		return "mysql"
	case "redis", "rediss", "valkey":
		return "redis"
	case "mongo", "mongodb", "mongosh":
		return "mongodb"
	case "mssql", "sqlserver":
		return "sqlserver"
	case "clickhouse", "libsql", "cassandra", "neo4j", "oracle", "elasticsearch", "opensearch":
		return word
	}
	return ""
}

func databaseOnPort(port int) string {
	return map[int]string{5432: "postgres", 3306: "mysql", 6379: "redis", 27017: "mongodb", 1433: "sqlserver"}[port]
}

func forward(port int) string { return policy.Loopback + ":" + strconv.Itoa(port) }

var hostName = lazyPattern(`^[a-z0-9]([a-z0-9_-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9_-]*[a-z0-9])?)*$`)

func isHost(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || len(host) < 254 && hostName().MatchString(host)
}

func isLoopback(host string) bool {
	return host == policy.Loopback || strings.HasSuffix(host, ".localhost") || strings.HasPrefix(host, "127.")
}

// isReachable leaves out placeholders, and names that mean something only inside a compose network or a cluster.
func isReachable(host string) bool {
	inner := strings.HasSuffix(host, ".svc") || strings.HasSuffix(host, ".cluster.local")
	placeholder := host == "example.com" || host == "www.example.com" || strings.HasPrefix(host, "your") ||
		hasAny(words(host), "xxx", "xxxx", "xxxxx", "changeme", "placeholder")
	qualified := strings.ContainsAny(host, ".:") || isLoopback(host) ||
		strings.Contains(host, "-") && slices.ContainsFunc(words(host), func(word string) bool { return stageOfWord(word) == Production })
	return isHost(host) && qualified && !inner && !placeholder
}

// isVendor reports whether a host is a well-known service's own, whichever variable holds it.
// Other third parties are told apart by not being the project's: see projectNames.owns.
func isVendor(host string) bool {
	name, _, _ := strings.Cut(domainOf(host), ".")
	return strings.Count(host, ".") > 0 && (isOneOf(name, "github", "githubusercontent", "gitlab", "bitbucket", "codeberg",
		"stripe", "paypal", "openai", "anthropic", "sentry", "twilio", "sendgrid", "mailgun", "slack", "google", "googleapis",
		"microsoft", "docker", "npmjs", "datadoghq", "cloudflare") ||
		isHosting(host) && isOneOf(strings.Split(host, ".")[0], "api", "www", "app", "portal", "console", "dashboard", "s3"))
}

// isHosting reports whether a host's domain is a platform's, under which every customer gets a name.
func isHosting(host string) bool {
	name, _, _ := strings.Cut(domainOf(host), ".")
	return isOneOf(name, "amazonaws", "cloudfront", "elasticbeanstalk", "azure", "azurewebsites", "windows", "appspot", "run",
		"web", "firebaseapp", "heroku", "herokuapp", "vercel", "netlify", "fly", "onrender", "railway", "workers", "pages", "supabase",
		"ondigitalocean", "mongodb", "neon", "ngrok", "auth0")
}

// domainOf gives the part of a host that someone registered.
func domainOf(host string) string {
	labels, keep := strings.Split(host, "."), 2
	if n := len(labels); n > 2 && len(labels[n-1]) == 2 && isOneOf(labels[n-2], "co", "com", "org", "net", "ac", "gov") {
		keep = 3
	}
	return strings.Join(labels[max(len(labels)-keep, 0):], ".")
}

var userName = lazyPattern(`^[a-z][a-z_-]{0,23}\d?(-user)?$`)

// plainUser drops a user name that could be a token, as some providers' are.
func plainUser(user string) string { return userName().FindString(user) }

var supabaseName = lazyPattern(`^(?:db\.)?([a-z0-9]+)\.supabase\.(?:co|in)$`)

// supabaseRef gives the Supabase project that a host, or a pooler's user, belongs to.
func supabaseRef(host, user string) string {
	if match := supabaseName().FindStringSubmatch(host); match != nil && isReachable(host) {
		return match[1]
	}
	if _, ref, found := strings.Cut(user, "."); found && strings.HasSuffix(host, ".pooler.supabase.com") {
		return supabaseRef(ref+".supabase.co", "")
	}
	return ""
}

func withoutCredentials(remote string) string {
	scheme, rest, isURL := strings.Cut(remote, "://")
	if at := strings.LastIndexByte(rest, '@'); isURL && at >= 0 && (scheme != "ssh" || strings.Contains(rest[:at], ":")) {
		return scheme + "://" + rest[at+1:]
	}
	return remote
}

// addAddress notes whatever a URL leads to. If it holds a password, secret says where that lives.
func (f *finder) addAddress(sc scope, text string, secret policy.Secret) {
	a := parseAddress(text)
	switch kind := databaseType(a.scheme); {
	case kind != "":
		db := policy.Database{Type: kind, Host: a.host, Port: a.port, Name: a.name, User: a.user}
		if secret.Env != "" || a.hasPassword && secret.File != "" {
			db.Secret = &secret
		}
		f.addDatabase(sc, db)
	case supabaseRef(a.host, "") != "":
		f.addDatabase(sc, policy.Database{Type: "postgres", Host: a.host})
		if s := f.addCloud(sc, "supabase", supabaseRef(a.host, "")); s != nil && a.isWeb() {
			f.addAlias(s, a.host)
		}
	case a.scheme == "s3" || a.scheme == "gs":
		f.addResource(sc, cmp.Or(map[string]string{"gs": "gcp"}[a.scheme], "aws"), a.host)
	case a.scheme == "ssh":
		f.addSSH(sc, strings.TrimPrefix(a.user+"@"+a.host, "@"))
	case a.isWeb() || strings.HasPrefix(a.scheme, "amqp") || a.scheme == "nats" || a.scheme == "grpc":
		f.addHost(sc, a.host)
	}
}

// addResource notes a bucket, cluster or instance, if its name could not be an ordinary word of a command.
func (f *finder) addResource(sc scope, provider, id string) {
	if sc.usual = ""; strings.ContainsAny(id, "-_.") && (sc.hint.stage != "" || f.stageOf(id) != "") {
		if s := f.addCloud(sc, provider, id); s != nil {
			s.sort = "resource"
		}
	}
}
