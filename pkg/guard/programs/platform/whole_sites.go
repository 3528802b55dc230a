package platform

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

// These apply what the repository describes to the real thing, and have no stage to choose.
var wholeSiteRows = []engine.Program{
	{
		Names:      "dnscontrol",
		Capability: policy.CapDeploy,
		Target:     []engine.Source{{Find: lookup.ProductionUnlessTold}},
		Verbs:      engine.Verbs{Offline: "., check|fmt|print-ir|version|help|write-types", Read: "preview|get-zones|check-creds", Write: "push, preview --populate-on-preview"},
		Examples: `
		write dnscontrol push
		write dnscontrol preview --populate-on-preview
		read dnscontrol preview`,
	},
	{
		Names:      "octodns-sync",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "--config-file --checksum"},
		Target:     []engine.Source{{Find: lookup.ProductionUnlessTold}},
		Verbs:      engine.Verbs{Write: "--doit|--checksum", Otherwise: policy.Read},
		Examples: `
		write octodns-sync --config-file dns.yaml --doit
		write octodns-sync --config-file dns.yaml --checksum 1f
		read octodns-sync --config-file dns.yaml`,
	},
	{
		Names:      "colmena",
		Model:      colmena,
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "--on -f --config"},
		Target:     []engine.Source{{Find: lookup.ProductionUnlessTold}},
		Verbs:      engine.Verbs{Offline: "., build|eval|repl|nix-info|help, apply build", Read: "apply dry-activate --no-keys", Write: "apply|upload-keys"},
		Examples: `
		write colmena apply --on web
		write colmena apply dry-activate --on web
		write ssh shop-prod colmena apply-local
		elsewhere colmena apply-local
		read colmena exec --on web -- uptime
		elsewhere colmena apply --on web-staging`,
	},
	{
		Names:      "pyinfra",
		Capability: policy.CapSSH,
		DryRun:     "--dry --debug-inventory",
		Target:     []engine.Source{{Operand: 1, As: policy.NameSSHAlias}, {Find: inventoryFile}},
		Verbs:      engine.Verbs{Read: "* fact|debug-inventory", Otherwise: policy.Write},
		Examples: `
		write pyinfra inventories/production.py deploy.py
		read pyinfra shop-prod deploy.py --dry`,
	},
	{
		Names:      "nixos-rebuild darwin-rebuild",
		Capability: policy.CapSSH,
		Grammar:    flags.Grammar{Valued: "--flake --build-host"},
		Target:     []engine.Source{{Flag: "--target-host", As: policy.NameSSHAlias}},
		Verbs:      engine.Verbs{Offline: "., build*|dry-build|dry-run|repl|edit", Read: "dry-activate|list-generations", Write: "switch|boot|test"},
		Examples: `
		write nixos-rebuild switch --flake .#web --target-host root@shop-prod
		write nixos-rebuild -c gpu -j 4 switch --flake --target-host root@shop-prod
		elsewhere nixos-rebuild dry-run --target-host root@shop-prod
		elsewhere nixos-rebuild build --flake .#web --target-host root@shop-prod`,
	},
}

func colmena(c *engine.Call) {
	switch verb := c.Operand(0); verb {
	case "exec":
		c.SetAction(verb)
		c.Remote(c.Targets()).Shell(strings.Join(c.From(1), " "))
	case "apply-local":
		c.SetAction(verb)
		c.StaysHere()
		c.Reach(policy.Write, nil)
	default:
		c.ByTable()
	}
}

// inventoryFile goes by the name of an inventory that is a program, and by the hosts that are written in it.
func inventoryFile(c *engine.Call) []engine.Target {
	text, isFile := c.ReadFile(c.Operand(0))
	if !isFile && !strings.HasSuffix(c.Operand(0), ".py") {
		return nil
	}
	return append(lookup.EnvironmentOfFile(c, c.Operand(0)), engine.NamedIn(c, engine.FromFile(c.Operand(0), text))...)
}
