package discover

import (
	"net/netip"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/policy"
)

var hostName = lazyPattern(`^[a-z0-9]([a-z0-9_-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9_-]*[a-z0-9])?)*$`)

func isHost(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || len(host) < 254 && hostName().MatchString(host) && (!isFileName(host) || endsLikeCountry(host))
}

// endsLikeCountry reports whether a name may be a file or a host, as main.tf and shop.com.py are. Only the project's files can tell.
func endsLikeCountry(name string) bool { return isOneOf(path.Ext(name), ".tf", ".py") }

// isFileName knows the endings that are no top-level domain, or far more often a file's.
func isFileName(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return strings.Contains(extension, "_") || isOneOf(extension, ".toml", ".json", ".jsonc", ".yml", ".yaml", ".js", ".mjs", ".ts",
		".rb", ".py", ".php", ".sql", ".txt", ".env", ".conf", ".ini", ".xml", ".html", ".tf", ".tfvars", ".tfstate", ".gz", ".tar", ".zip", ".log")
}

func isLoopback(host string) bool {
	return host == policy.Loopback || strings.HasSuffix(host, ".localhost") || strings.HasPrefix(host, "127.")
}

// isReachable leaves out placeholders, and names that mean something only inside a compose network or a cluster.
func isReachable(host string) bool {
	inner := strings.HasSuffix(host, ".svc") || strings.HasSuffix(host, ".cluster.local")
	qualified := strings.ContainsAny(host, ".:") || isLoopback(host) ||
		strings.Contains(host, "-") && slices.ContainsFunc(words(host), func(word string) bool { return stageOfWord(word) == Production })
	address, _ := netip.ParseAddr(host) // the zero address for a name
	everyones := address.IsLinkLocalUnicast() || address.IsMulticast() || isOneOf(host, "1.1.1.1", "1.0.0.1", "8.8.8.8", "8.8.4.4", "9.9.9.9")
	return isHost(host) && qualified && !inner && !isPlaceholder(host) && !everyones
}

func isPlaceholder(host string) bool {
	return isOneOf(host, "example.com", "www.example.com", "chart-example.local") || strings.HasPrefix(host, "your") ||
		hasAny(words(host), "xxx", "xxxx", "xxxxx", "changeme", "placeholder")
}

// isPublicAddress reports whether a host is an IP address on the internet, and none of those that are kept for examples.
func isPublicAddress(host string) bool {
	address, err := netip.ParseAddr(host)
	isExample := slices.ContainsFunc([]string{"192.0.2.", "198.51.100.", "203.0.113.", "1.2.3.", "123.", "12.34."}, func(start string) bool { return strings.HasPrefix(host, start) })
	return err == nil && address.IsGlobalUnicast() && !address.IsPrivate() && !isExample
}

// isVendor reports whether a host is a well-known service's own, whichever variable holds it.
// Other third parties are told apart by not being the project's: see projectNames.owns.
func isVendor(host string) bool {
	name, _, _ := strings.Cut(domainOf(host), ".")
	return strings.Count(host, ".") > 0 && (isOneOf(name, "github", "githubusercontent", "gitlab", "bitbucket", "codeberg",
		"stripe", "paypal", "openai", "anthropic", "sentry", "twilio", "sendgrid", "mailgun", "slack", "google", "googleapis",
		"microsoft", "docker", "npmjs", "datadoghq", "cloudflare", "letsencrypt", "zerossl", "buypass", "atlassian", "pagerduty",
		"opsgenie", "newrelic", "hashicorp", "microsoftonline", "apple", "discord", "website-files", "jsdelivr", "unpkg", "pypi",
		"gcr", "ghcr", "quay", "azurecr", "pkg", "grafana") ||
		isHosting(host) && isOneOf(strings.Split(host, ".")[0], name, "api", "www", "app", "portal", "console", "dashboard", "s3"))
}

// isHosting reports whether a host's domain is a platform's, under which every customer gets a name.
func isHosting(host string) bool {
	name, _, _ := strings.Cut(domainOf(host), ".")
	return isOneOf(name,
		"amazonaws", "cloudfront", "elasticbeanstalk", "azure", "azurewebsites", "windows", "appspot", "run", "web",
		"firebaseapp", "heroku", "herokuapp", "gigalixirapp", "vercel", "netlify", "fly", "onrender", "railway", "workers",
		"pages", "supabase", "ondigitalocean", "digitalocean", "mongodb", "neon", "ngrok", "auth0", "cloud", "cloudapps", "turso", "psdb")
}

// domainOf gives the part of a host that someone registered.
func domainOf(host string) string {
	labels, keep := strings.Split(host, "."), 2
	if n := len(labels); n > 2 && len(labels[n-1]) == 2 && isOneOf(labels[n-2], "co", "com", "org", "net", "ac", "gov") {
		keep = 3
	}
	return strings.Join(labels[max(len(labels)-keep, 0):], ".")
}

// isLocalName knows the domains that development tools point at this machine.
func isLocalName(host string) bool {
	return strings.HasSuffix(host, ".test") || strings.Contains(host, "127.0.0.1.") ||
		isOneOf(domainOf(host), "ddev.site", "lndo.site", "lvh.me", "localtest.me", "docksal.site")
}
