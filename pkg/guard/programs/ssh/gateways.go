package ssh

import (
	"slices"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

// These lead to a machine or a network on behalf of another program.
var gatewayRows = []engine.Program{
	{
		Names:   "tsh",
		Grammar: flags.Grammar{Letters: "d", Valued: teleportFlags, StopAt: 1},
		Model:   teleport,
		Examples: `
		destroy tsh ssh deploy@shop-prod rm -r /srv
		destroy tsh --auth okta -J bastion ssh deploy@shop-prod rm -r /srv
		destroy tsh ssh --cluster leaf --login deploy shop-prod rm -r /srv
		read tsh ssh --cluster leaf --login deploy shop-prod uptime
		destroy tsh ssh -N -L 6000:db.prod.acme.example:5432 bastion & dropdb -h localhost -p 6000 shop
		write tsh scp --proxy teleport.example -p app.tar shop-prod:/srv
		read tsh ssh -t shop-prod uptime
		read tsh scp -r shop-prod:/var/log/shop logs
		elsewhere tsh ssh --cluster leaf shop-staging rm -r /srv`,
	},
	{
		Names:      "cloudflared",
		Capability: policy.Default,
		Grammar:    flags.Grammar{Letters: "ar", Switches: "--allow-request", Valued: "--hostname --tunnel-host -T --app --config " + listenerFlags},
		Model:      cloudflared,
		Target:     []engine.Source{{Find: engine.NamedInCall}},
		Verbs:      engine.Verbs{Offline: "., version|help|update", Read: engine.UsualReads + ", access|forward login|token|tcp|rdp|smb|ssh|ssh-config|ssh-gen"},
		Examples: `
		read cloudflared access curl https://api.acme.example/orders
		read cloudflared access curl -ar https://api.acme.example/orders
		destroy cloudflared access curl --allow-request https://api.acme.example/orders/1 -X DELETE
		read cloudflared access rdp --hostname db.prod.acme.example --url localhost:3389
		destroy cloudflared forward tcp -T db.prod.acme.example -L localhost:6000 & dropdb -h localhost -p 6000 shop
		destroy cloudflared access tcp --hostname db.prod.acme.example --url localhost:6000 & dropdb -h localhost -p 6000 shop`,
	},
	{
		Names:      "sshuttle",
		Capability: policy.CapSSH,
		Target:     []engine.Source{{Flag: "-r --remote", As: policy.NameSSHAlias}},
		Verbs:      engine.Verbs{Otherwise: policy.Read},
		Examples:   `read sshuttle -r shop-prod 10.0.0.0/8`,
	},
}

// teleportFlags take a value, and may stand before or after the verb.
const teleportFlags = `--proxy --user --login --identity --auth --cluster --jumphost --ttl --port --mfa-mode --bind-addr --cert-format
	--add-keys-to-agent -l -i -J -k`

// teleport leaves out its own flags, since OpenSSH has no long ones and would take the value of one for the host.
func teleport(c *engine.Call) {
	switch c.Operand(0) {
	case "kubectl":
		c.Start(c.Operands...)
	case "scp":
		own := c.Parse(flags.Grammar{Letters: "prq", Valued: teleportFlags + " -P -c"}, c.From(1))
		c.Start(append([]string{"scp"}, own.Operands...)...)
	case "ssh":
		own := c.Parse(flags.Grammar{Letters: "ANtXY", Valued: teleportFlags + " --forward --option " + Flags, StopAt: 1}, c.From(1))
		args := []string{"ssh"}
		for _, forward := range own.All("-L --forward") {
			args = append(args, "-L", forward)
		}
		if own.Has("-N --no-remote-exec") {
			args = append(args, "-N")
		}
		c.Start(append(args, own.Operands...)...)
	}
}

const listenerFlags = "--url --listener -L"

func cloudflared(c *engine.Call) {
	isAccess := lexicon.In("access forward", c.Operand(0))
	if isAccess && c.Operand(1) == "curl" {
		curl := slices.Clone(c.Argv[slices.Index(c.Argv, "curl"):])
		c.Start(slices.DeleteFunc(curl, lexicon.Set("-ar --allow-request").Has)...)
		return
	}
	c.ByTable()
	if _, port := policy.SplitAddress(c.Value(listenerFlags)); isAccess {
		c.Tunnel(max(port, parse.Number(c.Value(listenerFlags))), c.Targets())
	}
}
