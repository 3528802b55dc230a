package recipe

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/toolconfig"
)

// makeParser reads one makefile, or the text of one $(eval).
type makeParser struct {
	*makefile
	lines []string
	// current holds the rules that take the recipe lines which follow; fresh says that none has come yet.
	current    []*makeRule
	fresh      bool
	conditions conditionStack
}

func (m *makefile) parse(text string) {
	if !m.spend(len(text)) || !m.enter() {
		return
	}
	defer m.leave()
	for p := (makeParser{makefile: m, lines: logicalLines(text)}); len(p.lines) > 0; {
		line := p.nextLine()
		prefix := cmp.Or(m.scope.variables[".RECIPEPREFIX"].value, "\t")[:1]
		if recipe, ok := strings.CutPrefix(line, prefix); ok && p.current != nil {
			if p.conditions.active() {
				p.addRecipeLine(strings.ReplaceAll(recipe, "\n"+prefix, "\n"))
			}
		} else {
			p.line(line)
		}
	}
}

func (p *makeParser) nextLine() string {
	line := p.lines[0]
	p.lines = p.lines[1:]
	return line
}

func (p *makeParser) line(raw string) {
	joined := joinContinued(raw)
	line := withoutComment(joined)
	word, rest := cutWord(line)
	if line == "" || p.conditional(line) {
		return
	}
	assignment, assigns := parseAssignment(line)
	if assignment.define {
		assignment.value = p.defineBody()
	}
	if !p.conditions.active() {
		return
	}
	p.current = nil
	switch {
	case assigns:
		p.assign(assignment)
	case word == "include" || word == "-include" || word == "sinclude":
		p.include(p.expand(rest))
	case word == "export" || word == "unexport":
		if rest == "" {
			p.exportsAll = word == "export"
		}
		for name := range strings.FieldsSeq(p.expand(rest)) {
			// `export $(shell sed 's/=.*//' .env)` is how a makefile exports all that it has included.
			p.exportsAll = p.exportsAll || word == "export" && strings.Contains(name, commandMark)
			p.exported[name] = word == "export"
		}
	case word == "undefine":
		delete(p.scope.variables, strings.TrimSpace(p.expand(rest)))
	case indexOutside(line, ":") >= 0:
		p.rule(line, joined)
	default:
		if expanded := p.expand(line); expanded != line && strings.Contains(expanded, ":") {
			p.parse(expanded)
		}
	}
}

func (p *makeParser) defineBody() string {
	var body []string
	for depth := 1; len(p.lines) > 0; {
		line := p.nextLine()
		if word, _ := cutWord(strings.TrimLeft(line, " ")); word == "define" {
			depth++
		} else if word == "endef" {
			depth--
			if depth == 0 {
				break
			}
		}
		body = append(body, joinContinuedKeepingIndent(line))
	}
	return strings.Join(body, "\n")
}

// conditional takes an ifeq, ifdef, else or endif line.
func (p *makeParser) conditional(line string) bool {
	word, rest := cutWord(line)
	word, _, _ = strings.Cut(word, "(")
	switch word {
	case "ifeq", "ifneq", "ifdef", "ifndef":
		p.conditions.open(func() bool { return p.holds(line) })
	case "else":
		p.conditions.otherwise(func() bool { return rest == "" || p.holds(rest) })
	case "endif":
		p.conditions.close()
	default:
		return false
	}
	return true
}

func (p *makeParser) holds(condition string) bool {
	condition, negated := strings.CutPrefix(strings.TrimPrefix(condition, "if"), "n")
	if name, ok := strings.CutPrefix(condition, "def"); ok {
		variable, _ := p.lookup(strings.TrimSpace(p.expand(name)))
		return (variable.value != "") != negated
	}
	operands := strings.TrimSpace(strings.TrimPrefix(condition, "eq"))
	var left, right string
	if strings.HasPrefix(operands, "(") {
		sides := append(splitArguments(operands[1:closer(operands)], 2), "")
		left, right = strings.TrimRight(sides[0], " \t"), strings.TrimLeft(sides[1], " \t")
	} else if operands != "" {
		left, right, _ = strings.Cut(operands[1:], operands[:1])
		right = strings.Trim(strings.TrimSpace(right), `"'`)
	}
	return (p.expand(left) == p.expand(right)) != negated
}

func (p *makeParser) include(patterns string) {
	for pattern := range strings.FieldsSeq(patterns) {
		for _, path := range p.glob(pattern) {
			if text, ok := p.fs.ReadFile(path); ok && !slices.Contains(p.including, path) {
				p.bind("MAKEFILE_LIST", p.value("MAKEFILE_LIST")+" "+path)
				p.including = append(p.including, path)
				p.parse(text)
				p.including = p.including[:len(p.including)-1]
			}
		}
	}
}

func (m *makefile) glob(pattern string) []string {
	if !m.spend(16 * stepCost) {
		return nil
	}
	return m.fs.Glob(toolconfig.Absolute(toolconfig.QuoteGlob(m.dir), pattern))
}

// rule takes a rule or a target's own variable. A recipe after a semicolon keeps its # signs, and so comes from uncut.
func (p *makeParser) rule(line, uncut string) {
	colon := indexOutside(line, ":")
	targets := strings.Fields(strings.TrimSuffix(p.expand(line[:colon]), "&"))
	rest, appends := strings.CutPrefix(line[colon+1:], ":")
	semicolon := indexOutside(rest, ";")
	if assignment, assigns := parseAssignment(strings.TrimLeft(rest, " \t")); assigns &&
		(semicolon < 0 || indexOutside(rest, "=") < semicolon) {
		for _, target := range targets {
			p.specific = append(p.specific, makeTargetVariable{target, assignment})
		}
		return
	}
	if semicolon >= 0 {
		rest = rest[:semicolon]
	}
	rest = p.expand(rest)
	staticPattern := ""
	if pattern, after, isStatic := strings.Cut(rest, ":"); isStatic && strings.Contains(pattern, "%") {
		staticPattern, rest = strings.TrimSpace(pattern), after
	}
	normal, orderOnly, _ := strings.Cut(rest, "|")
	p.current, p.fresh = []*makeRule{}, !appends
	for _, target := range targets {
		if !p.spend(stepCost + 16*len(rest)) {
			break
		}
		rule := p.ruleNamed(strings.TrimPrefix(strings.ReplaceAll(target, `\:`, ":"), "./"))
		stem := "%"
		if staticPattern != "" {
			stem, _ = matchPercent(staticPattern, target)
			rule.stem = stem
		}
		rule.prerequisites = append(rule.prerequisites, withStem(strings.Fields(strings.ReplaceAll(normal, `\:`, ":")), stem)...)
		rule.orderOnly = append(rule.orderOnly, withStem(strings.Fields(orderOnly), stem)...)
		p.current = append(p.current, rule)
	}
	if semicolon >= 0 {
		p.addRecipeLine(uncut[indexOutside(uncut, ";")+1:])
	}
}

func (p *makeParser) ruleNamed(target string) *makeRule {
	rule := &makeRule{target: target}
	if strings.Contains(target, "%") {
		p.patterns = append(p.patterns, rule)
		return rule
	}
	if p.firstTarget == "" && (!strings.HasPrefix(target, ".") || strings.Contains(target, "/")) {
		p.firstTarget = target
	}
	p.rules[target] = cmp.Or(p.rules[target], rule)
	return p.rules[target]
}

// addRecipeLine adds to the current rules. The first line replaces an earlier recipe, except in a double-colon rule.
func (p *makeParser) addRecipeLine(line string) {
	if !p.spend(16 * len(p.current)) {
		return
	}
	for _, rule := range p.current {
		if p.fresh {
			rule.recipe = nil
		}
		rule.recipe = append(rule.recipe, line)
	}
	p.fresh = false
}
