package cloud

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/guard/programs/ssh"
	"relaybay/pkg/policy"
)

var cloudRows = []engine.Program{
	{
		Names:      "doctl hcloud linode-cli scw pscale neonctl neon turso render",
		Capability: policy.CapDeploy,
		DryRun:     "--dry-run",
		Target:     []engine.Source{{Find: namedResources}},
		Verbs:      engine.Verbs{Read: "** list-*|get-*|usage|metrics|ip|active" + ", " + engine.UsualReads, Offline: "auth|login|version|help|completion|context|config"},
		Examples:   `elsewhere doctl compute droplet delete scratch`,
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

func namedResources(c *engine.Call) []engine.Target {
	return append(lookup.Resources(c, c.Name, c.Words()), engine.NamedInArgs(c, c.Argv[1:])...)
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
