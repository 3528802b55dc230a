package engine_test

import (
	"os"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/home"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
)

// shipit is the row of CONTRIBUTING.md: an ordinary program, as data alone.
var shipit = engine.Program{
	Names: "shipit", Capability: policy.CapDeploy, DryRun: "--dry-run",
	Grammar: flags.Grammar{Valued: "-m --message"},
	Target:  []engine.Source{{Flag: "-a --app", Env: "SHIPIT_APP", File: "shipit.toml", Key: "app", As: policy.NameCloud}},
	Verbs:   engine.Verbs{Offline: "init|login", Read: "status|logs", Write: "deploy", Destroy: "db reset"},
}

func TestARowOfDataGetsTheWholeSafetyNet(t *testing.T) {
	box := testkit.WorldFiles(t)
	box.Write("linked/shipit.toml", `app = "shop-edge"`)
	box.Write("broken/shipit.toml", `app = = shop`)
	box.Write("huge/shipit.toml", "")
	testkit.Must(t, os.Truncate(box.Path("huge/shipit.toml"), 1<<30))
	snap, err := snapshot.InMemory(home.Dir(box.Data), snapshot.Contents{Projects: []policy.Project{{
		Slug: "shop", Root: box.Project, Environments: []policy.Environment{{
			Name: "production", Kind: policy.Live, Hosts: []string{"api.acme.example"}, Cloud: []policy.Cloud{{Provider: "shipit", ID: "shop-edge"}},
		}},
	}}})
	testkit.Must(t, err)
	catalog := &engine.Catalog{Families: []engine.Family{{Tables: [][]engine.Program{{shipit}}}}}
	for command, want := range map[string]policy.Effect{
		"shipit deploy -a shop-edge":                                policy.Write,
		"shipit deploy -a shop-edge --dry-run":                      policy.Read,
		"cd linked && shipit db reset":                              policy.Destroy,
		"cd linked && shipit login":                                 policy.NoEffect,
		"shipit deploy -a other -m 'like shop-edge'":                policy.NoEffect,
		"shipit deploy -a other --gateway https://api.acme.example": policy.Write,
		"shipit deploy -a other --label site=api.acme.example":      policy.NoEffect,
		"cd linked && shipit --region eu db reset":                  policy.Destroy,
		"cd linked && shipit --region eu logs":                      policy.Read,
		"cd linked && shipit -m $WHY db reset":                      policy.Destroy,
		"cd linked && shipit certificates list":                     policy.Unknown,
		"cd linked && shipit logs --purge":                          policy.Unknown,
		"cd linked && patiently --tries 3 shipit db reset":          policy.Destroy,
		`shipit deploy -a "$(pick)"`:                                policy.Write,
		`cd / && shipit deploy -a "$(pick)"`:                        policy.NoEffect,
		"cd broken && shipit deploy":                                policy.Write,
		"cd huge && shipit deploy":                                  policy.Write,
	} {
		host := engine.ThisMachine(nil)
		host.Env = func(string) (string, bool) { return "", false }
		trace, call := engine.New(snap, catalog, host, box.Project, command)
		call.Shell(command)
		got := policy.NoEffect
		for _, touch := range trace.Touches {
			got = max(got, touch.Effect)
		}
		if got != want {
			t.Errorf("%s: want %s, got %+v", command, want, trace.Touches)
		}
	}
}
