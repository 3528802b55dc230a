package cloud

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/guard/programs/ssh"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var cloudRows = []engine.Program{
	{
		Names:      "doctl hcloud linode-cli scw",
		Capability: policy.CapDeploy,
		DryRun:     "--dry-run",
		Target:     []engine.Source{{Find: lookup.NamedResources}},
		Verbs: engine.Verbs{
			Offline: "auth|login|whoami|workspace|version|help|completion|context|config, registry login",
			Read:    engine.UsualReads + ", ** usage|ip|active|connection, services ., kubernetes|k8s cluster kubeconfig",
		},
		Examples: `elsewhere doctl compute droplet delete scratch`,
	},
	{
		Names:      "render",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "-o --output -c --command --commit --image --start-command", Switches: "--confirm --clear-cache"},
		Console:    "psql|pgcli",
		Model:      render,
		Target:     []engine.Source{{Find: lookup.NamedResources}},
		Verbs: engine.Verbs{
			Offline: "., login|logout|whoami|workspace|workspaces|help|completion|docs|skills, workflows init|dev",
			Read:    engine.UsualReads + ", projects|environments, services|service ., services|service instances",
			Unknown: "psql|pgcli|kv-cli|ssh",
		},
		Examples: `
		write render deploys create shop-prod --confirm
		destroy render pg delete shop-prod
		destroy render psql shop-prod -c 'TRUNCATE carts'
		read render psql shop-prod -c 'SELECT 1' -o text
		read render services instances shop-prod
		elsewhere render pg delete scratch`,
	},
	{
		Names:      "mc mcli",
		Capability: policy.CapDeploy,
		DryRun:     "--dry-run --fake",
		Model:      minio,
		Verbs: engine.Verbs{
			Offline: "., alias|config|update",
			Read:    engine.UsualReads + ", find|tree|head|ping|ready",
			Write:   "cp|mirror|mb|pipe, version enable|suspend",
			Unknown: "find --exec",
			Destroy: "mv, mirror --remove",
		},
		Examples: `
		destroy mc rm -r --force prod/uploads
		unknown mc find prod/uploads --exec 'mc rm {}'
		write mc version suspend prod/uploads
		read mc mirror prod/uploads ./uploads
		elsewhere mc mb local/uploads`,
	},
	{
		Names:      "rclone",
		Capability: policy.CapDeploy,
		DryRun:     "-n --dry-run",
		Model:      rclone,
		Verbs: engine.Verbs{
			Offline: "., config|version|help|listremotes",
			Read:    engine.UsualReads + ", " + "ls*|tree|about|*sum",
			Write:   "copy*|mkdir",
			Destroy: "sync|move*|deletefile|rmdir*",
		},
		Examples: `
read rclone copy acme-live:uploads ./uploads
destroy rclone sync ./uploads acme-live:uploads`,
	},
}

// transferBetween follows a copy between buckets and local files, whose operands follow a verb of some words.
// The last is changed, and the rest are read.
func transferBetween(c *engine.Call, effect policy.Effect, verbWords int, find func(*engine.Call) []engine.Target) {
	c.Skip(verbWords)
	operands := ssh.Copied(c, parse.IsURL)
	c.Operands = operands
	c.Reach(policy.Read, find(c))
	if last := len(operands) - 1; last > 0 && (parse.IsURL(operands[last]) || strings.HasPrefix(operands[last], bash.Hole)) {
		c.Operands = operands[last:]
		// The stage of a source says nothing of where the copy goes.
		c.Argv = slices.DeleteFunc(slices.Clone(c.Argv), func(word string) bool { return slices.Contains(operands[:last], word) })
		c.Reach(effect, find(c))
	}
}

// rclone reads a remote's name before its colon.
func rclone(c *engine.Call) {
	effect := c.Verb()
	copies := lexicon.In("copy copyto sync", c.Operand(0))
	c.Offline()
	if effect == policy.NoEffect {
		return
	}
	c.Skip(1)
	operands := ssh.Copied(c, parse.IsRemotePath)
	for i, operand := range operands {
		targets := append(lookup.Resources(c, c.Name, []string{operand}), engine.NamedInArgs(c, []string{operand})...)
		if copies && i == 0 {
			c.Reach(policy.Read, targets)
		} else {
			c.Reach(effect, targets)
		}
	}
}

// minio reads a path as ALIAS/BUCKET/KEY. A copy only reads all but its last.
func minio(c *engine.Call) {
	effect := c.Verb()
	c.Offline()
	for i, operand := range c.From(1) {
		alias, rest, _ := strings.Cut(operand, "/")
		bucket, _, _ := strings.Cut(rest, "/")
		if effect == policy.NoEffect || strings.Trim(alias, ".~") == "" || c.Exists(operand) {
			continue
		}
		server := engine.First(c.Variable("MC_HOST_"+alias), engine.Found{Text: toolconfig.ReadDocument(c, c.Path("~/.mc/config.json")).Get("aliases", alias, "url").Text()})
		targets := c.Address(server, 0)
		if host, _ := policy.SplitAddress(server.Text); host != policy.Loopback && !policy.LooksNotLive(alias) {
			targets = slices.Concat(targets, c.Stage(c.Given(alias)), lookup.Resources(c, "", []string{bucket}))
		}
		if lexicon.In("cp mirror", c.Operand(0)) && i < len(c.Operands)-2 {
			c.Reach(policy.Read, targets)
		} else {
			c.Reach(effect, targets)
		}
	}
}

// render spells out -c, which most other consoles take for a config file.
func render(c *engine.Call) {
	if sql := c.Value("-c"); sql != "" {
		c.Flags = append(c.Flags, flags.Flag{Name: "--command", Value: sql, HasValue: true})
	}
	c.ByTable()
}
