package ssh

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
)

var transferRows = []engine.Program{
	{
		Names:      "scp sqlite3_rsync",
		Capability: policy.CapSSH,
		Grammar:    flags.Grammar{Letters: "346ABCOpqRrsTv", Switches: "--wal-only", Valued: "-c -D -F -i -J -l -o -P -S -X"},
		Model:      copyOverSSH,
		Examples: `
		read scp -r w1:/var/log/shop shop-staging:/tmp
		write scp -i key app.tgz scp://deploy@web1.prod.acme.example/srv/`,
	},
	{
		Names:      "rsync",
		Capability: policy.CapSSH,
		Model:      copyOverSSH,
		Grammar: flags.Grammar{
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
		Grammar:    flags.Grammar{Letters: "46AaCfNpqrv", Valued: "-B -b -c -D -F -i -J -l -o -P -R -S -s -X"},
		Model:      sftp,
		Examples: `
		destroy echo 'rm /srv/shop/a' | sftp shop-prod
		read sftp shop-prod:/var/log/app.log .
		unknown sftp shop-prod`,
	},
	{
		Names:      "lftp",
		Capability: policy.CapSSH,
		Grammar:    flags.Grammar{Valued: "-e -c -u -p"},
		Model:      lftp,
		Examples:   `destroy lftp -e 'mirror -R --delete dist /srv; quit' sftp://deploy@w1`,
	},
}

// Copied gives the sources and the destination of a copy, without the values of flags that the row does not list.
// Such a value would otherwise pass for the destination, and an upload for a download.
func Copied(c *engine.Call, isRemote func(string) bool) []string {
	operands, doubtful := slices.Clone(c.Operands), slices.Clone(c.Doubtful)
	for _, mayBePath := range []bool{false, true} { // what looks like a path goes last
		for i := len(operands) - 1; i >= 0 && i >= len(c.Operands)-maxCopied && len(operands) > 2; i-- {
			word := operands[i]
			if doubtful[i] && !isRemote(word) && !bash.HasHole(word) && (mayBePath || !strings.ContainsAny(word, "./")) {
				operands, doubtful = slices.Delete(operands, i, i+1), slices.Delete(doubtful, i, i+1)
			}
		}
	}
	return operands
}

func copyOverSSH(c *engine.Call) {
	if transport := parse.Words(c.Value("-e --rsh")); len(transport) > 0 {
		c.Flags = append(c.Flags, c.Parse(flags.Grammar{Valued: Flags}, transport[1:]).Flags...)
	}
	c.Offline()
	dry := c.Name == "rsync" && c.Has("-n --dry-run --list-only")
	mirrors := slices.ContainsFunc(c.Argv, func(arg string) bool { return strings.HasPrefix(arg, "--del") && arg != "--delay-updates" })
	operands := c.Operands
	if last := len(operands) - 1; last > 1 && c.Doubtful[last] && !parse.IsRemotePath(operands[0]) {
		operands = Copied(c, parse.IsRemotePath)
	}
	for i, operand := range operands {
		effect := policy.Read
		switch destination := i > 0 && i == len(operands)-1; {
		case dry:
		case destination && mirrors, !destination && c.Has("--remove-source-files"):
			effect = policy.Destroy
		case destination:
			effect = policy.Write
		}
		if host, _, remote := parse.RemotePath(operand); !remote {
			c.Reach(effect, nil)
			if effect > policy.Read {
				// Mirroring a folder by its name deletes only inside its copy.
				c.Alter(c.Path(operand), effect == policy.Destroy && (i < len(operands)-1 || strings.HasSuffix(operands[0], "/")))
			}
		} else if targets := sshDestination(c, host); len(targets) > 0 {
			c.Reach(effect, targets)
		}
	}
	if !dry {
		copyLocally(c, operands)
		CarryFiles(c, operands, func(host string) []engine.Target { return sshDestination(c, host) })
	}
}

// copyLocally follows what a copy within this machine would put over a client's settings.
func copyLocally(c *engine.Call, operands []string) {
	last := len(operands) - 1
	if last < 1 || last > maxCopied || slices.ContainsFunc(operands, parse.IsRemotePath) {
		return
	}
	for _, source := range operands[:last] {
		to := c.Path(operands[last])
		if !strings.HasSuffix(source, "/") && !strings.HasSuffix(source, "/.") {
			to = path.Join(to, path.Base(source))
		}
		if c.IsFolder(source) {
			engine.CopySettings(c, c.Path(source), to)
		} else if c.IsFolder(operands[last]) {
			c.Alter(to, false)
		}
	}
}

// CarryFiles follows the files of a copy to or from an environment's machine. The last operand is the destination.
func CarryFiles(c *engine.Call, operands []string, machine func(host string) []engine.Target) {
	locate := func(operand string) (*engine.Call, string) {
		host, file, remote := parse.RemotePath(operand)
		if !remote {
			return c, operand
		}
		return c.Remote(machine(host)), file
	}
	if last := len(operands) - 1; last > 0 && last <= maxCopied {
		to, destination := locate(operands[last])
		for _, operand := range operands[:last] {
			if from, file := locate(operand); from != to && len(from.PartOf)+len(to.PartOf) > 0 {
				lookup.Carry(from, file, to, destination)
			}
		}
	}
}

func sftp(c *engine.Call) {
	host, file, _ := parse.RemotePath(c.Operand(0))
	targets := sshDestination(c, host)
	if len(targets) == 0 {
		return
	}
	c.Reach(policy.Read, targets)
	if file != "" && c.Stdin == nil && !c.Has("-b") && !strings.HasSuffix(file, "/") {
		return // it fetches that file and ends
	}
	transferCommands(c, c.Input(cmp.Or(c.Value("-b"), "-")).Read(), targets)
}

func lftp(c *engine.Call) {
	script := cmp.Or(c.Value("-e -c"), c.Input("-").Read())
	targets := append(sshDestination(c, c.Operand(0)), engine.NamedIn(c, c.Given(script))...)
	transferCommands(c, strings.ReplaceAll(script, ";", "\n"), targets)
}

func transferCommands(c *engine.Call, script string, targets []engine.Target) {
	commands := engine.Verbs{
		Read:      "ls|dir|cd|pwd|get|mget|reget|df|bye|quit|exit|lcd|lls|lpwd|lmkdir|progress|version|open|set|cat|mirror|#*|.",
		Write:     "put|mput|reput|mkdir|rename|chmod|chown|chgrp|ln|symlink|cp|copy, mirror -R",
		Destroy:   "rm|rmdir|mrm, mirror -R -e|--delete",
		Otherwise: policy.Unknown,
	}
	for line := range strings.Lines(script) {
		c.Args = c.Parse(flags.Grammar{}, strings.Fields(strings.TrimLeft(line, "-@ \t")))
		c.Reach(c.VerbIn(commands), targets)
	}
}

// maxCopied is how many operands of a copy are followed.
const maxCopied = 64
