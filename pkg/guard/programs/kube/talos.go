package kube

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var talosRows = []engine.Program{
	{
		Names:      "talosctl",
		Capability: policy.CapKubectl,
		DryRun:     "--dry-run",
		Grammar:    flags.Grammar{Valued: "-n --nodes -e --endpoints --context --cluster --talosconfig -m --mode -o --output -p --timeout --to"},
		Target:     []engine.Source{{Find: talosNodes}},
		Verbs: engine.Verbs{
			Offline: "., config|gen|machineconfig|validate|completion|inject|help, cluster create|destroy|show, version --client",
			Read: `get|health|dmesg|logs|events|containers|dashboard|disks|list|ls|read|cat|memory|mounts|netstat|processes|stats|time,
				usage|version|inspect|kubeconfig|copy|support|cgroups|pcap, etcd members|status|snapshot, etcd alarm list, image list|default,
				service|services, service * status`,
			Write:   "apply-config|bootstrap|patch|reboot|shutdown|restart|rollback|upgrade|upgrade-k8s|rotate-ca, service * start|stop|restart",
			Unknown: "edit",
			Destroy: "reset|wipe, etcd remove-member|leave",
		},
		Examples: `
		destroy talosctl -n node1.prod.acme.internal reset
		read talosctl -n node1.prod.acme.internal dmesg
		write talosctl -n node1.prod.acme.internal service kubelet restart
		elsewhere talosctl -n 10.5.0.2 reboot`,
	},
}

// talosNodes takes the endpoints too: a node may go by a name that only they know.
func talosNodes(c *engine.Call) []engine.Target {
	file := cmp.Or(c.Value("--talosconfig"), c.Env.Get("TALOSCONFIG"), "~/.talos/config")
	text, _ := c.ReadFile(file)
	config := toolconfig.ParseDocument("", text)
	context := config.Get("contexts", cmp.Or(c.Value("--context"), config.Get("context").Text()))
	machines := func(flag, key string) []engine.Target {
		configured := engine.FromFile(file, strings.Join(context.Get(key).Texts(), ","))
		return c.Resolve(policy.NameHost, "", engine.First(c.Given(strings.Join(c.All(flag), ",")), configured))
	}
	return slices.Concat(machines("-n --nodes", "nodes"), machines("-e --endpoints", "endpoints"))
}
