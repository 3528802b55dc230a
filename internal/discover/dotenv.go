package discover

import (
	"path"
	"strings"

	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// asDotenv renames Wrangler's .dev.vars, whose "dev" says no more of where it points than a plain .env does.
func asDotenv(name string) string { return strings.Replace(name, ".dev.vars", ".env", 1) }

func isDotenv(name string) bool {
	base := strings.ToLower(path.Base(name))
	return strings.HasPrefix(asDotenv(base), ".env") && !isOneOf(path.Ext(base), ".js", ".ts") || path.Ext(base) == ".env" ||
		strings.Contains("/"+name, "/.envs/") && !isOneOf(path.Ext(base), ".tfvars", ".yml", ".yaml", ".json")
}

func (f *finder) readDotenv(sc scope, text string) {
	base := asDotenv(path.Base(sc.source))
	isTemplate := hasAny(words(base), "example", "sample", "template", "dist", "tpl")
	variables := toolconfig.ParseDotenv(text, nil)
	if sc.hint.stage != "" {
		f.addStage(sc, strings.Trim(strings.NewReplacer(".env", "", "secrets.", "", ".local", "", ".example", "", ".sample", "", ".template", "", ".dist", "").Replace(base), ".-_"))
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

func isEverydayDotenv(name string) bool {
	return isOneOf(path.Base(name), ".env", ".env.local", ".env.deploy")
}
