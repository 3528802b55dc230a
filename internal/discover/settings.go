package discover

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/policy"
)

// setting is a name and a value from any kind of file: DB_HOST in .env, production.database.host in YAML.
type setting struct {
	scope
	name, value string
}

func typeAmong(parts []string) string {
	for _, word := range parts {
		if kind := connection.DatabaseType(word); kind != "" {
			return kind
		}
	}
	return ""
}

func isDatabaseName(parts []string) bool {
	return typeAmong(parts) != "" || hasAny(parts, "db", "database", "databases", "datasource", "rds", "sql")
}

// nameParts splits a setting's name, and the names that PostgreSQL runs together too.
func nameParts(name string) []string {
	parts := words(name)
	if n := len(parts) - 1; n >= 0 && isOneOf(parts[n], "pghost", "pgport", "pgdatabase", "pguser", "pgservice") {
		return append(parts[:n:n], "pg", parts[n][2:])
	}
	return parts
}

var urlInText = lazyPattern("(?:jdbc:)?[a-z][a-z0-9+]*://[^\\s\"'`]+")

func (f *finder) readSettings(all []setting) {
	values := map[string]string{}
	for _, s := range all {
		values[strings.Join(nameParts(s.name), " ")] = s.value
	}
	for _, s := range all {
		parts := nameParts(s.name)
		s.value = strings.TrimSpace(s.value)
		if len(parts) == 0 || s.value == "" {
			continue
		}
		sibling := func(names ...string) (value string) {
			for _, name := range names {
				value = cmp.Or(value, values[strings.Join(append(slices.Clone(parts[:len(parts)-1]), name), " ")])
			}
			return value
		}
		if account := accountIn(s.value); account != "" {
			f.addAccount(s.scope, account)
		}
		if !f.readDatabaseSetting(s, parts, sibling) && !f.readWebSetting(s, parts) {
			f.readNameSetting(s, parts)
		}
	}
}

func (f *finder) readDatabaseSetting(s setting, parts []string, sibling func(...string) string) bool {
	a, last := parseAddress(s.value), parts[len(parts)-1]
	if connection.DatabaseType(a.Scheme) != "" || supabaseRef(a.host, "") != "" {
		secret := policy.Secret{File: s.source}
		// A variable's name identifies the environment to the guard, so a plain DATABASE_URL must not be recorded.
		if f.stageOf(s.name) != "" && s.name == strings.ToUpper(s.name) && !strings.Contains(s.name, ".") {
			secret = policy.Secret{Env: s.name}
		}
		f.addAddress(s.scope, s.value, secret)
		return true
	}
	adapter := sibling("adapter", "dialect", "driver", "connection", "engine", "client", "type")
	db := policy.Database{Type: typeAmong(slices.Concat(parts, words(adapter))), Host: a.host, Port: a.port}
	isDatabase := isDatabaseName(parts) || db.Type != "" || sibling("database", "dbname") != "" ||
		strings.HasSuffix(a.host, ".rds.amazonaws.com")
	if connection.IsPairs(s.value) && (isDatabase || hasAny(parts, "dsn", "connection", "conn")) {
		db.Name = a.Database
	} else if isDatabase && isOneOf(last, "host", "hostname", "hosts", "endpoint", "server", "addr", "address", "url") {
		db.Name, db.User = sibling("database", "dbname", "db", "name"), sibling("user", "username")
		if port, err := strconv.Atoi(sibling("port")); err == nil {
			db.Port = port
		}
	} else {
		return false
	}
	db.Type = cmp.Or(db.Type, connection.DatabaseOnPort(db.Port))
	f.addDatabase(s.scope, db)
	return true
}

func (f *finder) readWebSetting(s setting, parts []string) bool {
	if n := len(parts); n > 1 && stageOfWord(parts[n-1]) != "" { // as in domains.prod and API_URL_STAGING
		parts = parts[:n-1]
	}
	last := parts[len(parts)-1]
	isLogin := strings.Contains(s.value, "@") && !strings.Contains(s.value, ":")
	if (isLogin || hasAny(parts, "ssh", "deploy", "bastion", "ansible", "droplet", "ec2", "vps")) &&
		isOneOf(last, "host", "hosts", "server", "ip", "target", "remote") {
		if destination, _, _ := strings.Cut(strings.TrimPrefix(s.value, "ssh://"), ":"); !strings.Contains(s.value, "http") {
			f.addSSH(s.scope, destination)
			return true
		}
	}
	if hasAny(parts, "nomad", "consul", "vault", "argocd", "portainer", "coolify", "dokploy", "caprover", "ftp", "sftp") &&
		isOneOf(last, "addr", "address", "url", "host", "server") && (s.usual != "" || s.hint.stage != "") {
		f.addControlHost(s.scope, parseAddress(s.value).host)
		return true
	}
	isAddress := isOneOf(last, "url", "uri", "host", "hostname", "hosts", "domain", "domains", "origin", "endpoint", "server", "servers", "fqdn",
		"ip", "ips")
	if !isAddress && !strings.Contains(s.value, "://") {
		return false
	}
	if isAddress && isSiteName(parts[:len(parts)-1]) && !strings.ContainsAny(s.value, ", ") && s.isMarkedOrOwn(parts) {
		a := parseAddress(s.value)
		// Unless the file is for a stage, an API_URL is as likely someone else's.
		isOwn := s.hint.stage != "" || !hasAny(parts, "api", "base", "server") || f.names.owns(a.host) || isLoopback(a.host)
		if isOwn && (a.IsWeb() || a.Scheme == "" && !isOneOf(last, "ip", "ips", "server", "servers")) {
			if site := f.addSite(s.scope, s.value); site != nil {
				site.serves = hasAny(parts, "ingress")
			}
			return true
		}
	}
	for value := range strings.FieldsFuncSeq(s.value, func(r rune) bool { return r == ',' || r == ' ' }) {
		if url := urlInText().FindString(value); url != "" {
			f.addAddress(s.scope, url, policy.Secret{})
		} else if isAddress && !strings.Contains(s.value, "://") && !strings.Contains(value, "@") {
			f.addHost(s.scope, parseAddress(value).host)
		}
	}
	return true
}

// isMarkedOrOwn keeps a bare url or host in an arbitrary file, such as a chart's repository, from passing for the application.
func (s setting) isMarkedOrOwn(parts []string) bool {
	return s.usual != "" || hasAny(parts, "ingress", "app", "site") || s.hint.stage != "" && (len(parts) > 1 || parts[0] != "url")
}

// isSiteName reports whether the words before URL or HOST name the application itself, and no other service.
func isSiteName(parts []string) bool {
	if hasAny(parts, "ingress", "proxy") && !hasAny(parts, "annotations", "http", "https") {
		return true
	}
	return !slices.ContainsFunc(parts, func(word string) bool {
		return stageOfWord(word) == "" && !isOneOf(word, "app", "application", "site", "base", "public", "next", "nextauth",
			"vite", "react", "nuxt", "expo", "web", "frontend", "backend", "api", "root", "canonical", "phx", "server", "env", "vars",
			"environment", "global", "config", "data", "context", "custom")
	})
}
