package programs

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

const sshFlags = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w"

var sshPrograms = []program{
	{
		Names:      "ssh autossh mosh",
		Capability: policy.CapSSH,
		Grammar:    grammar{Letters: "46AaCfGgKkMNnqsTtVvXxYy", Valued: sshFlags, StopAt: 2},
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
		Grammar:    grammar{Letters: "346ABCOpqRrsTv", Valued: "-c -D -F -i -J -l -o -P -S -X"},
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
			Letters:  "046AaCcDdEgHhIiJKkLlmNnOoPpqRrSstUuvWXxyz",
			Switches: "--archive --compress --progress --partial --checksum --update --stats --delete --delete-after --delete-excluded --list-only --remove-source-files",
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
		Grammar:    grammar{Letters: "46AaCfNpqrv", Valued: "-B -b -c -D -F -i -J -l -o -P -R -S -s -X"},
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
		Grammar:    grammar{Letters: "fnsx", Valued: "-i -p -o -F"},
		DryRun:     "-n",
		Verbs:      verbs{Otherwise: write},
		Target:     []source{{Find: sshOperands}},
		Examples:   `write ssh-copy-id -i key.pub w1`,
	},
	{
		Names:      "ssh-keyscan",
		Capability: policy.CapSSH,
		Grammar:    grammar{Letters: "46cDHqv", Valued: "-p -t -T -f"},
		Verbs:      verbs{Otherwise: read},
		Target:     []source{{Find: sshOperands}},
		Examples:   `read ssh-keyscan web1.prod.acme.example`,
	},
	{
		Names:      "pssh parallel-ssh pdsh clush",
		Capability: policy.CapSSH,
		Model:      parallelSSH,
		Grammar:    grammar{Letters: "AiIPv", Valued: "-H -h -w -l -p -t -o -e -O -x", StopAt: 1},
		Examples:   `destroy pssh -H 'shop-staging shop-prod' -i rm -r /srv/cache`,
	},
	{
		Names:      "ansible",
		Capability: policy.CapSSH,
		Grammar:    grammar{Letters: "bCDkKov", Valued: ansibleFlags},
		Model:      ansible,
		Examples: `
		read ansible all -i shop-prod, -a 'df -h'
		destroy ansible all -i w1, -m shell -a 'cd /srv && rm -rf cache'`,
	},
	{
		Names:      "ansible-playbook",
		Capability: policy.CapSSH,
		Grammar:    grammar{Letters: "bCDkKv", Switches: "--check --diff --become", Valued: ansibleFlags},
		Model:      playbook,
		Examples: `
		write ansible-playbook -i shop-staging,shop-prod site.yml
		elsewhere ansible-playbook -i shop-staging,shop-prod site.yml --limit shop-staging`,
	},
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
	return engine.SSHHost(c, c.Given(cmp.Or(sshOption(c, "HostName"), host)), c.Value("-F"))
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
		c.Args = c.Parse(grammar{Valued: sshFlags + " -M", StopAt: 2}, c.Argv[1:])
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
			far := c.Address(c.Given(parts[1]), parse.Number(parts[2]))
			if host, _ := policy.SplitAddress(parts[1]); host == policy.Loopback || len(far) == 0 {
				far = machine // whatever is reached from there counts as part of it
			}
			c.Reach(read, far)
			c.Tunnel(parse.Number(parts[0]), far)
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
		targets = append(targets, engine.SSHHost(c, c.Given(host), "")...)
	}
	c.Remote(targets).Shell(strings.Join(c.Operands, " "))
}
