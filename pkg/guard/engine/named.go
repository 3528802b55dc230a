package engine

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
)

// Flags by which programs commonly take a target. In that position even a plain word counts.
const (
	hostFlags  = "-h -H --host --hostname --server --target --url --endpoint --db-host --ssh --ssh-host"
	stageFlags = "-e --stage --env --environment --deploy-env --target-env"
	cloudFlags = "-a --app --project --profile --account"
)

// NamedInCall gives the environments named in a program's arguments and in the variables that the command passes to it.
// It is the scan that an unknown program gets.
func NamedInCall(c *Call) []Target { return append(NamedInArgs(c, c.Argv[1:]), NamedInVariables(c)...) }

// NamedInArgs gives the environments that are named in the arguments of a program that cannot be seen into.
func NamedInArgs(c *Call, args []string) []Target {
	parsed := parseTargetFlags(args)
	targets := append(namedInWords(c, args), selectedStage(c, &parsed)...)
	if len(targets) == 0 {
		return namedLikeLive(c, args)
	}
	return targets
}

// placeWords end the names of the flags and variables that pick where a program works.
const placeWords lexicon.Set = "project app application instance cluster bucket database db table stack account subscription workspace"

func picksPlace(name string) bool {
	words := lexicon.Words(name)
	if n := len(words); n > 1 && lexicon.In("id name", words[n-1]) {
		words = words[:n-1]
	}
	return len(words) > 0 && placeWords.Has(words[len(words)-1]) && !slices.ContainsFunc(words, lexicon.Set("source src from").Has)
}

// namedLikeLive aims a program at the places on no map that its flags, or variables set for it, pick by a name like live.
// One that is named like some other stage, and a server on this machine, speak against them all.
func namedLikeLive(c *Call, args []string) []Target {
	var picked []Found
	isElsewhere := false
	pick := func(name string, found Found) {
		host, _ := policy.SplitAddress(found.Text)
		isElsewhere = isElsewhere || host == policy.Loopback
		if picksPlace(name) && !strings.ContainsAny(found.Text, "/.") {
			picked = append(picked, found)
		}
	}
	for i, arg := range args {
		if name, value, isJoined := strings.Cut(arg, "="); isJoined {
			pick(name, c.Given(value))
		} else if i > 0 && strings.HasPrefix(args[i-1], "-") {
			pick(args[i-1], c.Given(arg))
		}
	}
	for _, value := range c.Env.Own() {
		if value.Origin.Kind == bash.Assigned && !c.isPartOfBuild() {
			pick(value.Name, fromVariable("is given ", value))
		}
	}
	isOtherStage := func(found Found) bool {
		return policy.LooksNotLive(found.Text) && !slices.ContainsFunc(lexicon.Words(found.Text), policy.LooksLive)
	}
	if len(picked) == 0 || isElsewhere || slices.ContainsFunc(picked, isOtherStage) || OnlyMakes(c.Action+" "+c.Operand(0)) {
		return nil
	}
	var targets []Target
	for _, found := range picked {
		if policy.LooksLive(found.Text) {
			targets = append(targets, AimedAt(c, policy.Identifier{Kind: policy.NameCloud, Name: found.Text}, found, nil)...)
		}
	}
	return targets
}

func parseTargetFlags(args []string) flags.Args {
	return flags.Grammar{Valued: hostFlags + " " + stageFlags + " " + cloudFlags + " --context --port -p"}.Parse(args)
}

func namedInWords(c *Call, args []string) []Target {
	var targets []Target
	for _, arg := range args {
		_, value, _ := strings.Cut(arg, "=")
		targets = append(targets, c.filesNamedIn(cmp.Or(value, arg))...)
		switch {
		case parse.IsDotenvName(arg):
			targets = append(targets, NamedInValues(c, c.Dotenv(arg))...)
		case parse.IsDotenvName(value):
			targets = append(targets, NamedInValues(c, c.Dotenv(value))...)
		case !parse.IsLocalPath(arg) && !parse.IsLocalPath(value):
			targets = append(targets, NamedIn(c, c.Given(arg))...)
			targets = append(targets, unmappedServer(c, c.Given(arg))...)
			targets = append(targets, sshLocation(c, cmp.Or(value, arg))...)
		}
	}
	if len(targets) > 1 {
		for _, arg := range args {
			if slices.ContainsFunc(targets, func(t Target) bool { return t.Kind != policy.NameCloud && t.Part == arg }) {
				targets = Narrow(targets, arg)
			}
		}
	}
	parsed := parseTargetFlags(args)
	if host := parsed.Value(hostFlags); host != "" && len(targets) == 0 && !bash.HasHole(host) {
		targets = append(SSHHost(c, Found{Text: host}, ""), c.Address(Found{Text: host}, parse.Number(parsed.Value("--port -p")))...)
	}
	targets = append(targets, Found{}.Targets(c.Map().Cloud("", parsed.Value(cloudFlags)))...)
	return append(targets, Found{}.Targets(c.Map().Named(parsed.Value("--context"), policy.NameContext))...)
}

// NamedIn gives the environments whose identifiers stand as whole tokens in a value.
func NamedIn(c *Call, found Found) []Target {
	_, value, _ := strings.Cut(found.Text, "=")
	if targets := append(StandsFor(c, found), StandsFor(c, found.With(value))...); len(targets) > 0 {
		return targets
	}
	found.Before = cmp.Or(found.Before, "is handed ")
	targets := found.Targets(c.Map().Scan(found.Text))
	if len(c.on.tunnels) == 0 || c.on.remote {
		return targets
	}
	for word := range strings.FieldsSeq(found.Text) {
		if host, port := policy.SplitAddress(word); host == policy.Loopback {
			targets = append(targets, c.on.tunnels[port]...)
		}
	}
	return targets
}

// unmappedServer finds a database URL that is on no map. A web address is too often only something to fetch.
func unmappedServer(c *Call, word Found) []Target {
	scheme, _, isURL := strings.Cut(word.Text, "://")
	host, _ := policy.SplitAddress(word.Text)
	if !isURL || strings.Contains(scheme, "http") || !policy.LooksLive(host) || len(c.Map().Host(host, 0)) > 0 {
		return nil
	}
	return AimedAt(c, policy.Identifier{Kind: policy.NameHost, Name: host}, word, nil)
}

// sshLocation gives the environments at ssh://host, host:/path or user@host:path, where even an alias is a target.
func sshLocation(c *Call, word string) []Target {
	scheme, rest, _ := strings.Cut(word, ":")
	switch {
	case bash.HasHole(word) || strings.Contains(word, " "):
	case lexicon.In("ssh sftp scp rsync", scheme) || strings.HasSuffix(scheme, "+ssh"):
		return SSHHost(c, c.Given(strings.TrimPrefix(rest, "//")), "")
	case parse.IsRemotePath(word) && !parse.IsURL(word) &&
		(strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, "~") || strings.Contains(scheme, "@")):
		return SSHHost(c, c.Given(scheme), "")
	}
	return nil
}

// selectedStage takes a stage from a flag such as --env or an alias such as @prod. For a program that is
// named after deploying, it takes one from any word or flag.
func selectedStage(c *Call, args *flags.Args) []Target {
	words := slices.Concat(lexicon.Words(c.Name), lexicon.Words(args.Operand(0)))
	if second := args.Operand(1); !strings.HasSuffix(strings.TrimSuffix(second, path.Ext(second)), ".config") {
		words = append(words, lexicon.Words(second)...)
	}
	has := func(list string) bool { return slices.ContainsFunc(words, lexicon.Set(list).Has) }
	if has("build compile bundle package lint check render generate validate config") || OnlyMakes(c.Name) {
		return nil
	}
	stages, variables := args.All(stageFlags), "RAILS_ENV MIX_ENV DEPLOY_ENV STAGE"
	onlyShows := lexicon.In("list ls status history logs", lastWord(args.Operand(0))) // as in deploy:list
	if has("deploy release promote rollback ship rollout migrate provision") && !onlyShows {
		stages = strings.Split(strings.Join(args.Words(), ":"), ":")
		for _, flag := range args.Flags {
			if !flag.HasValue {
				stages = append(stages, strings.TrimPrefix(flag.Name, "--"))
			}
		}
		variables += " APP_ENV ENV ENVIRONMENT"
	}
	if !onlyShows {
		stages = append(stages, stageBesideVerb(c, args.Operands)...)
	}
	if alias, isAlias := strings.CutPrefix(args.Operand(0), "@"); isAlias {
		stages = append(stages, alias[strings.LastIndex(alias, ".")+1:])
	}
	var targets []Target
	if stage := c.Variable(variables); stage.Origin.Kind != bash.Inherited && !c.account.local && !c.merelyInherits() {
		targets = stage.Targets(c.Map().Stage(stage.Text))
	}
	for _, stage := range stages {
		if !bash.HasHole(stage) {
			targets = append(targets, c.Stage(c.Given(stage))...)
		}
	}
	return targets
}

// stageBesideVerb gives the stage in `tool production restart` and `tool restart production`.
func stageBesideVerb(c *Call, operands []string) (stages []string) {
	verbs := lexicon.Words(strings.Join(slices.DeleteFunc(slices.Clone(operands[:min(len(operands), 3)]), func(word string) bool {
		return strings.Contains(word, "/")
	}), " "))
	changes := func(word string) bool {
		return lexicon.In("run exec command console shell tinker ssh up down", word) || lexicon.IsChangingVerb(word) && word != "switch"
	}
	for _, operand := range operands[:min(len(operands), 2)] {
		if slices.ContainsFunc(verbs, changes) && len(c.Map().Stage(operand)) > 0 {
			stages = append(stages, operand)
		}
	}
	return stages
}

// NamedInVariables gives the environments that are named in the variables which the command itself passes on.
func NamedInVariables(c *Call) []Target {
	if c.merelyInherits() {
		return nil
	}
	return NamedInValues(c, slices.DeleteFunc(c.Env.Own(), func(value bash.Value) bool { return isIdle(c, value) }))
}

// merelyInherits reports whether a program that is not known is a generator or a linter, or a step of a build that says nothing of a change.
func (c *Call) merelyInherits() bool {
	if c.isKnown() || strings.Contains(c.Argv[0], "/") && !strings.Contains(c.Argv[0], "bin/") {
		return false
	}
	name := c.Name + " " + c.Operand(0)
	if slices.Contains(lexicon.Words(name), "test") || c.isPartOfTests() {
		return false
	}
	return OnlyMakes(c.Name) || c.isPartOfBuild() && !SaysItChanges(name)
}

// IsForBrowser reports whether a variable holds a web address that a bundler writes into a site's pages.
func IsForBrowser(value bash.Value) bool {
	return lexicon.Set("REACT_APP_ VITE_ NEXT_PUBLIC_ NUXT_PUBLIC_ VUE_APP_ GATSBY_ EXPO_PUBLIC_ PUBLIC_").HasPrefixOf(value.Name) &&
		strings.HasPrefix(value.Text, "http") && !strings.Contains(value.Name, "SUPABASE")
}

// IsEveryday reports whether a variable comes from the .env that lies there for all programs, and so was not chosen for this one.
func IsEveryday(value bash.Value) bool {
	return value.Origin.Kind == bash.Loaded && lexicon.In(".env .env.local .env.development", value.Origin.Name)
}

// isIdle tells the everyday variables that aim no program: the site's own name and address, and what is kept at hand as PROD_DB_URL is.
// The host to deploy to is nothing to the application's own console.
func isIdle(c *Call, value bash.Value) bool {
	const connecting lexicon.Set = `db database pghost postgres mysql mongo mongodb redis ssh deploy api supabase endpoint dsn server
		profile project context cluster bucket`
	if !IsEveryday(value) {
		return false
	}
	words := lexicon.Words(value.Name)
	if c.Program.Capability == policy.CapDatabase && hasAny(words, "deploy ssh") && !slices.Contains(lexicon.Words(c.Operand(0)), "deploy") {
		return true
	}
	isDatabase := parse.IsURL(value.Text) && !strings.HasPrefix(value.Text, "http")
	return policy.LooksLive(value.Name) || slices.Contains(words, "readonly") || !isDatabase && !hasAny(words, connecting) || IsForBrowser(value)
}

// NamedInValues gives the environments that are named in the values of variables.
func NamedInValues(c *Call, values []bash.Value) []Target {
	var targets []Target
	for _, value := range values {
		targets = append(targets, c.filesNamedIn(value.Text)...)
		if !parse.IsLocalPath(value.Text) {
			targets = append(targets, NamedIn(c, fromVariable("is given ", value))...)
		}
	}
	for _, value := range values {
		if strings.HasSuffix(value.Name, "_DATABASE") || strings.HasSuffix(value.Name, "DB_NAME") {
			targets = Narrow(targets, value.Text)
		}
	}
	return targets
}

func lastWord(name string) string { return name[strings.LastIndexAny(name, ":-_.")+1:] }
