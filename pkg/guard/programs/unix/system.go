package unix

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// These act on the machine that they run on, so they matter behind ssh or kubectl exec.
var systemRows = []engine.Program{
	{
		Names:   "systemctl",
		Grammar: flags.Grammar{Valued: "-H --host -t -p -n -o -s -M --type --state --property --lines"},
		Target:  []engine.Source{{Find: systemdHost}},
		Verbs: engine.Verbs{
			Read:      "., status|show|cat|is-*|list-*|get-default|show-environment",
			Destroy:   "clean",
			Otherwise: policy.Write,
		},
		Examples: `
		read ssh shop-prod systemctl list-units --failed
		write systemctl -H shop-prod restart shop`,
	},
	{
		Names:    "service rc-service",
		Verbs:    engine.Verbs{Read: "* status, --status-all", Otherwise: policy.Write},
		Local:    true,
		Examples: `read ssh shop-prod service nginx status`,
	},
	{
		Names: "journalctl",
		Verbs: engine.Verbs{Write: "--rotate|--flush", Destroy: "--vacuum-time|--vacuum-size|--vacuum-files", Otherwise: policy.Read, OnlyListedFlags: true},
		Local: true,
		Grammar: flags.Grammar{Valued: "-u --unit -n --lines -p --priority -S --since -U --until -o --output -t --identifier -g --grep -F --field -D --directory --file",
			Switches: "--boot --dmesg --reverse --catalog --pager-end --utc --disk-usage --list-boots --system --user --user-unit --output-fields --verify",
			Letters:  "abeflkmqrx"},
		Examples: `destroy ssh shop-prod journalctl --vacuum-time=2d`,
	},
	{
		Names: "supervisorctl pm2 monit sv forever passenger-config",
		Model: processManager,
		Verbs: engine.Verbs{
			Read:      "status|summary|list|ls|l|jlist|logs|log|tail|show|describe|info|monit|pid|env|version",
			Unknown:   ".",
			Destroy:   "delete|del|flush|clear",
			Otherwise: policy.Write,
		},
		Examples: `
		write ssh shop-prod supervisorctl restart shop
		write pm2 deploy ecosystem.config.js production
		read pm2 deploy production exec uptime`,
	},
	{
		Names: "apt apt-get apt-cache yum dnf apk zypper brew snap pip pip3 gem",
		Verbs: engine.Verbs{
			Read:      "list|show|search|policy|info|depends|rdepends|repolist|history|madison|freeze|check|check-update|outdated|--version, -s|--simulate|--dry-run",
			Destroy:   "purge",
			Otherwise: policy.Write,
		},
		Grammar:  flags.Grammar{Valued: "-o"},
		Local:    true,
		Examples: `read ssh shop-prod apt list --installed`,
	},
	{
		Names:    "dpkg dpkg-query rpm",
		Verbs:    engine.Verbs{Read: "-l|-L|-s|-S|-q|-W|--list|--status", Write: "-q --setperms|--setugids|--restore", Otherwise: policy.Write},
		Local:    true,
		Examples: `write ssh shop-prod dpkg -i shop.deb`,
	},
	{
		Names: "nginx apachectl apache2ctl httpd caddy haproxy sshd",
		Verbs: engine.Verbs{
			Read:  "-t|-T|-v|-V|-S|-M, configtest|status|validate|version",
			Write: "-s, reload|restart|graceful|start|stop",
		},
		Local:    true,
		Examples: `read ssh shop-prod nginx -t`,
	},
	{
		Names:    "certbot",
		Verbs:    engine.Verbs{Read: "certificates", Destroy: "delete|revoke", Otherwise: policy.Write},
		DryRun:   "--dry-run",
		Local:    true,
		Examples: `read ssh shop-prod certbot renew --dry-run`,
	},
	{
		Names:    "kill pkill killall",
		Verbs:    engine.Verbs{Read: "-0|-l", Otherwise: policy.Write},
		Local:    true,
		Examples: `write ssh shop-prod pkill puma`,
	},
	{
		Names: "reboot shutdown poweroff halt useradd usermod adduser groupadd passwd chpasswd swapoff umount logger " +
			"modprobe update-alternatives update-ca-certificates a2ensite a2dissite a2enmod",
		Verbs:    engine.Verbs{Otherwise: policy.Write},
		Local:    true,
		Examples: `write ssh shop-prod sudo reboot`,
	},
	{
		Names:    "userdel deluser groupdel mkfs mkfs.ext4 mkfs.xfs mkswap wipefs lvremove vgremove blkdiscard pg_resetwal pg_dropcluster",
		Verbs:    engine.Verbs{Otherwise: policy.Destroy},
		Local:    true,
		Examples: `destroy ssh shop-prod userdel olddeploy`,
	},
	{
		Names:    "hostname route arp",
		Verbs:    engine.Verbs{Read: ".", Otherwise: policy.Write},
		Grammar:  flags.Grammar{Valued: "-t"},
		Local:    true,
		Examples: `read ssh shop-prod hostname`,
	},
	{
		Names:    "mount",
		Verbs:    engine.Verbs{Read: ".", Write: "-a|--all", Otherwise: policy.Write},
		Grammar:  flags.Grammar{Valued: "-t"},
		Local:    true,
		Examples: `write ssh shop-prod mount -a`,
	},
	{
		Names:    "ifconfig ethtool iwconfig",
		Verbs:    engine.Verbs{Read: "., * .", Otherwise: policy.Write},
		Local:    true,
		Examples: `write ssh shop-prod ifconfig eth0 down`,
	},
	{
		Names:    "swapon",
		Verbs:    engine.Verbs{Read: ".", Write: "-a|--all, . -a|--all", Otherwise: policy.Write},
		Local:    true,
		Examples: `read ssh shop-prod swapon --show`,
	},
	{
		Names:    "logrotate",
		Verbs:    engine.Verbs{Read: "-d|--debug", Otherwise: policy.Write},
		Local:    true,
		Examples: `read ssh shop-prod logrotate -d /etc/logrotate.conf`,
	},
	{
		Names:    "chage",
		Verbs:    engine.Verbs{Read: "-l|--list", Otherwise: policy.Write},
		Local:    true,
		Examples: `read ssh shop-prod chage -l deploy`,
	},
	{
		Names:    "smartctl",
		Verbs:    engine.Verbs{Write: "-t|-s|--test|--set", Otherwise: policy.Read, OnlyListedFlags: true},
		Local:    true,
		Grammar:  flags.Grammar{Valued: "-d --device -l --log", Switches: "--health --info --attributes --xall --scan", Letters: "aAcHijx"},
		Examples: `read ssh shop-prod smartctl -a /dev/sda`,
	},
	{
		Names:    "tcpdump",
		Verbs:    engine.Verbs{Write: "-w", Otherwise: policy.Read},
		Local:    true,
		Examples: `elsewhere tcpdump host db.prod.acme.example`,
	},
	{
		Names:    "systemd-analyze coredumpctl",
		Verbs:    engine.Verbs{Read: "., time|blame|critical-chain|plot|dot|dump|verify|security|calendar|cat-config|unit-paths|list|info"},
		Local:    true,
		Examples: `read ssh shop-prod systemd-analyze blame`,
	},
	{
		Names:    "chronyc",
		Verbs:    engine.Verbs{Read: "tracking|sources|sourcestats|activity", Otherwise: policy.Write},
		Examples: `write chronyc -h web1.prod.acme.example makestep`,
	},
	{
		Names:    "postqueue postconf",
		Verbs:    engine.Verbs{Read: "-p|-n|-j", Otherwise: policy.Write},
		Local:    true,
		Examples: `read ssh shop-prod postqueue -p`,
	},
	{
		Names:    "firewall-cmd",
		Verbs:    engine.Verbs{Read: "--state|--list-all|--list-ports|--list-services|--get-active-zones", Otherwise: policy.Write},
		Local:    true,
		Examples: `write ssh shop-prod firewall-cmd --reload`,
	},
	{
		Names:    "zfs zpool",
		Verbs:    engine.Verbs{Read: engine.UsualReads + ", " + "iostat|history", Write: "snapshot|scrub", Destroy: "rollback"},
		Local:    true,
		Examples: `destroy ssh shop-prod zfs destroy tank/shop`,
	},
	{
		Names:    "crictl ctr",
		Verbs:    engine.Verbs{Read: engine.UsualReads + ", " + "ps|pods|images|inspect*|imagefsinfo", Destroy: "rmp"},
		Examples: `read ssh shop-prod crictl ps`,
	},
	{
		Names:    "hostnamectl timedatectl resolvectl loginctl",
		Verbs:    engine.Verbs{Read: "., status|show|list-*|query", Otherwise: policy.Write},
		Examples: `read ssh shop-prod timedatectl status`,
	},
	{
		Names:    "dmesg",
		Verbs:    engine.Verbs{Destroy: "-c|-C|--clear", Otherwise: policy.Read, OnlyListedFlags: true},
		Local:    true,
		Grammar:  flags.Grammar{Valued: "-l --level -f --facility --since --until", Switches: "--ctime --human --color --kernel --decode", Letters: "dHkLPrTtuwWx"},
		Examples: `destroy ssh shop-prod dmesg -C`,
	},
	{
		Names:    "sysctl",
		Verbs:    engine.Verbs{Write: "-w|-p|--system, *=*", Otherwise: policy.Read, OnlyListedFlags: true},
		Local:    true,
		Grammar:  flags.Grammar{Valued: "-r --pattern", Switches: "--names --values", Letters: "aAbeNnX"},
		Examples: `write ssh shop-prod sysctl -w vm.swappiness=1`,
	},
	{
		Names:    "ip",
		Verbs:    engine.Verbs{Read: "., * ., * show|sh|s|list|ls|l|get, monitor *", Write: "* a|add|d|del|delete|set|flush|replace|change", Otherwise: policy.Unknown, OnlyListedFlags: true},
		Local:    true,
		Grammar:  flags.Grammar{Words: true, Valued: "-n -netns -f -family", Switches: "-br -brief -stats -details -oneline -color -pretty", Letters: "046cdjoprs"},
		Examples: `read ssh shop-prod ip route show`,
	},
	{
		Names:    "iptables ip6tables",
		Verbs:    engine.Verbs{Read: "-L|-S|--list", Write: "-L|--list -Z|--zero", Destroy: "-F|-X|--flush", Otherwise: policy.Write},
		Local:    true,
		Examples: `destroy ssh shop-prod iptables -F`,
	},
	{
		Names:    "ufw nft fail2ban-client",
		Verbs:    engine.Verbs{Read: "status|show|list", Destroy: "reset|flush", Otherwise: policy.Write},
		Local:    true,
		Examples: `elsewhere ufw allow from 203.0.113.10`,
	},
	{
		Names:    "fdisk parted",
		Verbs:    engine.Verbs{Read: "-l", Otherwise: policy.Unknown},
		Local:    true,
		Examples: `read ssh shop-prod fdisk -l`,
	},
	{
		Names:    "pg_ctl pg_ctlcluster",
		Grammar:  flags.Grammar{Valued: "-D -m -l"},
		Verbs:    engine.Verbs{Read: "status, * * status", Otherwise: policy.Write},
		Local:    true,
		Examples: `write ssh shop-prod pg_ctl -D /var/lib/pg restart`,
	},
	{
		Names: "rabbitmqctl nodetool patronictl pgbackrest wal-g virsh lxc nmcli wg varnishadm btrfs",
		Verbs: engine.Verbs{Read: engine.UsualReads + ", list_*|*_status|*-list|*:list|*:report|config:show|config:get|config:keys|*stats|describe*|ring|dominfo|dumpxml|ping"},
		Examples: `
		destroy nodetool -h db1.prod.acme.internal decommission
		read nodetool -h db1.prod.acme.internal status
		elsewhere nodetool -h localhost decommission`,
	},
	{
		Names: "airflow ceph qm pct kubeadm circusctl",
		Verbs: engine.Verbs{Read: engine.UsualReads + ", ** state|check-expiration|df|tree, -s, upgrade plan|diff"},
		Examples: `
		read ssh shop-prod kubeadm upgrade plan
		read ssh shop-prod kubeadm certs check-expiration
		write ssh shop-prod kubeadm certs renew all`,
	},
	{
		Names:    "tailscale",
		Model:    tailscale,
		Examples: `destroy tailscale ssh deploy@web1.prod.acme.example rm -r /srv`,
		Verbs:    engine.Verbs{Read: "status|ip|netcheck|ping|version|whois"},
	},
}

func systemdHost(c *engine.Call) []engine.Target { return engine.SSHHost(c, c.Flag("-H --host"), "") }

func tailscale(c *engine.Call) {
	if c.Operand(0) == "ssh" {
		c.Start(c.Argv[slices.Index(c.Argv, "ssh"):]...)
	} else {
		c.ByTable()
	}
}

func processManager(c *engine.Call) {
	if c.Name == "pm2" && c.Operand(0) == "deploy" {
		pm2Deploy(c)
		return
	}
	c.ByTable()
	if c.Operand(0) == "start" && lexicon.In("pm2 forever", c.Name) { // the others take a service's name
		engine.StartWrapped(c)
	}
}

// pm2Deploy follows `pm2 deploy [FILE] ENVIRONMENT [VERB]`.
func pm2Deploy(c *engine.Call) {
	c.SetAction("deploy")
	targets := engine.NamedInArgs(c, c.Argv[1:])
	switch at := slices.IndexFunc(c.Operands, lexicon.Set("exec run").Has); {
	case at > 0:
		c.Using(policy.CapSSH).Remote(targets).Shell(strings.Join(c.From(at+1), " "))
	case slices.ContainsFunc(c.Operands, lexicon.Set("curr current prev previous list config help").Has):
		c.Reach(policy.Read, targets)
	default:
		c.Reach(policy.Write, targets)
	}
}
