package config

import (
	"fmt"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"relaybay/pkg/policy"
)

func projectWith(t *testing.T, keys string) *policy.Project {
	t.Helper()
	env := policy.Environment{Name: "production", Kind: policy.Live}
	if _, err := toml.Decode(keys, &env); err != nil {
		t.Fatal(err)
	}
	return &policy.Project{Slug: "shop", Environments: []policy.Environment{env}}
}

func TestFieldsHoldWhatTheySay(t *testing.T) {
	password := "Autumn" + "2931k"
	for keys, advice := range map[string]string{
		`database = [{ host = "shop:§@db.acme.example:5432/shop" }]`:      "looks like a secret",
		`hosts = ["shop:plainword@db.acme.example"]`:                      "looks like a secret",
		`database = [{ host = "db", user = "shop:§" }]`:                   "looks like a secret",
		`base_url = "https://me:it's§@acme.example"`:                      "looks like a secret",
		`notes = "use postgres://shop:/lower@db/shop"`:                    "looks like a secret",
		`notes = "the key: §§§"`:                                          "looks like a secret",
		`database = [{ secret = { env = "§" } }]`:                         "looks like a secret",
		`database = [{ secret = { env = "DB_URL=postgres://db/shop" } }]`: "the name of a variable",
		`database = [{ host = "postgres://db.acme.example/shop" }]`:       "go in user and name",
		`database = [{ host = "db.acme.example:shop" }]`:                  "HOST:PORT",
		`hosts = ["https://api.acme.example/v1"]`:                         "goes in base_url",
		`ssh = [{ alias = "deploy@web1" }]`:                               "give host and user",
		`ssh = [{ host = "deploy@web1" }]`:                                "goes in user",
		`kubectl = [{ context = "a", namespace = "shop, jobs" }]`:         "one namespace",

		`hosts = ["*.acme.example", "10.0.0.0/8", "[fd00::1]:8443", "fd00::2", "api.acme.example:8443"]`:          "",
		`database = [{ host = "/cloudsql/acme:europe-west1:shop", user = "IAM:ann", secret = { env = "$DB2" } }]`: "",
		`cloud = [{ provider = "okta", id = "§§§" }]`:                                                             "",
		`notes = "The token is base64-encoded. The password is in the vault, under shop/prod."`:                   "",
		`sign_in = { user = "qa2024x@acme.example", secret = { vault = "op://Shop2024/qa/password" } }`:           "",
	} {
		err := CheckProject(projectWith(t, strings.ReplaceAll(strings.ReplaceAll(keys, "§§§", strings.Repeat("Zq7"+"xK2"+"mV9", 3)), "§", password)), policy.Policy{})
		if got := fmt.Sprint(err); (err == nil) != (advice == "") || !strings.Contains(got, advice) || strings.Contains(got, password) {
			t.Errorf("%s: got %v, want %q", keys, err, advice)
		}
	}
}

func TestWhatIsStoredDoesNotStandInTheWayOfAnEdit(t *testing.T) {
	const old = `ssh = [{ alias = "deploy@web1" }]`
	before, after := projectWith(t, old), projectWith(t, old+"\nlevel = 'none'")
	before.Policy.Secrets.Disable, after.Policy.Secrets.Disable = []string{"renamed"}, []string{"renamed"}
	if err := CheckEdit(before, after, policy.Policy{}); err != nil {
		t.Error(err)
	}
	if faults := StoredFaults(&before.Environments[0]); len(faults) != 1 || faults[0].Field != "ssh[0].alias" {
		t.Errorf("doctor is told %v", faults)
	}
	after.Environments[0].Notes = "acme_1234"
	global := policy.Policy{Secrets: policy.Secrets{Detectors: []policy.Detector{{ID: "own", Pattern: `acme_\d{4}`}}}}
	if err := CheckEdit(before, after, global); !strings.Contains(fmt.Sprint(err), "(own)") {
		t.Errorf("with a disabled detector gone, the owner's other detector gave %v", err)
	}
}
