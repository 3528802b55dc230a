package unix

import (
	"encoding/base64"
	"path"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/toolconfig"
)

// These only turn text into text. They are modelled for what they print,
// since a target or a statement often reaches a program through them.
var textRows = []engine.Program{
	{
		Names: "echo",
		Model: echo,
		Local: true,
		Examples: `
		elsewhere echo kubectl --context acme-prod delete ns shop
		destroy echo -e 'SELECT 1;\nDROP TABLE carts' | psql -h db.prod.acme.example shop`,
	},
	{Names: "printf", Model: printf, Examples: `destroy printf '%s\n' PING FLUSHALL | redis-cli -h cache.prod.acme.example`, Local: true},
	{Names: "cat pv", Model: cat, Examples: `destroy cat db/re*.sql | psql -h db.prod.acme.example shop`, Local: true},
	{
		Names:    "head tail",
		Grammar:  flags.Grammar{Valued: "-n -c --lines --bytes"},
		Model:    headOrTail,
		Local:    true,
		Examples: `destroy kubectl --context "$(printf 'acme-prod\nkind-shop\n' | head -1)" delete ns a`,
	},
	{
		Names:    "sort uniq",
		Grammar:  flags.Grammar{Valued: "-o -k -t --output", Letters: "cdiu"},
		Model:    sortLines,
		Local:    true,
		Examples: `write ssh shop-prod sort -o /srv/list /srv/list`,
	},
	{
		Names: "base64",
		Model: decodeBase64,
		Local: true,
		Examples: `
		destroy echo RFJPUCBUQUJMRSBjYXJ0cw== | base64 -d | psql -h db.prod.acme.example shop`,
	},
	{
		Names:    "envsubst",
		Model:    envsubst,
		Local:    true,
		Examples: `destroy echo '$Q' | Q='DROP TABLE a' envsubst | psql -h db.prod.acme.example`,
	},
	{
		Names:    "pwd dirname basename realpath readlink mktemp",
		Model:    paths,
		Local:    true,
		Examples: `destroy psql -h db.prod.acme.example -f "$(pwd)/db/reset.sql"`,
	},
	{Names: "which command type", Model: which, Local: true, Examples: `destroy "$(which kubectl)" --context acme-prod delete ns shop`},
	{
		Names:    "printenv",
		Model:    printenv,
		Local:    true,
		Examples: `destroy C=acme-prod; export C; kubectl --context "$(printenv C)" delete ns a`,
	},
	{Names: "ls ll", Model: list, Examples: `tamper ls -d ~/.relaybay/* | xargs rm`, Local: true},
	{Names: "seq", Model: seq, Local: true, Examples: `write for n in $(seq 1 2); do ssh web$n.prod.acme.example reboot; done`},
}

// Filter passes files, or with none standard input, through change. What change cannot follow
// becomes a hole, and the text that went in stays in sight.
func Filter(c *engine.Call, files []string, change func(text string) (string, bool)) {
	c.Offline()
	if len(files) == 0 {
		files = []string{"-"}
	}
	inputs := make([]bash.Stream, len(files))
	for i, file := range files {
		inputs[i] = c.Input(file)
	}
	c.Out = bash.Lazy(func() string {
		text := bash.Concat(inputs...).Read()
		changed := engine.FilterSecrets(c, text, change)
		if changed != text && bash.HasHole(changed) {
			engine.Mention(c, text)
		}
		return changed
	})
}

// byLine applies change to each line that is known.
func byLine(change func(line string) (string, bool)) func(string) (string, bool) {
	return byEveryLine(func(line string) (string, bool) {
		if line == bash.Hole {
			return line, true
		}
		return change(line)
	})
}

// byEveryLine also lets change build on a line that is not known, as `sed 's/^/rm /'` does. Such a line keeps its hole.
func byEveryLine(change func(line string) (string, bool)) func(string) (string, bool) {
	return func(text string) (string, bool) {
		var out strings.Builder
		for line := range strings.Lines(text) {
			line = strings.TrimSuffix(line, "\n")
			changed, kept := change(line)
			if line == bash.Hole && !bash.HasHole(changed) {
				changed += bash.Hole
			}
			if kept || line == bash.Hole {
				out.WriteString(changed + "\n")
			}
		}
		return out.String(), true
	}
}

func unchanged(text string) (string, bool) { return text, true }

// Unfollowed is the edit whose result cannot be told.
func Unfollowed(string) (string, bool) { return "", false }

func echo(c *engine.Call) {
	args, end, escapes := c.Argv[1:], "\n", false
	for ; len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == ""; args = args[1:] {
		escapes = escapes || strings.Contains(args[0], "e")
		if strings.Contains(args[0], "n") {
			end = ""
		}
	}
	text := strings.Join(args, " ")
	if escapes {
		text = bash.Unescape(text)
	}
	c.Prints(text + end)
}

func printf(c *engine.Call) {
	c.Offline()
	args := c.Argv[1:]
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if c.Out = bash.Text(""); len(args) > 0 {
		c.Out = bash.Lazy(func() string { return bash.Printf(args[0], args[1:]) })
	}
}

func cat(c *engine.Call) { Filter(c, c.Operands, unchanged) }

func headOrTail(c *engine.Call) {
	count := c.Value("-n --lines")
	if len(c.Argv) > 1 && parse.Number(strings.TrimPrefix(c.Argv[1], "-")) > 0 {
		count = c.Argv[1][1:]
	}
	if bytes := parse.Number(c.Value("-c --bytes")); 0 < bytes && bytes <= bash.MaxHarmlessBytes {
		c.Offline()
		return
	}
	Filter(c, c.Operands, func(text string) (string, bool) {
		lines, n := slices.Collect(strings.Lines(text)), parse.Number(count)
		switch {
		case n == 0 || n >= len(lines) || bash.HasHole(text):
			return text, true
		case c.Name == "head":
			return strings.Join(lines[:n], ""), true
		}
		return strings.Join(lines[len(lines)-n:], ""), true
	})
}

func sortLines(c *engine.Call) {
	files, file := c.Operands, c.Value("-o --output")
	if c.Name == "uniq" && len(files) == 2 && !c.Doubtful[0] {
		files, file = files[:1], files[1]
	}
	Filter(c, files, unchanged)
	if file != "" {
		c.Save(file, c.Out, false)
	}
}

func decodeBase64(c *engine.Call) {
	Filter(c, c.Operands, func(text string) (string, bool) {
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
		return string(decoded), err == nil && c.Has("-d -D --decode")
	})
}

func envsubst(c *engine.Call) {
	c.Env = c.Env.With(c.Env.Own()...) // the text is filled in only once it is read, when a prefix has ended
	Filter(c, nil, func(text string) (string, bool) { return toolconfig.Interpolate(text, c.Env.Get), true })
}

func paths(c *engine.Call) {
	switch name := c.Operand(0); c.Name {
	case "dirname":
		c.Prints(path.Dir(name) + "\n")
	case "basename":
		c.Prints(strings.TrimSuffix(path.Base(name), c.Operand(1)) + "\n")
	case "mktemp":
		c.Prints("/tmp/tmp." + strconv.Itoa(engine.FreshNumber(c)) + "\n")
	default:
		c.Prints(c.Path(name) + "\n")
	}
}

func which(c *engine.Call) { c.Prints("/usr/local/bin/" + c.Operand(0) + "\n") }

func printenv(c *engine.Call) {
	c.Offline()
	if len(c.Operands) > 0 {
		c.Prints(engine.VariableOrListed(c, c.Operand(0)).Text + "\n")
	}
}

// seq gives a short run whole, and of any other only the bounds: a loop's body does much the same for the numbers between.
func seq(c *engine.Call) {
	if len(c.Operands) == 1 {
		c.Operands = []string{"1", c.Operand(0)}
	}
	numbers := []string{c.Operand(0)}
	if from, to := parse.Number(c.Operand(0)), parse.Number(c.Operand(1)); len(c.Operands) == 2 && to-from <= 10 {
		for n := from + 1; n < to; n++ {
			numbers = append(numbers, strconv.Itoa(n))
		}
	}
	c.Prints(strings.Join(append(numbers, c.Operand(len(c.Operands)-1)), "\n") + "\n")
}

// list prints a pattern as it is, for the next program to expand. What a folder holds is not looked up.
func list(c *engine.Call) {
	c.Offline()
	if len(c.Operands) == 1 && strings.Contains(c.Operand(0), "*") && !c.Has("-l -t") {
		c.Prints(c.Operand(0) + "\n")
	}
}
