package toolconfig_test

import (
	"testing"

	"relaybay/pkg/toolconfig"
)

func TestSpringSettingsLayerByProfile(t *testing.T) {
	files := toolconfig.Files{
		"/r/application.properties": "# url=no\nspring.profiles.active=${STAGE:eu}\ndb.jdbc-url = jdbc\\:a\n%test.db.jdbc-url=quarkus\n" +
			"#---\nspring.config.activate.on-profile=us | ca\ndb.jdbc-url=${HOST:b}/${db.name}\ndb.name=shop",
		"/r/application-eu.yml": "db:\n  jdbcUrl: c",
	}
	for profile, want := range map[string]string{"": "c", "other": "jdbc:a", "ca": "b/shop", "test": "quarkus"} {
		var profiles []string
		if profile != "" {
			profiles = []string{profile}
		}
		settings := toolconfig.SpringSettings(files, []string{"/r"}, profiles)
		if got := settings.Expand(settings["db.jdbcurl"].Value, func(string) string { return "" }); got != want {
			t.Errorf("the profile %q gives %q, want %q", profile, got, want)
		}
	}
}

func TestASettingThatHoldsItselfEnds(t *testing.T) {
	settings := toolconfig.Settings{"a": {Value: "${a}${a}${"}}
	if got := settings.Expand("${a}", func(string) string { return "" }); len(got) > 1<<16 {
		t.Errorf("it grows to %d bytes", len(got))
	}
}
