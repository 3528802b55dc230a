package ssh

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

// Flags are those of ssh that take a value.
const Flags = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w"

var sshRows = []engine.Program{
	{
		Names:      "ssh autossh mosh",
		Capability: policy.CapSSH,
		Grammar:    flags.Grammar{Letters: "46AaCfGgKkMNnqsTtVvXxYy", Valued: Flags, StopAt: 2},
		Model:      ssh,
		Examples: `
		read ssh shop-prod -t 'tail -f /var/log/syslog'
		destroy ssh 203.0.113.44 rm -r /srv
		destroy ssh -o HostName=web1.prod.acme.example box rm -r /srv
		elsewhere ssh -J shop-prod builder rm -r /tmp/x
		write ssh deploy@$SERVER systemctl restart shop
		elsewhere ssh -O exit shop-prod
		unknown ssh ssh://deploy@web1.prod.acme.example:22`,
	},
	{
		Names:      "ssh-copy-id",
		Capability: policy.CapSSH,
		Grammar:    flags.Grammar{Letters: "fnsx", Valued: "-i -p -o -F"},
		DryRun:     "-n",
		Verbs:      engine.Verbs{Otherwise: policy.Write},
		Target:     []engine.Source{{Find: sshOperands}},
		Examples:   `write ssh-copy-id -i key.pub w1`,
	},
	{
		Names:      "ssh-keyscan",
		Capability: policy.CapSSH,
		Grammar:    flags.Grammar{Letters: "46cDHqv", Valued: "-p -t -T -f"},
		Verbs:      engine.Verbs{Otherwise: policy.Read},
		Target:     []engine.Source{{Find: sshOperands}},
		Examples:   `read ssh-keyscan web1.prod.acme.example`,
	},
	{
		Names:      "pssh parallel-ssh pdsh clush",
		Capability: policy.CapSSH,
		Model:      parallelSSH,
		Grammar:    flags.Grammar{Letters: "AiIPv", Valued: "-H -h -w -l -p -t -o -e -O -x", StopAt: 1},
		Examples:   `destroy pssh -H 'shop-staging shop-prod' -i rm -r /srv/cache`,
	},
}

func sshOption(c *engine.Call, name string) string {
	for _, option := range c.All("-o") {
		if key, value, _ := strings.Cut(strings.Replace(option, " ", "=", 1), "="); strings.EqualFold(key, name) {
			return strings.Trim(value, `=" `)
		}
	}
	return ""
}

func sshDestination(c *engine.Call, host string) []engine.Target {
	if strings.HasSuffix(host, "@") && c.Process().MetUnset { // the agent's shell has variables that the hook lacks
		host += bash.Hole
	}
	return engine.SSHHost(c, c.Given(cmp.Or(sshOption(c, "HostName"), host)), c.Value("-F"))
}

func sshOperands(c *engine.Call) []engine.Target {
	var targets []engine.Target
	for _, host := range c.Operands {
		targets = append(targets, sshDestination(c, host)...)
	}
	return targets
}

func ssh(c *engine.Call) {
	if c.Name == "autossh" {
		c.Args = c.Parse(flags.Grammar{Valued: Flags + " -M", StopAt: 2}, c.Argv[1:])
	}
	if c.Has("-G -V -Q -O") || len(c.Operands) == 0 {
		c.Offline()
		return
	}
	machine := sshDestination(c, c.Operand(0))
	configured := engine.SSHConfig(c, c.Value("-F")).Resolve(c.Operand(0))
	byOption := strings.Replace(sshOption(c, "LocalForward"), " ", ":", 1)
	for _, forward := range slices.Concat(c.All("-L"), configured.LocalForwards, []string{byOption}) {
		if parts := strings.Split(forward, ":"); len(parts) >= 3 {
			parts = parts[len(parts)-3:]
			var far []engine.Target
			if host, _ := policy.SplitAddress(parts[1]); host != policy.Loopback {
				far = c.Address(c.Given(parts[1]), parse.Number(parts[2]))
			}
			if len(far) == 0 {
				far = machine // whatever is reached from there counts as part of it
			}
			c.Reach(policy.Read, far)
			c.Tunnel(parse.Number(parts[0]), far)
		}
	}
	there := c.Remote(machine)
	if c.Has("-n -f") {
		there.Stdin = bash.Text("")
	}
	switch script := cmp.Or(strings.Join(c.From(1), " "), sshOption(c, "RemoteCommand"), configured.RemoteCommand); {
	case c.Has("-N -W"):
	case script != "" && configured.User == "dokku": // that user's shell is the dokku command
		there.Shell("dokku " + script)
	case script != "":
		there.Shell(script)
	default:
		there.Start("sh")
	}
	c.Out = there.Out
}

func parallelSSH(c *engine.Call) {
	hosts := strings.Join(c.All("-H -w"), " ")
	if file := c.Value("-h"); file != "" {
		hosts += " " + c.Input(file).Read()
	}
	var targets []engine.Target
	for host := range strings.FieldsSeq(strings.ReplaceAll(hosts, ",", " ")) {
		targets = append(targets, engine.SSHHost(c, c.Given(host), "")...)
	}
	c.Remote(targets).Shell(strings.Join(c.Operands, " "))
}
