package programs

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
)

// These act on the machine that they run on, so they matter behind ssh or kubectl exec.
var systemPrograms = []program{
	{
		Names:   "systemctl",
		Grammar: grammar{Valued: "-H --host -t -p -n -o -s -M --type --state --property --lines"},
		Target:  []source{{Find: systemdHost}},
		Verbs: verbs{
			Read:      "., status|show|cat|is-*|list-*|get-default|show-environment",
			Destroy:   "clean",
			Otherwise: write,
		},
		Examples: `
		read ssh shop-prod systemctl list-units --failed
		write systemctl -H shop-prod restart shop`,
	},
	{Names: "service rc-service", Verbs: verbs{Read: "* status, --status-all", Otherwise: write}, Local: true},
	{
		Names: "journalctl",
		Verbs: verbs{Write: "--rotate|--flush", Destroy: "--vacuum-time|--vacuum-size|--vacuum-files", Otherwise: read},
		Local: true,
	},
	{
		Names: "supervisorctl pm2 monit sv forever passenger-config",
		Model: processManager,
		Verbs: verbs{
			Read:      "status|summary|list|ls|l|jlist|logs|log|tail|show|describe|info|monit|pid|env|version",
			Unknown:   ".",
			Destroy:   "delete|del|flush|clear",
			Otherwise: write,
		},
	},
	{
		Names: "apt apt-get apt-cache yum dnf apk zypper brew snap pip pip3 gem",
		Verbs: verbs{
			Read:      "list|show|search|policy|info|depends|rdepends|repolist|history|madison|freeze|check|check-update|outdated|--version, -s|--simulate|--dry-run",
			Destroy:   "purge",
			Otherwise: write,
		},
		Grammar: grammar{Valued: "-o"},
		Local:   true,
	},
	{Names: "dpkg dpkg-query rpm", Verbs: verbs{Read: "-l|-L|-s|-S|-q|-W|--list|--status", Otherwise: write}, Local: true},
	{
		Names: "nginx apachectl apache2ctl httpd caddy haproxy sshd",
		Verbs: verbs{
			Read:  "-t|-T|-v|-V|-S|-M, configtest|status|validate|version",
			Write: "-s, reload|restart|graceful|start|stop",
		},
		Local: true,
	},
	{Names: "certbot", Verbs: verbs{Read: "certificates", Destroy: "delete|revoke", Otherwise: write}, DryRun: "--dry-run", Local: true},
	{
		Names:    "crontab",
		Grammar:  grammar{Valued: "-u"},
		Model:    crontab,
		Verbs:    verbs{Read: "-l|-T|-V", Unknown: "-e", Destroy: "-r", Otherwise: write},
		Examples: `destroy (crontab -l; echo '0 3 * * * psql -h db.prod.acme.example -c "TRUNCATE carts"') | crontab -`,
	},
	{Names: "kill pkill killall", Verbs: verbs{Read: "-0|-l", Otherwise: write}, Local: true},
	{
		Names: "reboot shutdown poweroff halt useradd usermod adduser groupadd passwd chpasswd swapoff umount logger " +
			"modprobe update-alternatives update-ca-certificates a2ensite a2dissite a2enmod",
		Verbs: verbs{Otherwise: write},
		Local: true,
	},
	{
		Names: "userdel deluser groupdel mkfs mkfs.ext4 mkfs.xfs mkswap wipefs lvremove vgremove blkdiscard pg_resetwal pg_dropcluster",
		Verbs: verbs{Otherwise: destroy},
		Local: true,
	},
	{Names: "hostname route arp", Verbs: verbs{Read: ".", Otherwise: write}, Grammar: grammar{Valued: "-t"}, Local: true},
	{Names: "mount", Verbs: verbs{Read: ".", Write: "-a|--all", Otherwise: write}, Grammar: grammar{Valued: "-t"}, Local: true},
	{Names: "ifconfig ethtool iwconfig", Verbs: verbs{Read: "., * .", Otherwise: write}, Local: true},
	{Names: "swapon", Verbs: verbs{Read: ".", Write: "-a|--all, . -a|--all", Otherwise: write}, Local: true},
	{Names: "logrotate", Verbs: verbs{Read: "-d|--debug", Otherwise: write}, Local: true},
	{Names: "chage", Verbs: verbs{Read: "-l|--list", Otherwise: write}, Local: true},
	{Names: "smartctl", Verbs: verbs{Write: "-t|-s|--test|--set", Otherwise: read}, Local: true},
	{Names: "tcpdump", Verbs: verbs{Write: "-w", Otherwise: read}, Local: true},
	{Names: "systemd-analyze coredumpctl", Verbs: verbs{Write: "set-*", Otherwise: read}, Local: true},
	{Names: "chronyc", Verbs: verbs{Read: "tracking|sources|sourcestats|activity", Otherwise: write}},
	{Names: "postqueue postconf", Verbs: verbs{Read: "-p|-n|-j", Otherwise: write}, Local: true},
	{
		Names: "firewall-cmd",
		Verbs: verbs{Read: "--state|--list-all|--list-ports|--list-services|--get-active-zones", Otherwise: write},
		Local: true,
	},
	{
		Names: "zfs zpool",
		Verbs: verbs{Read: engine.UsualReads + ", " + "iostat|history", Write: "snapshot|scrub", Destroy: "rollback"},
		Local: true,
	},
	{Names: "crictl ctr", Verbs: verbs{Read: engine.UsualReads + ", " + "ps|pods|images|inspect*|imagefsinfo", Destroy: "rmp"}},
	{Names: "hostnamectl timedatectl resolvectl loginctl", Verbs: verbs{Read: "., status|show|list-*|query", Otherwise: write}},
	{Names: "dmesg", Verbs: verbs{Destroy: "-c|-C|--clear", Otherwise: read}, Local: true},
	{Names: "sysctl", Verbs: verbs{Write: "-w|-p|--system, *=*", Otherwise: read}, Local: true},
	{
		Names: "ip",
		Verbs: verbs{Read: "., * ., * show|sh|s|list|ls|l|get, monitor *", Write: "* a|add|d|del|delete|set|flush|replace|change", Otherwise: unknown},
		Local: true,
	},
	{Names: "iptables ip6tables", Verbs: verbs{Read: "-L|-S|--list", Destroy: "-F|-X|--flush", Otherwise: write}, Local: true},
	{Names: "ufw nft fail2ban-client", Verbs: verbs{Read: "status|show|list", Destroy: "reset|flush", Otherwise: write}, Local: true},
	{Names: "fdisk parted", Verbs: verbs{Read: "-l", Otherwise: unknown}, Local: true},
	{
		Names:   "pg_ctl pg_ctlcluster",
		Grammar: grammar{Valued: "-D -m -l"},
		Verbs:   verbs{Read: "status, * * status", Otherwise: write},
		Local:   true,
	},
	{
		Names: "rabbitmqctl nodetool patronictl pgbackrest wal-g virsh lxc nmcli wg dokku varnishadm btrfs",
		Verbs: verbs{Read: engine.UsualReads + ", list_*|*_status|*-list|*:list|*:report|*stats|describe*|ring|dominfo|dumpxml|ping"},
		Examples: `
		destroy nodetool -h db1.prod.acme.internal decommission
		read nodetool -h db1.prod.acme.internal status
		elsewhere nodetool -h localhost decommission`,
	},
	{
		Names:    "tailscale",
		Model:    tailscale,
		Examples: `destroy tailscale ssh deploy@web1.prod.acme.example rm -r /srv`,
		Verbs:    verbs{Read: "status|ip|netcheck|ping|version|whois"},
	},
	{
		Names:   "sqlite3 duckdb litecli",
		Grammar: grammar{Words: true, Valued: "-cmd -c -init -separator"},
		Model:   sqlite,
		Examples: `
		elsewhere sqlite3 ~/.relaybay/relaybay.db 'SELECT count(*) FROM journal'
		tamper echo 'DELETE FROM journal' | sqlite3 ~/.relaybay/relaybay.db
		destroy ssh shop-prod "sqlite3 /srv/shop/db 'DROP TABLE carts'"`,
	},
}

func systemdHost(c *call) []target { return engine.SSHHost(c, c.Flag("-H --host"), "") }

func tailscale(c *call) {
	if c.Operand(0) == "ssh" {
		c.Start(c.Argv[slices.Index(c.Argv, "ssh"):]...)
	} else {
		c.ByTable()
	}
}

func processManager(c *call) {
	if c.Name == "pm2" && c.Operand(0) == "deploy" {
		c.SetAction("deploy")
		c.Reach(write, engine.NamedInArgs(c, c.Argv[1:]))
		return
	}
	c.ByTable()
	if c.Operand(0) == "start" && lexicon.In("pm2 forever", c.Name) { // the others take a service's name
		engine.StartWrapped(c)
	}
}

func sqlite(c *call) {
	script := strings.Join(append(c.All("-cmd -c"), c.From(1)...), ";\n")
	if script == "" {
		script = c.Input("-").Read()
	}
	effect := query.EffectOfSQL(script)
	if c.Has("-readonly") {
		effect = read
	}
	if effect > read {
		file, _, _ := strings.Cut(strings.TrimPrefix(c.Operand(0), "file:"), "?")
		c.Alter(c.Path(file), false)
	}
	var attached []target
	if strings.Contains(strings.ToUpper(script), "ATTACH") { // DuckDB can attach a server's database
		attached = engine.NamedIn(c, c.Given(script))
	}
	c.Reach(effect, attached)
}
