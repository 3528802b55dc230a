package database

import (
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/policy"
)

// These keep copies in a store of their own. A restore reads that store, and writes where the program runs.
var backupRows = []engine.Program{
	{
		Names:      "litestream",
		Capability: policy.CapDatabase,
		Model:      backup,
		Grammar:    flags.Grammar{Words: true, Valued: "-config -o -replica -generation -timestamp -exec"},
		Verbs:      engine.Verbs{Offline: "., version|help", Read: "restore|databases|generations|snapshots|wal|ltx|status", Write: "replicate"},
		Examples: `
		read litestream restore -o copy.db s3://acme-live/shop
		write litestream replicate shop.db s3://acme-live/shop
		destroy ssh shop-prod litestream restore /srv/shop.db`,
	},
	{
		Names:      "restic borg borgmatic kopia",
		Capability: policy.CapDatabase,
		Model:      backup,
		DryRun:     "-n --dry-run",
		Grammar:    flags.Grammar{Valued: "-r --repo -t --target -p --password-file --host --tag --path"},
		Verbs: engine.Verbs{
			Offline: "version|help",
			Read:    engine.UsualReads + ", snapshots|find|mount|restore|extract|repo-list|repo-info|rlist|rinfo",
			Write:   "backup|init",
			Destroy: "forget|compact",
		},
		Examples: `
		read restic -r sftp://shop-prod/backups restore latest --target /tmp/copy
		destroy restic -r sftp://shop-prod/backups forget --keep-last 1
		read ssh shop-prod restic snapshots`,
	},
}

func backup(c *engine.Call) {
	effect := c.Verb()
	if effect == policy.NoEffect {
		c.Offline()
		return
	}
	words := c.Argv[1:]
	if c.Has("--host") { // it picks snapshots, and is not connected to
		words = append(c.All("-r --repo"), c.Operands...)
	}
	c.Reach(effect, append(engine.NamedInArgs(c, words), engine.NamedInVariables(c)...))
	if c.Operand(0) == "restore" || c.Operand(0) == "extract" {
		c.Reach(c.UnlessDry(policy.Destroy), nil)
	}
}
