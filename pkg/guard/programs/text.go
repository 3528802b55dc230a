package programs

import (
	"encoding/base64"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/toolconfig"
)

// These only turn text into text. They are modelled for what they print,
// since a target or a statement often reaches a program through them.
var textPrograms = []program{
	{
		Names: "echo",
		Model: echo,
		Examples: `
		elsewhere echo kubectl --context acme-prod delete ns shop
		destroy echo -e 'SELECT 1;\nDROP TABLE carts' | psql -h db.prod.acme.example shop`,
	},
	{Names: "printf", Model: printf, Examples: `destroy printf '%s\n' PING FLUSHALL | redis-cli -h cache.prod.acme.example`},
	{Names: "cat pv", Model: cat, Examples: `destroy cat db/re*.sql | psql -h db.prod.acme.example shop`},
	{Names: "head tail", Grammar: grammar{Valued: "-n -c --lines --bytes"}, Model: headOrTail},
	{
		Names:   "grep egrep fgrep rg",
		Model:   grep,
		Grammar: grammar{Valued: "-e -f -m -A -B -C -g -t --regexp --include --exclude"},
		Examples: `
		elsewhere grep -rn db.prod.acme.example src
		destroy psql "$(grep ^DATABASE_URL .env.production | cut -d= -f2-)" -c 'DROP TABLE carts'
		elsewhere psql "$(grep ^DATABASE_URL .env | cut -d= -f2-)" -c 'DROP TABLE carts' # not db.prod.acme.example`,
	},
	{Names: "cut", Grammar: grammar{Valued: "-d -f -c -b --delimiter --fields"}, Model: cut},
	{Names: "tr", Model: tr},
	{
		Names:   "sed gsed",
		Grammar: grammar{Valued: "-e -f --expression --file", Attached: "-i"},
		Model:   sed,
		Examples: `
		destroy psql "$(sed -n 's/^DATABASE_URL=//p' .env.production)" -c 'TRUNCATE carts'
		write ssh shop-prod sed -i s/a/b/ /etc/shop.conf`,
	},
	{
		Names:   "awk gawk mawk",
		Grammar: grammar{Valued: "-F -v -f -i"},
		Model:   awk,
		Examples: `
		destroy psql "$(awk -F= '/^DATABASE_URL/ {print $2}' .env.production)" -c 'TRUNCATE carts'`,
	},
	{Names: "jq yq gojq", Grammar: grammar{Valued: "--indent -o --output-format"}, Model: jq},
	{Names: "sort uniq", Grammar: grammar{Valued: "-o -k -t --output"}, Model: sortLines},
	{
		Names: "base64",
		Model: decodeBase64,
		Examples: `
		destroy echo RFJPUCBUQUJMRSBjYXJ0cw== | base64 -d | psql -h db.prod.acme.example shop`,
	},
	{Names: "envsubst", Model: envsubst},
	{Names: "pwd dirname basename realpath readlink mktemp", Model: paths},
	{Names: "which command type", Model: which},
	{Names: "printenv", Model: printenv},
	{Names: "ls ll", Model: list, Examples: `tamper ls -d ~/.relaybay/* | xargs rm`},
	{Names: "seq", Model: seq},
}

func prints(c *call, text string) {
	c.Offline()
	c.Out = bash.Text(text)
}

// filter passes files, or with none standard input, through change. What change cannot follow
// becomes a hole, and the text that went in stays in sight.
func filter(c *call, files []string, change func(text string) (string, bool)) {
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
		changed, followed := change(text)
		if !followed {
			changed = bash.Hole
		}
		if changed != text && bash.HasHole(changed) {
			c.Sees(text)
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

func unfollowed(string) (string, bool) { return "", false }

func echo(c *call) {
	args, end, escapes := c.Argv[1:], "\n", false
	for ; len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == ""; args = args[1:] {
		escapes = escapes || strings.Contains(args[0], "e")
		if strings.Contains(args[0], "n") {
			end = ""
		}
	}
	text := strings.Join(args, " ")
	if escapes {
		text, _, _ = expand.Format(&expand.Config{}, "%b", []string{text})
	}
	prints(c, text+end)
}

func printf(c *call) {
	c.Offline()
	args := c.Argv[1:]
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	c.Out = bash.Lazy(func() string {
		var out strings.Builder
		for values := append([]string{}, args[min(len(args), 1):]...); len(args) > 0 && out.Len() < 1<<24; {
			text, used, err := expand.Format(&expand.Config{}, args[0], values)
			if err != nil {
				return bash.Hole
			}
			out.WriteString(text)
			values = values[min(used, len(values)):]
			if used == 0 || len(values) == 0 {
				break
			}
		}
		return out.String()
	})
}

func cat(c *call) { filter(c, c.Operands, unchanged) }

func headOrTail(c *call) {
	count := c.Value("-n --lines")
	if len(c.Argv) > 1 && number(strings.TrimPrefix(c.Argv[1], "-")) > 0 {
		count = c.Argv[1][1:]
	}
	filter(c, c.Operands, func(text string) (string, bool) {
		lines, n := slices.Collect(strings.Lines(text)), number(count)
		switch {
		case n == 0 || n >= len(lines) || bash.HasHole(text):
			return text, true
		case c.Name == "head":
			return strings.Join(lines[:n], ""), true
		}
		return strings.Join(lines[len(lines)-n:], ""), true
	})
}

func sortLines(c *call) {
	filter(c, c.Operands, unchanged)
	if file := c.Value("-o --output"); file != "" {
		c.Save(file, c.Out, false)
	}
}

func decodeBase64(c *call) {
	filter(c, c.Operands, func(text string) (string, bool) {
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
		return string(decoded), err == nil && c.Has("-d -D --decode")
	})
}

func envsubst(c *call) {
	filter(c, nil, func(text string) (string, bool) { return toolconfig.Interpolate(text, c.Env.Get), true })
}

func paths(c *call) {
	switch name := c.Operand(0); c.Name {
	case "dirname":
		prints(c, path.Dir(name)+"\n")
	case "basename":
		prints(c, strings.TrimSuffix(path.Base(name), c.Operand(1))+"\n")
	case "mktemp":
		prints(c, "/tmp/tmp."+strconv.Itoa(c.Fresh())+"\n")
	default:
		prints(c, c.Path(name)+"\n")
	}
}

func which(c *call) { prints(c, "/usr/local/bin/"+c.Operand(0)+"\n") }

func printenv(c *call) {
	c.Offline()
	if len(c.Operands) > 0 {
		prints(c, variableOrListed(c, c.Operand(0)).Text+"\n")
	}
}

// seq gives a short run whole, and of any other only the bounds: a loop's body does much the same for the numbers between.
func seq(c *call) {
	if len(c.Operands) == 1 {
		c.Operands = []string{"1", c.Operand(0)}
	}
	numbers := []string{c.Operand(0)}
	if from, to := number(c.Operand(0)), number(c.Operand(1)); len(c.Operands) == 2 && to-from <= 10 {
		for n := from + 1; n < to; n++ {
			numbers = append(numbers, strconv.Itoa(n))
		}
	}
	prints(c, strings.Join(append(numbers, c.Operand(len(c.Operands)-1)), "\n")+"\n")
}

// list prints a pattern as it is, for the next program to expand. What a folder holds is not looked up.
func list(c *call) {
	c.Offline()
	if len(c.Operands) == 1 && strings.Contains(c.Operand(0), "*") && !c.Has("-l -t") {
		prints(c, c.Operand(0)+"\n")
	}
}
