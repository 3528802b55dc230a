package config_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
)

const head = "[project]\nslug = 'shop'\n[[environment]]\nname = 'prod'\nkind = 'live'\n"

func project(t testing.TB, text string) *policy.Project {
	t.Helper()
	p, err := config.ParseProject("f", text, policy.Policy{})
	testkit.Must(t, err)
	return p
}

func TestFaultsGetALineAndASuggestion(t *testing.T) {
	for tail, want := range map[string]string{
		"lvel = 'ask'":                                  `f:6: environment[0].lvel: unknown key; did you mean "level"?`,
		"\nlevel = 'raed'":                              `f:7: environment[0].level: is not a level; did you mean "read"?`,
		"levels = { db = 'ask' }":                       `f:6: environment[0].levels.db: unknown key; did you mean "database"?`,
		"ssh = [\n{host='a'},\n{port='x'}]":             "f:8: environment[0].ssh[1].port: must be a whole number",
		"ssh = ['a']":                                   "f:6: environment[0].ssh[0]: must be a table",
		"notes = '''\n[[x]]\n'''\nhosts = [1.5]":        "f:9: environment[0].hosts[0]: must be text",
		"hosts = ['a.example, b.example']":              "f:6: environment[0].hosts[0]: must be one host",
		"hosts = ['10.0.0.0/99']":                       "f:6: environment[0].hosts[0]: is not an address range",
		"hosts = ['a', 'a']":                            "f:6: environment[0].hosts[1]: repeats",
		"base_url = 'javascript:x'":                     "f:6: environment[0].base_url: must be an address",
		"sign_in.allowed = true":                        "f:6: environment[0].sign_in.allowed: can never be on",
		"Kind = 'test'":                                 "environment[0].kind: is written twice",
		"kind = 'test'":                                 "f:6: not valid TOML: this key or table is defined twice",
		"level = ask":                                   "f:6: not valid TOML: expected a value",
		"level =\u00a0'ask'":                            "f:6: not valid TOML: this line holds a no-break space",
		"```":                                           "f:6: not valid TOML: this line is a Markdown fence",
		`notes = "C:\Users"`:                            "'single quotes'",
		"a = " + strings.Repeat("[", 100_000):           "nested",
		"[[environment]]\nname = 'PROD'\nkind = 'test'": "f:7: environment[1].name: there is already",
		"[[environment]]\nname = 'b'":                   "f:6: environment[1].kind: is missing",
		"[[environment.cloud]]\nid='a'\nprovider='b'\n[[environment.cloud]]\nid='c'": "f:9: environment[0].cloud[1].provider: is missing",
		"[[policy.rule]]\nid='r'\nprogram='p'\neffect='wipe'":                        "f:9: policy.rule[0].effect:",
		"[[policy.rule]]\nid='r'\nprogram='p'\neffect='write'\nenvironment='prd'":    `did you mean "prod"?`,
		"[[policy.rule]]\nid='r'\nprogram='p'\neffect='write'\nmatches=['q']":        "f:6: policy.rule[0]:",
		"[policy.secrets]\nexcuse=['(']":                                             "f:7: policy.secrets.excuse[0]: is not a regular expression",
	} {
		if _, err := config.ParseProject("f", head+tail, policy.Policy{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.60q:\n got %v\nwant %s", tail, err, want)
		}
	}
}

func TestNoErrorRepeatsASecret(t *testing.T) {
	for _, secret := range []string{"ghp_" + strings.Repeat("aB3x", 9), "Sup3r" + "S3cretPw", "8273" + "6451x9"} {
		for _, form := range []string{
			"level = '%s'", "level = %s", "%s = 1", "%s", "[%s]", "levels.%s = 'ask'", "password = '%s'", "ssh = [{ port = '%s' }]",
			"'%[1]s' = 1\n'%[1]s' = 2", "notes = 'a' %s", "base_url = 'https://u:%s@h'", `notes = "\U%s"`, "hosts = [a%s]",
		} {
			_, err := config.ParseProject("f", head+fmt.Sprintf(form, secret), policy.Policy{})
			if err == nil || strings.Contains(strings.ToLower(err.Error()), strings.ToLower(secret[:5])) {
				t.Errorf("%s: %v", form, err)
			}
		}
	}
}

func TestAFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	clean := head + "level = 'ask'\nhosts = ['a.example']\ncloud = [{ provider = 'aws', id = '123456789012' }]\nssh = [{ host = 'h', port = 22 }]\n"
	s := testkit.WorldFiles(t)
	for name, text := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":           strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":       "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"letter case":  strings.NewReplacer("'live'", "'LIVE'", "'ask'", "'Ask'", "level", "Level", "'shop'", "'Shop'").Replace(clean),
		"spaces":       strings.NewReplacer("'live'", "' live '", "'a.example'", "'a.example '").Replace(clean),
		"loose types":  strings.NewReplacer("'123456789012'", "123456789012", "22", "'22'", "['a.example']", "'a.example'").Replace(clean),
	} {
		s.Write("f.toml", text)
		if got, err := config.ReadProject(s.Path("f.toml"), policy.Policy{}); !reflect.DeepEqual(got, project(t, clean)) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func FuzzParseProject(f *testing.F) {
	f.Add(head + "ssh = [{ host = \"a\\\"\", x = 1979-05-27 07:32:00 }, ] # c\n[ 'policy' . guard ]\nmode = \"\"\"x\"\"\"\"")
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := config.ParseProject("f", text, policy.Policy{}); err == nil && !reflect.DeepEqual(p, project(t, config.FormatProject(p))) {
			t.Errorf("writing and reading changed the project:\n%s", config.FormatProject(p))
		}
	})
}
