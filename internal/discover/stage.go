package discover

import (
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"relaybay/pkg/policy"
)

// The environments that a guess can fall into, beside the test ones in stageOfWord.
const (
	Production = "production"
	Staging    = "staging"
	Test       = "test"
	Local      = "local"
)

// KindOf gives the kind of a guessed environment.
func KindOf(environment string) policy.Kind {
	switch environment {
	case Production:
		return policy.Live
	case Local:
		return policy.Local
	}
	return policy.Test
}

// stageOfWord gives the environment that one word stands for, or "".
func stageOfWord(word string) string {
	word = strings.TrimRight(word, "0123456789")
	switch word {
	case "prod", "production", "prd", "live":
		return Production
	case "staging", "stage", "stg", "stag", "preprod", "preprd", "nonprod", "nonprd", "recette", "homolog", "homologacao", "acceptance",
		"preproduction", "nonproduction", "pprd", "pprod", "qualif", "hml":
		return Staging
	case "dev", "devel", "develop", "development":
		return "dev"
	case "test", "testing", "tst", "pruebas":
		return Test
	case "sandbox", "sbx":
		return "sandbox"
	case "qa", "uat", "demo", "preview", "pentest":
		return word
	}
	for _, stem := range []string{"staging", "production", "prod"} { // run together: proddb, shopstaging
		if rest, found := strings.CutPrefix(word, stem); found && isInfrastructure(rest) || strings.HasSuffix(word, stem) {
			return stageOfWord(stem)
		}
	}
	return ""
}

// words splits a name at punctuation and at camelCase, in lower case.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && (unicode.IsLower(previous) || strings.HasSuffix(spaced.String(), "s3")) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isOneOf(word string, choices ...string) bool { return slices.Contains(choices, word) }

func hasAny(list []string, wanted ...string) bool {
	return slices.ContainsFunc(list, func(word string) bool { return slices.Contains(wanted, word) })
}

// stageOf gives the environment that a name speaks of, or "". The project's own name says nothing: live-chat is not live.
func (f *finder) stageOf(name string) string {
	all := words(name)
	for _, own := range f.names.phrases {
		for i := 0; i+len(own) <= len(all); i++ {
			if slices.Equal(all[i:i+len(own)], own) {
				all = slices.Delete(all, i, i+len(own))
			}
		}
	}
	stage := ""
	for i, word := range all {
		switch said := stageOfWord(word); {
		case said == "":
		case said == Production && i > 0 && isOneOf(all[i-1], "pre", "non", "not"):
			return Staging
		case word == "stage" && i+1 < len(all) && stageOfWord(all[i+1]) != "": // a label, as in stage=prod
		case said == Staging:
			return Staging
		default:
			stage = said // the last word qualifies the others: demo-app-prod is live, and prod-test is not
		}
	}
	// A replica or a backup holds live's own data, and so is not among these.
	if stage == Production && hasAny(all, "mirror", "clone", "copy", "shadow", "like", "rehearsal", "scratch") {
		return Staging
	}
	return stage
}

// stageOfHost leaves out the top-level domain: fly.dev is not for development.
func (f *finder) stageOfHost(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return ""
	}
	if first, _, _ := strings.Cut(host, "."); hasAny(words(first), Local, "localhost") && f.names.sharedWord(first) == "" {
		return Local // a public name for 127.0.0.1
	}
	if isLocalName(host) {
		return Local
	}
	if dot := strings.LastIndexByte(host, '.'); dot >= 0 {
		host = host[:dot]
	}
	// In shop-dev.apps.live.example the project's own label says more than the platform around it.
	if own, _, _ := strings.Cut(host, "."); f.names.sharedWord(own) != "" && f.stageOf(own) != "" {
		return f.stageOf(own)
	}
	return f.stageOf(host)
}

// isInfrastructure reports whether a word describes a machine or its whereabouts, and so names no product or company.
func isInfrastructure(word string) bool {
	switch strings.TrimRight(word, "0123456789") {
	case "app", "apps", "api", "web", "www", "db", "database", "sql", "pg", "postgres", "mysql", "redis", "mongo", "cache", "server",
		"service", "services", "cluster", "k8s", "kube", "kubernetes", "eks", "gke", "aks", "aws", "gcp", "arn", "admin", "main",
		"primary", "replica", "bastion", "jump", "worker", "node", "host", "box", "vm", "backend", "frontend", "site", "infra",
		"us", "eu", "ap", "uk", "east", "west", "north", "south", "central", "europe", "asia", "ro", "rw", "readonly", "default",
		"project", "repo", "src", "my", "the", "com", "org", "net", "inc", "io", "git", "github", "gitlab", "internal", "":
		return true
	}
	return false
}

// isAboutTests reports whether a file, job or script is named as a test suite or a load test is, and not as a stage.
func isAboutTests(name string) bool {
	all := words(name)
	return hasAny(all, "tests", "spec", "e2e", "smoke", "loadtest", "loadtests", "k6", "locust", "locustfile", "artillery", "gatling",
		"cypress", "playwright", "lighthouse", "phpunit") ||
		hasAny(all, "test", "testing") && hasAny(all, "load", "stress", "perf", "performance", "unit", "end", "integration")
}

// isStageName reports whether a name is a stage's and no more.
func isStageName(name string) bool {
	return len(words(name)) == 1 && stageOfWord(strings.ToLower(name)) != ""
}
