package engine

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/hostpath"
	"relaybay/pkg/policy"
)

// maxReadings bounds the ways in which one program's arguments are read. Each unlisted flag before a word doubles them,
// and those with the fewest assumptions come first.
const maxReadings = 12

// Run implements bash.Machine. Where the arguments can be read in several ways, each is followed and so the gravest counts.
func (m *machine) Run(cmd *bash.Command) bash.Stream {
	out := m.run(cmd.Process, cmd.Args)
	if len(cmd.Gaps) > 0 && !m.tentative {
		if filled := m.fillGaps(cmd); len(filled) > len(cmd.Args) {
			m.tentatively(func() { m.run(cmd.Process, filled) })
		}
	}
	return out
}

// fillGaps puts an empty word where an unset variable stands in the place of a value, which would otherwise be the next word.
func (m *machine) fillGaps(cmd *bash.Command) []string {
	row, filled := m.program(hostpath.Program(cmd.Args[0])), slices.Clone(cmd.Args)
	for _, at := range slices.Backward(cmd.Gaps) {
		flag := cmd.Args[at-1]
		if strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") && !row.StandsAlone(flag) || at < row.Runs {
			filled = slices.Insert(filled, at, "")
		}
	}
	return filled
}

func (m *machine) run(process bash.Process, argv []string) (out bash.Stream) {
	name, _ := bash.CutMarks(hostpath.Program(argv[0]))
	if name == "" && argv[0] != "" { // a line of marks, in output that is run as a script
		return nil
	}
	row := m.rowOf(name, argv[1:])
	argv = withoutMarks(row, row != &m.catalog.Unknown, argv)
	plain := m.call(process, name)
	plain.Argv, plain.Program, plain.Out = argv, row, bash.Unseen
	UnderRules(plain, argv[0], argv[1:], func() {
		before := len(m.Touches)
		c := plain.follow(&account{})
		if !m.tentative && !c.Program.Local {
			var others []*account
			m.tentatively(func() { others = plain.followOtherReadings(c.account) })
			// Where the plain reading has taken a flag's value for the verb, the one that finds a listed verb is the plain one.
			if i := slices.IndexFunc(others, func(a *account) bool { return a.verb == verbListed }); i >= 0 && c.mistookValueForVerb() {
				m.forget(before)
				c = plain.follow(&account{valued: others[i].valued})
				m.tentatively(func() { plain.followOtherReadings(c.account) })
			}
		}
		if ids := c.account.unmappedLive(); ids != nil {
			plain.follow(&account{valued: c.account.valued, presumed: ids})
		}
		for _, printed := range c.account.printedOtherwise {
			c.showsAlso(printed)
		}
		out, plain.account.revealed = c.Out, c.account.revealed
	})
	if printed, marks := out, plain.account.revealed; marks != "" {
		return bash.Lazy(func() string { return bash.WithMarks(printed.Read(), marks) })
	}
	return out
}

// Follow gives a call that is no command, such as one to an MCP server, to a model.
func Follow(c *Call, model func(c *Call)) {
	plain := *c
	plain.account = &account{}
	model(&plain)
	c.Out = plain.Out
	if ids := plain.account.unmappedLive(); ids != nil {
		presuming := *c
		presuming.account = &account{presumed: ids}
		model(&presuming)
	}
}

// tentatively follows a reading that may be wrong. Only what a model understands counts there:
// the plain reading has had the safety net, and keeps the files and selections that it made.
func (m *machine) tentatively(follow func()) {
	m.tentative = true
	defer func() { m.tentative = false }()
	follow()
}

// followOtherReadings takes each unlisted flag to have the next word as its value, and each word that cannot be known to be absent.
func (c *Call) followOtherReadings(plain *account) (others []*account) {
	for queue := []*account{plain}; len(queue) > 0 && len(others) < maxReadings; queue = queue[1:] {
		for _, flag := range queue[0].unlistedFlags() {
			valued := append(slices.Clip(queue[0].valued), flag.Name)
			slices.Sort(valued)
			isTried := slices.ContainsFunc(others, func(other *account) bool { return slices.Equal(other.valued, valued) })
			if !flag.HasValue && !isTried && len(others) < maxReadings {
				other := c.follow(&account{valued: valued})
				others, queue = append(others, other.account), append(queue, other.account)
				plain.printedOtherwise = append(plain.printedOtherwise, other.Out)
			}
		}
	}
	if at := slices.Index(c.Argv, bash.Hole); at > 0 && !strings.HasPrefix(c.Argv[at-1], "-") {
		without := *c
		without.Argv = slices.Delete(slices.Clone(c.Argv), at, at+1)
		plain.printedOtherwise = append(plain.printedOtherwise, without.follow(&account{}).Out)
	}
	return others
}

func (c *Call) mistookValueForVerb() bool {
	isValue := func(flag flags.Flag) bool { return flag.Next == c.Operand(0) }
	return c.account.verb >= verbUnlisted && c.Operand(0) != "" && lexicon.GuessChange(c.Operand(0)) == policy.Unknown &&
		slices.ContainsFunc(c.account.unlistedFlags(), isValue)
}

// follow gives a copy of the call to its model, and then casts the safety net over what the model has left.
func (c *Call) follow(a *account) *Call {
	own := *c
	c = &own
	c.account, c.Action = a, c.Name
	c.Args = c.Parse(c.Program.grammar(), c.Argv[1:])
	unreadable, before := c.on.unreadable, len(c.on.Touches)
	switch {
	case c.followScript():
		c.TakesText() // the script has had them
	case c.onlyAsksForHelp():
		c.Offline()
		c.TakesText()
	case c.Program.Model != nil:
		c.Program.Model(c)
	default:
		c.ByTable()
	}
	if !c.on.tentative {
		c.castNet(c.on.unreadable > unreadable)
		c.weighUnaimed()
		c.reportAims()
	} else if a.verb == verbUnlisted && !a.started { // a reading that leaves the program without a verb is one that it would refuse
		c.on.forget(before)
	}
	c.markSecrets()
	return c
}

// shortVersions are the programs that print their version for a letter which means something else in others.
const shortVersions = `npm-v pnpm-v yarn-v bun-v composer-V bundle-v gem-v pip-V pip3-V psql-V mysql-V redis-cli-v docker-v rails-v`

func (c *Call) onlyAsksForHelp() bool {
	if len(c.Argv) == 2 && (lexicon.In("--version -version --help", c.Argv[1]) || lexicon.In(shortVersions, c.Name+c.Argv[1])) {
		return c.isKnown() || !strings.Contains(c.Argv[0], "/") // a project's own program may ignore its arguments
	}
	shortHelp := c.Argv[len(c.Argv)-1] == "-h" && c.Dash < 0 &&
		slices.ContainsFunc(c.Flags, func(flag flags.Flag) bool { return flag.Name == "-h" && !flag.HasValue })
	return c.Program.Capability != "" && c.Program.StopAt == 0 && (c.Has("--help -help") || shortHelp && len(c.Program.Target) > 0)
}
