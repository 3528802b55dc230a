package programs

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/parse"
)

// copied gives the sources and the destination of a copy, without the values of flags that the row does not list.
// Such a value would otherwise pass for the destination, and an upload for a download.
func copied(c *call, isRemote func(string) bool) []string {
	operands, doubtful := slices.Clone(c.Operands), slices.Clone(c.Doubtful)
	for _, mayBePath := range []bool{false, true} { // what looks like a path goes last
		for i := len(operands) - 1; i >= 0 && i >= len(c.Operands)-maxItems && len(operands) > 2; i-- {
			word := operands[i]
			if doubtful[i] && !isRemote(word) && !bash.HasHole(word) && (mayBePath || !strings.ContainsAny(word, "./")) {
				operands, doubtful = slices.Delete(operands, i, i+1), slices.Delete(doubtful, i, i+1)
			}
		}
	}
	return operands
}

func copyOverSSH(c *call) {
	if transport := parse.Words(c.Value("-e --rsh")); len(transport) > 0 {
		c.Flags = append(c.Flags, c.Parse(grammar{Valued: sshFlags}, transport[1:]).Flags...)
	}
	c.Offline()
	dry := c.Name == "rsync" && c.Has("-n --dry-run --list-only")
	mirrors := slices.ContainsFunc(c.Argv, func(arg string) bool { return strings.HasPrefix(arg, "--del") && arg != "--delay-updates" })
	operands := c.Operands
	if last := len(operands) - 1; last > 1 && c.Doubtful[last] && !parse.IsRemotePath(operands[0]) {
		operands = copied(c, parse.IsRemotePath)
	}
	for i, operand := range operands {
		effect := read
		switch destination := i > 0 && i == len(operands)-1; {
		case dry:
		case destination && mirrors, !destination && c.Has("--remove-source-files"):
			effect = destroy
		case destination:
			effect = write
		}
		if host, _, remote := parse.RemotePath(operand); !remote {
			c.Reach(effect, nil)
			if effect > read {
				// Mirroring a folder by its name deletes only inside its copy.
				c.Alter(c.Path(operand), effect == destroy && (i < len(operands)-1 || strings.HasSuffix(operands[0], "/")))
			}
		} else if targets := sshDestination(c, host); len(targets) > 0 {
			c.Reach(effect, targets)
		}
	}
	if !dry {
		carryFiles(c, operands, func(host string) []target { return sshDestination(c, host) })
	}
}

// carryFiles follows the files of a copy to or from an environment's machine. The last operand is the destination.
func carryFiles(c *call, operands []string, machine func(host string) []target) {
	locate := func(operand string) (*call, string) {
		host, file, remote := parse.RemotePath(operand)
		if !remote {
			return c, operand
		}
		return c.Remote(machine(host)), file
	}
	if last := len(operands) - 1; last > 0 && last <= maxItems {
		to, destination := locate(operands[last])
		for _, operand := range operands[:last] {
			if from, file := locate(operand); from != to && len(from.PartOf)+len(to.PartOf) > 0 {
				carry(from, file, to, destination)
			}
		}
	}
}

func sftp(c *call) {
	host, file, _ := parse.RemotePath(c.Operand(0))
	targets := sshDestination(c, host)
	if len(targets) == 0 {
		return
	}
	c.Reach(read, targets)
	if file != "" && c.Stdin == nil && !c.Has("-b") && !strings.HasSuffix(file, "/") {
		return // it fetches that file and ends
	}
	transferCommands(c, c.Input(cmp.Or(c.Value("-b"), "-")).Read(), targets)
}

func lftp(c *call) {
	script := cmp.Or(c.Value("-e -c"), c.Input("-").Read())
	targets := append(sshDestination(c, c.Operand(0)), engine.NamedIn(c, c.Given(script))...)
	transferCommands(c, strings.ReplaceAll(script, ";", "\n"), targets)
}

func transferCommands(c *call, script string, targets []target) {
	commands := verbs{
		Read:      "ls|dir|cd|pwd|get|mget|reget|df|bye|quit|exit|lcd|lls|lpwd|lmkdir|progress|version|open|set|cat|mirror|#*|.",
		Write:     "put|mput|reput|mkdir|rename|chmod|chown|chgrp|ln|symlink|cp|copy, mirror -R",
		Destroy:   "rm|rmdir|mrm, mirror -R -e|--delete",
		Otherwise: unknown,
	}
	for line := range strings.Lines(script) {
		c.Args = c.Parse(grammar{}, strings.Fields(strings.TrimLeft(line, "-@ \t")))
		c.Reach(c.VerbIn(commands), targets)
	}
}
