package toolconfig

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// environment gives a Getenv with HOME=/h and the given NAME=value pairs.
func environment(pairs ...string) Getenv {
	return func(name string) string {
		for _, pair := range append(pairs, "HOME=/h") {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

func expect(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("\n got %v\nwant %s", got, want)
	}
}

func TestDotenv(t *testing.T) {
	for text, want := range map[string]string{
		"# c\nexport A = 1 # c\nB='$A # b'\nC=\"$A\\n\\\"x\\\"\" # c\nD: 4\rE=a#b": "[{A 1} {B $A # b} {C 1\n\"x\"} {D 4} {E a#b}]",
		"A=\"one\nB=two\"\nC=3":                                "[{A one\nB=two} {C 3}]",
		"what is this\nA=\"open\nB=\"b\"\n=\nC='open":          "[{A open} {B b} {C open}]",
		"SET=file\nA=${SET}/${NO:-${NO-x}}/${SET:+y}/\\$SET/$": "[{SET file} {A env/x/y/$SET/$}]",
	} {
		expect(t, ParseDotenv(text, environment("SET=env")), want)
	}
	doubling := ParseDotenv("A=x\n"+strings.Repeat("A=$A$A\n", 100)+"B=last", nil)
	expect(t, doubling[len(doubling)-1], "{B last}")
}

func TestDocuments(t *testing.T) {
	for path, text := range map[string]string{
		"a.yml":   "base: &b {host: h, port: 1}\nz:\n  list: [x, y]\n  <<: *b\n  port: 2\n",
		"a.jsonc": `{"base": null, /* c */ "z": {"list": ["x", "y",], "port": 2, "host": "h"}} // c`,
		".rc":     `{"base": 1,	"z": {"list": ["x", "y"], "port": 2, "host": "h"}}`,
		"a.toml":  "base = 1\n[z]\nlist = ['x', 'y']\nport = 2\nhost = 'h'",
	} {
		d := ParseDocument(path, text)
		z := d.Get("z")
		expect(t, []any{d.Keys(), slices.Sorted(slices.Values(z.Keys())), z.Get("list").Texts(), z.Get("port").Text(), d.Get("z", "host").Text(), d.Get("no", "no").Exists()},
			"[[base z] [host list port] [x y] 2 h false]")
	}
	expect(t, ParseDocument("a.yml", "z: 1\na: 2").Keys(), "[z a]")
	for _, path := range []string{"a.json", "a.yml", "a.toml"} {
		expect(t, ParseDocument(path, strings.Repeat("[", 500_000)).Exists(), "false")
	}
	expect(t, ParseDocument("a.yml", "a: &a {<<: *a, b: 1}").Get("a").Keys(), "[b]")
	expect(t, len(ParseYAMLStream("a: 1\n---\nb: 2\n")), "2")
}

func TestERB(t *testing.T) {
	d := ParseDocument("database.yml", `<% x = {a: 1} %>
production:
  <%= extra %>
  pool: <%= ENV.fetch("POOL") { 5 } %>
  host: <%= ENV.fetch("NO") { "a: b" } %>
  url: "<%= ENV["NO"] || ENV['URL'] %>/db"
  user: <%= Rails.application.credentials.dig("user") %>`).Get("production")
	var got []string
	for _, value := range d.Entries() {
		got = append(got, ExpandERB(value.Text(), environment("POOL=9", "URL=u")))
	}
	expect(t, strings.Join(got, "|"), "9|a: b|u/db|")
}

func TestDatabaseFiles(t *testing.T) {
	fs := Files{
		"/h/.pg_service.conf":   "# c\n[live]\nhost=db\nport = 5433\n",
		"/s/pg_service.conf":    "[live]\nhost=other\n[old]\nhost=old\n",
		"/etc/my.cnf":           "[mysql]\nhost=first\nuser=me\n[mysqld]\nport=1\n",
		"/h/.my.cnf":            "[Client]\nhost = \"second\" # c\n!includedir /h/conf\n!include /h/.my.cnf\n",
		"/h/conf/a.cnf":         "[client]\nloose_database=billing\n",
		"/h/conf/a.cnf.removed": "[client]\nhost=no\n",
	}
	getenv := environment("PGSYSCONFDIR=/s")
	expect(t, []any{PGService(fs, getenv, "live"), PGService(fs, getenv, "old"), PGServices(fs, getenv)},
		"[map[host:db port:5433] map[host:old] [live old]]")
	expect(t, MySQLOptions(fs, MySQLOptionFiles(getenv), "client", "mysql"), "map[database:billing host:second user:me]")
}

func TestCloudFiles(t *testing.T) {
	fs := Files{
		"/h/.aws/config":                                "[default]\nregion=a\n[profile  live]\nrole_arn = arn:aws:iam::1:role/r\n[sso-session s]\n",
		"/h/.aws/credentials":                           "[live]\naws_secret_access_key=x\n[keys]\n",
		"/h/.config/gcloud/active_config":               "work\n",
		"/h/.config/gcloud/configurations/config_work":  "[core]\nproject = w\n",
		"/h/.config/gcloud/configurations/config_other": "[core]\nproject = o\n",
		"/h/.azure/azureProfile.json":                   `{"subscriptions": [{"id": "1", "name": "Live", "isDefault": true}]}`,
		"/h/.docker/config.json":                        `{"currentContext": "live"}`,
		"/h/.docker/contexts/meta/ab/meta.json":         `{"Name": "live", "Endpoints": {"docker": {"Host": "ssh://live"}}}`,
	}
	getenv := environment("AWS_PROFILE=live")
	expect(t, []any{AWSProfile(fs, getenv, ""), AWSProfile(fs, getenv, "no"), AWSProfiles(fs, getenv)},
		"[map[role_arn:arn:aws:iam::1:role/r] map[] [default live keys]]")
	expect(t, GcloudProject(fs, getenv, "")+GcloudProject(fs, getenv, "other"), "wo")
	expect(t, AzureSubscriptions(fs, getenv), "[{1 Live true}]")
	expect(t, fmt.Sprint(DockerContextHost(fs, getenv, "")), "livessh://live")
	expect(t, fmt.Sprint(DockerContextHost(fs, environment("DOCKER_HOST=tcp://a"), "")), "defaulttcp://a")
}

func TestInventoryHosts(t *testing.T) {
	fs := Files{
		"/i/hosts":              "lone:2222\n[web]\nw[01:02]\n[db]\nd ansible_host=10.0.0.1 # c\n[db:vars]\nx=1\n[live:children]\nweb\ndb\nlive\n",
		"/i/more.yml":           "all:\n  children:\n    test:\n      hosts:\n        t-[a:b]:\n        w02:\n",
		"/i/host_vars/lone.yml": "ansible_host: 10.0.0.2\n",
	}
	for _, c := range [][3]string{
		{"all", "", "[lone 10.0.0.2 w01 w02 d 10.0.0.1 t-a t-b]"},
		{"live", "", "[w01 w02 d 10.0.0.1]"},
		{"!db:live", "", "[w01 w02]"},
		{"web,&test", "", "[w02]"},
		{"all", "t-*", "[t-a t-b]"},
		{"web[0]:~t-[b]", "", "[w01 t-b]"},
		{"nothing", "", "[]"},
	} {
		expect(t, InventoryHosts(fs, []string{"/i"}, c[0], c[1]), c[2])
	}
	expect(t, InventoryHosts(fs, []string{"a.example,b,"}, "all", ""), "[a.example b]")
}

func TestKubeconfigThatDoesNotParseIsBroken(t *testing.T) {
	fs := Files{"/bad": "a: [", "/empty": "# nothing\n"}
	expect(t, []bool{LoadKubeconfig(fs, []string{"/bad"}).Broken, LoadKubeconfig(fs, []string{"/empty", "/missing"}).Broken}, "[true false]")
}

func FuzzReaders(f *testing.F) {
	for _, seed := range []string{"A=\"${B:-c}\"", "[a \"b\"]\nc = d", "Match !host a\nInclude *", "a: &a [*a]", "w[1:3] a=b", "a = <%= b %>"} {
		f.Add(seed, "a[0:1]")
	}
	f.Fuzz(func(t *testing.T, text, name string) {
		fs := Files{"/f": text, "/.git/HEAD": text, "/.git/config": text}
		FindRepository(fs, "/").PushURLs(name)
		LoadSSHConfig(fs, "/", "/f").Resolve(name)
		LoadKubeconfig(fs, []string{"/f"})
		InventoryHosts(fs, []string{"/f"}, name, "")
		MySQLOptions(fs, []string{"/f"}, name)
		ParseDocument("a.toml", ExpandERB(text, environment())).Keys()
		if variables := ParseDotenv(text+"\nLAST=\"it's here\"", nil); len(variables) == 0 {
			t.Error("odd lines hid the last one")
		}
	})
}

func BenchmarkKubeconfig(b *testing.B) {
	for _, n := range []int{5, 50, 500} {
		var clusters, contexts strings.Builder
		for i := range n {
			fmt.Fprintf(&clusters, "- cluster:\n    certificate-authority-data: %s\n    server: https://k%d\n  name: k%[2]d\n", strings.Repeat("A", 1500), i)
			fmt.Fprintf(&contexts, "- context:\n    cluster: k%d\n    user: u\n  name: c%[1]d\n", i)
		}
		fs := Files{"/k": "clusters:\n" + clusters.String() + "contexts:\n" + contexts.String()}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				LoadKubeconfig(fs, []string{"/k"})
			}
		})
	}
}
