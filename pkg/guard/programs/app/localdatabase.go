package app

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/toolconfig"
)

// stageUnlessLocal gives the environments that an application's stage selects. In production mode on a SQLite file,
// it changes only that file, which the map may list. Settings is the text that configures the stage's database, where it has been found.
func stageUnlessLocal(c *engine.Call, stage engine.Found, settings string) []engine.Target {
	if c.Away || !usesSQLite(c, settings) {
		return c.Stage(stage)
	}
	c.StaysHere()
	files := strings.FieldsFunc(settings, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"',:()`, r) })
	if c.Env.Get("DB_CONNECTION") == "sqlite" { // Laravel's
		files = append(files, cmp.Or(c.Env.Get("DB_DATABASE"), "database/database.sqlite"))
	}
	var targets []engine.Target
	for _, file := range files {
		if strings.Contains(file, ".") {
			targets = append(targets, engine.ListedFile(c, file)...)
		}
	}
	return targets
}

func usesSQLite(c *engine.Call, settings string) bool {
	if url := c.Variable(urlVariables).Text; url != "" {
		return strings.HasPrefix(url, "sqlite") || strings.HasPrefix(url, "file:")
	}
	if adapter := c.Env.Get("DB_CONNECTION"); adapter != "" {
		return adapter == "sqlite"
	}
	// Settings that also speak of a server may choose between the two by something that is not seen here.
	return strings.Contains(strings.ToLower(settings), "sqlite") &&
		!slices.ContainsFunc(lexicon.Words(settings), lexicon.Set("host hostname url postgres postgresql pg mysql mysql2 trilogy").Has)
}

// sectionSettings gives what a section of database.yml or its like says of its databases, of which it may have several.
func sectionSettings(section toolconfig.Document) string {
	var settings []string
	for key, value := range section.Entries() {
		settings = append(settings, key, cmp.Or(value.Text(), strings.Join(value.Keys(), " ")), value.Get("adapter").Text())
	}
	return strings.Join(settings, " ")
}
