package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// Flags by which programs commonly take a target. In that position even a plain word counts.
const (
	hostFlags  = "-h -H --host --hostname --server --target --url --endpoint --db-host --ssh --ssh-host"
	stageFlags = "--stage --env --environment --deploy-env --target-env"
	cloudFlags = "-a --app --project --profile --account"
)

// handed gives the environments named in a program's arguments and in the variables that the command passes to it.
// It is also the source of a target for a row that does not know every way in which its programs are aimed.
func handed(c *call) []target { return append(handedArguments(c, c.Argv[1:]), handedVariables(c)...) }

// handedIfOpaque is the source of a target for a row with verbs that cannot be seen into, which may go anywhere.
func handedIfOpaque(c *call) []target {
	if c.Verb() != unknown {
		return nil
	}
	return handed(c)
}

// handedArguments gives the environments that are named in the arguments of a program that cannot be seen into.
func handedArguments(c *call, args []string) []target {
	var targets []target
	for _, arg := range args {
		_, value, _ := strings.Cut(arg, "=")
		switch {
		case isDotenvName(arg):
			targets = append(targets, handedValues(c, c.Dotenv(arg))...)
		case isDotenvName(value):
			targets = append(targets, handedValues(c, c.Dotenv(value))...)
		case !isLocalPath(arg) && !isLocalPath(value):
			targets = append(targets, c.Handed(c.Given(arg))...)
			targets = append(targets, sshLocation(c, cmp.Or(value, arg))...)
		}
	}
	if len(targets) > 1 {
		for _, arg := range args {
			if slices.ContainsFunc(targets, func(t target) bool { return t.Kind != policy.NameCloud && t.Part == arg }) {
				targets = engine.Narrow(targets, arg)
			}
		}
	}
	parsed := grammar{Valued: hostFlags + " " + stageFlags + " " + cloudFlags + " --context --port -p"}.Parse(args)
	if host := parsed.Value(hostFlags); host != "" && len(targets) == 0 && !bash.HasHole(host) {
		targets = append(sshHost(c, found{Text: host}, ""), c.Address(found{Text: host}, number(parsed.Value("--port -p")))...)
	}
	targets = append(targets, found{}.Targets(c.Atlas().Cloud("", parsed.Value(cloudFlags)))...)
	targets = append(targets, found{}.Targets(c.Atlas().Named(parsed.Value("--context"), policy.NameContext))...)
	return append(targets, selectedStage(c, &parsed)...)
}

// sshLocation gives the environments at ssh://host, host:/path or user@host:path, where even an alias is a target.
func sshLocation(c *call, word string) []target {
	scheme, rest, _ := strings.Cut(word, ":")
	switch {
	case bash.HasHole(word) || strings.Contains(word, " "):
	case lexicon.In("ssh sftp scp rsync git+ssh", scheme):
		return sshHost(c, c.Given(strings.TrimPrefix(rest, "//")), "")
	case isOverSSH(word) && !isURL(word) && (strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, "~") || strings.Contains(scheme, "@")):
		return sshHost(c, c.Given(scheme), "")
	}
	return nil
}

// selectedStage takes a stage from a flag such as --env or an alias such as @prod. For a program that is
// named after deploying, it takes one from any word or flag.
func selectedStage(c *call, args *flags.Args) []target {
	words := slices.Concat(engine.Words(c.Name), engine.Words(args.Operand(0)))
	if second := args.Operand(1); !strings.HasSuffix(strings.TrimSuffix(second, path.Ext(second)), ".config") {
		words = append(words, engine.Words(second)...)
	}
	has := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return lexicon.In(list, word) })
	}
	if has("build compile bundle package lint check render generate validate config") {
		return nil
	}
	stages, variables := args.All(stageFlags), "RAILS_ENV MIX_ENV DEPLOY_ENV STAGE"
	if has("deploy release promote rollback ship rollout migrate provision") {
		stages = strings.Split(strings.Join(args.Words(), ":"), ":")
		for _, flag := range args.Flags {
			if !flag.HasValue {
				stages = append(stages, strings.TrimPrefix(flag.Name, "--"))
			}
		}
		variables += " APP_ENV ENV ENVIRONMENT"
	}
	if alias, isAlias := strings.CutPrefix(args.Operand(0), "@"); isAlias {
		stages = append(stages, alias[strings.LastIndex(alias, ".")+1:])
	}
	var targets []target
	if stage := c.Variable(variables); !strings.Contains(stage.Before, bash.Inherited) {
		targets = stage.Targets(c.Atlas().Stage(stage.Text))
	}
	for _, stage := range stages {
		if !bash.HasHole(stage) {
			targets = append(targets, c.Stage(c.Given(stage))...)
		}
	}
	return targets
}

// handedVariables gives the environments that are named in the variables which the command itself passes on.
func handedVariables(c *call) []target { return handedValues(c, c.Env.Own()) }

func handedValues(c *call, values []bash.Value) []target {
	var targets []target
	for _, value := range values {
		if !isLocalPath(value.Text) {
			targets = append(targets, c.Handed(found{
				Text: value.Text, Before: "is given " + value.Name + " from " + value.Origin + ", which names ",
			})...)
		}
	}
	for _, value := range values {
		if strings.HasSuffix(value.Name, "_DATABASE") || strings.HasSuffix(value.Name, "DB_NAME") {
			targets = engine.Narrow(targets, value.Text)
		}
	}
	return targets
}

// isLocalPath tells a path from an address, whose first part holds a dot or a colon.
func isLocalPath(word string) bool {
	first, _, isPath := strings.Cut(word, "/")
	return isPath && (strings.Trim(first, ".") == "" || !strings.ContainsAny(first[1:], ".:@= "))
}

func isDotenvName(word string) bool {
	name := path.Base(word)
	return !strings.Contains(word, "=") && (name == ".env" || strings.HasPrefix(name, ".env.") || strings.HasSuffix(name, ".env"))
}

func number(text string) int {
	n := 0
	for _, digit := range []byte(text) {
		if digit < '0' || digit > '9' || n > 1<<24 {
			return 0
		}
		n = n*10 + int(digit-'0')
	}
	return n
}
