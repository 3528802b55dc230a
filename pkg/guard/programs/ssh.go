package programs

import (
	"cmp"
	"net/netip"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

const sshFlags = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w"

var sshPrograms = []program{
	{
		Names:      "ssh autossh mosh",
		Capability: policy.CapSSH,
		Grammar:    grammar{Valued: sshFlags, StopAt: 2},
		Model:      ssh,
		Examples: `
		read ssh shop-prod -t 'tail -f /var/log/syslog'
		destroy ssh 203.0.113.44 rm -r /srv
		destroy ssh -o HostName=web1.prod.acme.example box rm -r /srv
		elsewhere ssh -J shop-prod builder rm -r /tmp/x
		elsewhere ssh -O exit shop-prod
		unknown ssh ssh://deploy@web1.prod.acme.example:22`,
	},
	{
		Names:      "scp",
		Capability: policy.CapSSH,
		Grammar:    grammar{Valued: "-c -D -F -i -J -l -o -P -S -X"},
		Model:      copyOverSSH,
		Examples: `
		read scp -r w1:/var/log/shop shop-staging:/tmp
		write scp -i key app.tgz scp://deploy@web1.prod.acme.example/srv/`,
	},
	{
		Names:      "rsync",
		Capability: policy.CapSSH,
		Model:      copyOverSSH,
		Grammar: grammar{
			Valued: `-e --rsh -f --filter --exclude --include
		--exclude-from --include-from --files-from --rsync-path --chmod --chown --bwlimit --timeout --port --log-file --link-dest`,
		},
		Examples: `
		destroy rsync -a --remove-source-files shop-prod:/srv/outbox/ ./outbox
		write rsync -a dist/ shop-prod:/srv/ --exclude .git
		tamper rsync -a /tmp/policy.toml ~/.relaybay/`,
	},
	{
		Names:      "sftp",
		Capability: policy.CapSSH,
		Grammar:    grammar{Valued: "-B -b -c -D -F -i -J -l -o -P -R -S -s -X"},
		Model:      sftp,
		Examples: `
		destroy echo 'rm /srv/shop/a' | sftp shop-prod
		read sftp shop-prod:/var/log/app.log .
		unknown sftp shop-prod`,
	},
	{
		Names:      "lftp",
		Capability: policy.CapSSH,
		Grammar:    grammar{Valued: "-e -c -u -p"},
		Model:      lftp,
		Examples:   `destroy lftp -e 'mirror -R --delete dist /srv; quit' sftp://deploy@w1`,
	},
	{
		Names:      "ssh-copy-id",
		Capability: policy.CapSSH,
		Grammar:    grammar{Valued: "-i -p -o -F"},
		DryRun:     "-n",
		Verbs:      verbs{Otherwise: write},
		Target:     []source{{Find: sshOperands}},
		Examples:   `write ssh-copy-id -i key.pub w1`,
	},
	{
		Names:      "ssh-keyscan",
		Capability: policy.CapSSH,
		Grammar:    grammar{Valued: "-p -t -T -f"},
		Verbs:      verbs{Otherwise: read},
		Target:     []source{{Find: sshOperands}},
		Examples:   `read ssh-keyscan web1.prod.acme.example`,
	},
	{
		Names:      "pssh parallel-ssh pdsh clush",
		Capability: policy.CapSSH,
		Model:      parallelSSH,
		Grammar:    grammar{Valued: "-H -h -w -l -p -t -o -e -O -x", StopAt: 1},
		Examples:   `destroy pssh -H 'shop-staging shop-prod' -i rm -r /srv/cache`,
	},
	{
		Names:      "ansible",
		Capability: policy.CapSSH,
		Grammar:    grammar{Valued: ansibleFlags},
		Model:      ansible,
		Examples: `
		read ansible all -i shop-prod, -a 'df -h'
		destroy ansible all -i w1, -m shell -a 'cd /srv && rm -rf cache'`,
	},
	{
		Names:      "ansible-playbook",
		Capability: policy.CapSSH,
		Grammar:    grammar{Valued: ansibleFlags},
		Model:      playbook,
		Examples: `
		write ansible-playbook -i shop-staging,shop-prod site.yml
		elsewhere ansible-playbook -i shop-staging,shop-prod site.yml --limit shop-staging`,
	},
}

func sshAlias(c *call, host found) []target {
	name, _ := policy.SplitAddress(host.Text)
	return host.Targets(c.Atlas().Named(name, policy.NameSSHAlias))
}

// sshHost gives the environments at [user@]host, under the name as written and the one that the ssh config leads to.
func sshHost(c *call, host found, configFile string) []target {
	name, _ := policy.SplitAddress(host.Text)
	if name == "" || bash.HasHole(name) {
		targets, _ := c.Indirect(host.With(name))
		return targets
	}
	if configFile != "" {
		configFile = c.Path(configFile)
	}
	if targets := sshAlias(c, host); len(targets) > 0 {
		return targets
	}
	written := host.Text
	if _, rest, isURL := strings.Cut(written, "://"); isURL {
		written = rest
	}
	if end := strings.IndexAny(written, ":/"); end > 0 && !strings.Contains(written, "::") {
		written = written[:end]
	}
	resolved := c.SSHConfig(configFile).Resolve(written)
	if hostName, _ := policy.SplitAddress(resolved.HostName); hostName != name {
		through := host.With(resolved.HostName)
		through.After += ", by its alias in the ssh config"
		if targets := c.Address(through, resolved.Port); len(targets) > 0 {
			return targets
		}
	}
	targets := c.Address(host, cmp.Or(number(c.Value("-p")), resolved.Port))
	if len(targets) == 0 && isInternal(name) { // an inner name, used on an environment's machine, is on its network
		return c.PartOf
	}
	return targets
}

func isInternal(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsPrivate()
	}
	return !strings.Contains(host, ".") || lexicon.In(".internal .local .lan", path.Ext(host))
}

func sshOption(c *call, name string) string {
	for _, option := range c.All("-o") {
		if key, value, _ := strings.Cut(strings.Replace(option, " ", "=", 1), "="); strings.EqualFold(key, name) {
			return strings.Trim(value, `=" `)
		}
	}
	return ""
}

func sshDestination(c *call, host string) []target {
	return sshHost(c, c.Given(cmp.Or(sshOption(c, "HostName"), host)), c.Value("-F"))
}

func sshOperands(c *call) []target {
	var targets []target
	for _, host := range c.Operands {
		targets = append(targets, sshDestination(c, host)...)
	}
	return targets
}

func ssh(c *call) {
	if c.Name == "autossh" {
		c.Args = grammar{Valued: sshFlags + " -M", StopAt: 2}.Parse(c.Argv[1:])
	}
	if c.Has("-G -V -Q -O") || len(c.Operands) == 0 {
		c.Offline()
		return
	}
	machine := sshDestination(c, c.Operand(0))
	configFile := c.Value("-F")
	if configFile != "" {
		configFile = c.Path(configFile)
	}
	configured := c.SSHConfig(configFile).Resolve(c.Operand(0))
	byOption := strings.Replace(sshOption(c, "LocalForward"), " ", ":", 1)
	for _, forward := range slices.Concat(c.All("-L"), configured.LocalForwards, []string{byOption}) {
		if parts := strings.Split(forward, ":"); len(parts) >= 3 {
			parts = parts[len(parts)-3:]
			far := c.Address(c.Given(parts[1]), number(parts[2]))
			if host, _ := policy.SplitAddress(parts[1]); host == policy.Loopback || len(far) == 0 {
				far = machine // whatever is reached from there counts as part of it
			}
			c.Reach(read, far)
			c.Tunnel(number(parts[0]), far)
		}
	}
	there := c.Remote(machine)
	if c.Has("-n -f") {
		there.Stdin = bash.Text("")
	}
	switch script := cmp.Or(strings.Join(c.From(1), " "), sshOption(c, "RemoteCommand"), configured.RemoteCommand); {
	case c.Has("-N -W"):
	case script != "":
		there.Shell(script)
	default:
		there.Start("sh")
	}
	c.Out = there.Out
}

func parallelSSH(c *call) {
	hosts := strings.Join(c.All("-H -w"), " ")
	if file := c.Value("-h"); file != "" {
		hosts += " " + c.Input(file).Read()
	}
	var targets []target
	for host := range strings.FieldsSeq(strings.ReplaceAll(hosts, ",", " ")) {
		targets = append(targets, sshHost(c, c.Given(host), "")...)
	}
	c.Remote(targets).Shell(strings.Join(c.Operands, " "))
}
