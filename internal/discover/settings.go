package discover

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/guard/surroundings"
	"relaybay/pkg/policy"
)

// setting is a name and a value from any kind of file: DB_HOST in .env, production.database.host in YAML.
type setting struct {
	scope
	name, value string
}

func (f *finder) readDotenv(sc scope, text string) {
	base := path.Base(sc.source)
	isTemplate := hasAny(words(base), "example", "sample", "template", "dist", "tpl")
	variables := surroundings.ParseDotenv(text, nil)
	if sc.hint.stage != "" {
		f.addStage(sc, strings.Trim(strings.NewReplacer(".env", "", ".local", "", ".example", "", ".sample", "").Replace(base), ".-_"))
	} else if !isTemplate {
		sc.usual = remoteAndAlone
	}
	for _, v := range variables {
		if sc.hint.stage == "" && !isTemplate && isOneOf(v.Name, "APP_ENV", "RAILS_ENV", "ENVIRONMENT", "STAGE", "MIX_ENV") {
			// Only these two say where the file points: a laptop's file says development whatever it connects to.
			if stage := f.stageOf(v.Value); stage == Production || stage == Staging {
				sc.hint = hint{stage, byName, v.Name + " is " + stage}
			}
		}
	}
	var all []setting
	for _, v := range variables {
		at := f.under(sc, v.Name, bySetting)
		if isTemplate && at.hint.stage == "" && !isLoopback(parseAddress(v.Value).host) {
			continue
		}
		if hasAny(words(v.Name), "shadow", "local") {
			at.usual = ""
		}
		f.addSecretVariable(sc, v.Name, v.Value)
		all = append(all, setting{at, v.Name, v.Value})
	}
	f.readSettings(all)
}

// addSecretVariable notes a variable such as PROD_DATABASE_URL whose value is kept elsewhere.
func (f *finder) addSecretVariable(sc scope, name, value string) {
	if parts := words(name); f.stageOf(name) == Production && isDatabaseName(parts) && hasAny(parts, "url", "uri", "dsn") &&
		!isReachable(parseAddress(value).host) {
		s := &sighting{host: "variable " + name, sort: "variable"}
		s.entry.Database = []policy.Database{{Type: typeAmong(parts), Secret: &policy.Secret{Env: name}}}
		f.add(f.under(sc, name, bySetting), s)
	}
}

func typeAmong(parts []string) string {
	for _, word := range parts {
		if kind := databaseType(word); kind != "" {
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
		if s.value = strings.TrimSpace(s.value); len(parts) == 0 || s.value == "" {
			continue
		}
		sibling := func(names ...string) (value string) {
			for _, name := range names {
				value = cmp.Or(value, values[strings.Join(append(slices.Clone(parts[:len(parts)-1]), name), " ")])
			}
			return value
		}
		if !f.readDatabaseSetting(s, parts, sibling) && !f.readWebSetting(s, parts) {
			f.readNameSetting(s, parts)
		}
	}
}

var (
	keywordHost = lazyPattern(`(?i)(?:^|[\s;:])(?:host|server|data source)=(?:tcp:)?([\w.-]+)|@tcp\(([\w.:-]+)\)`)
	keywordName = lazyPattern(`(?i)(?:(?:^|[\s;])(?:dbname|database|initial catalog)=|\)/)([\w-]+)`)
)

func (f *finder) readDatabaseSetting(s setting, parts []string, sibling func(...string) string) bool {
	a, last := parseAddress(s.value), parts[len(parts)-1]
	if databaseType(a.scheme) != "" || supabaseRef(a.host, "") != "" {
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
	if host := keywordHost().FindStringSubmatch(s.value); host != nil && (isDatabase || hasAny(parts, "dsn", "connection")) {
		db.Host, db.Port = policy.SplitAddress(host[1] + host[2])
		if name := keywordName().FindStringSubmatch(s.value); name != nil {
			db.Name = name[1]
		}
	} else if isDatabase && isOneOf(last, "host", "hostname", "hosts", "endpoint", "server", "addr", "address", "url") {
		db.Name, db.User = sibling("database", "dbname", "db", "name"), sibling("user", "username")
		if port, err := strconv.Atoi(sibling("port")); err == nil {
			db.Port = port
		}
	} else {
		return false
	}
	db.Type = cmp.Or(db.Type, databaseOnPort(db.Port))
	f.addDatabase(s.scope, db)
	return true
}

func (f *finder) readWebSetting(s setting, parts []string) bool {
	last := parts[len(parts)-1]
	isLogin := strings.Contains(s.value, "@") && !strings.Contains(s.value, ":")
	if (isLogin || hasAny(parts, "ssh", "deploy", "bastion", "ansible", "droplet", "ec2", "vps")) &&
		isOneOf(last, "host", "hosts", "server", "ip", "target", "remote") {
		if destination, _, _ := strings.Cut(strings.TrimPrefix(s.value, "ssh://"), ":"); !strings.Contains(s.value, "http") {
			f.addSSH(s.scope, destination)
			return true
		}
	}
	isAddress := isOneOf(last, "url", "uri", "host", "hostname", "hosts", "domain", "domains", "origin", "endpoint", "server", "fqdn", "ip")
	if !isAddress && !strings.Contains(s.value, "://") {
		return false
	}
	if isAddress && isSiteName(parts[:len(parts)-1]) && !strings.ContainsAny(s.value, ", ") && s.isMarkedOrOwn(parts) {
		a := parseAddress(s.value)
		// Unless the file is for a stage, an API_URL is as likely someone else's.
		isOwn := s.hint.stage != "" || !hasAny(parts, "api", "base", "server") || f.names.owns(a.host) || isLoopback(a.host)
		if isOwn && (a.isWeb() || a.scheme == "" && !isOneOf(last, "ip", "server")) {
			f.addSite(s.scope, s.value)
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

// readNameSetting reads a setting that holds a provider's name for something.
func (f *finder) readNameSetting(s setting, parts []string) {
	has := func(wanted ...string) bool { return hasAny(parts, wanted...) }
	ends := func(endings ...string) bool {
		name := " " + strings.Join(slices.DeleteFunc(slices.Clone(parts), func(w string) bool { return stageOfWord(w) != "" }), " ")
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, " "+ending) })
	}
	_, isContext := f.kube.Context(s.value)
	inCloud := s.scope
	inCloud.usual = "" // an account in .env is as likely a developer's own
	switch {
	case ends("context", "ctx", "contexts") && (isContext || has("kube", "kubectl", "k8s", "kubernetes")):
		f.addContext(s.scope, s.value, "")
	case ends("cluster", "cluster name"):
		f.useCluster(s.scope, "aws", s.value)
	case ends("namespace"):
		f.addNamespace(s.scope, s.value)
	case ends("pg service"):
		f.usePGService(s.scope, s.value)
	case ends("profile") && (has("aws") || surroundings.AWSProfile(disk, f.Getenv, s.value) != nil):
		f.addAWSProfile(inCloud, s.value)
	case ends("account", "account id", "account ids") && len(s.value) == 12 && strings.Trim(s.value, "0123456789") == "":
		f.addCloud(inCloud, "aws", s.value)
	case ends("project", "project id", "ref") && has("supabase"), ends("project ref"):
		f.addDatabase(s.scope, policy.Database{Type: "postgres", Host: "db." + s.value + ".supabase.co"})
	case ends("project", "project id") && has("firebase"):
		f.addCloud(s.scope, "firebase", s.value)
	case ends("project", "project id") && (has("gcp", "gcloud", "google", "cloudsdk", "gke") || strings.HasSuffix(s.source, ".tfvars")):
		f.addCloud(inCloud, "gcp", s.value)
	case ends("app", "app name") && has("heroku"):
		f.addCloud(s.scope, "heroku", s.value)
	case ends("app", "app name") && has("fly"):
		f.addCloud(s.scope, "fly", s.value)
	case ends("subscription", "subscription id") && has("azure", "arm"):
		f.addCloud(inCloud, "azure", s.value)
	case ends("resource group", "resource group name"):
		f.addResource(s.scope, "azure", s.value)
	case ends("bucket", "bucket name") && has("gcs", "google", "gcp", "firebase"):
		f.addResource(s.scope, "gcp", s.value)
	case ends("bucket", "bucket name", "identifier", "table name", "stack name", "function name"):
		f.addResource(s.scope, "aws", s.value)
	}
}
