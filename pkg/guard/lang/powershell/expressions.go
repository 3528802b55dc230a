package powershell

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/guard/lang/powershell/syntax"
)

func (r *runner) evaluate(node syntax.Node) value {
	if !r.spend(stepCost) {
		return unknown()
	}
	switch n := node.(type) {
	case nil:
		return value{}
	case *syntax.Text:
		return textOf(n.Value)
	case *syntax.Interpolated:
		var text strings.Builder
		for _, part := range n.Parts {
			text.WriteString(r.charged(r.evaluate(part).String()))
		}
		return textOf(text.String())
	case *syntax.Variable:
		v := r.get(n.Name)
		r.spend(len(v.items) * stepCost)
		return v
	case *syntax.Group:
		if len(n.Body.Statements) == 1 {
			return r.result(n.Body.Statements[0].Node)
		}
		return value{kind: isList, items: r.captured(func() { r.block(n.Body) })}
	case *syntax.Block:
		return value{kind: isBlock, block: n}
	case *syntax.List:
		return value{kind: isList, items: r.evaluateAll(n.Items)}
	case *syntax.Table:
		table := value{kind: isTable}
		for i, key := range n.Keys {
			table.keys, table.items = append(table.keys, r.evaluate(key).String()), append(table.items, r.result(n.Values[i]))
		}
		return table
	case *syntax.Cast:
		return r.evaluate(n.Value)
	case *syntax.Member:
		return r.member(n)
	case *syntax.Index:
		return index(r.evaluate(n.Of), r.evaluate(n.At).String())
	case *syntax.Operation:
		return r.operation(n)
	case *syntax.Choice:
		if condition := r.evaluate(n.Condition); condition.isKnown() && condition.holds() {
			return r.evaluate(n.Then)
		} else if !condition.isKnown() {
			r.evaluate(n.Then)
			r.evaluate(n.Else)
			return unknown()
		}
		return r.evaluate(n.Else)
	case *syntax.Assignment:
		r.assignment(n)
		return value{}
	}
	return unknown()
}

func (r *runner) evaluateAll(nodes []syntax.Node) []value {
	values := make([]value, len(nodes))
	for i, node := range nodes {
		values[i] = r.evaluate(node)
	}
	return values
}

// charged gives text if there is work left for it.
func (r *runner) charged(text string) string {
	if !r.spend(len(text)) {
		return unknown().text
	}
	return text
}

func index(of value, at string) value {
	if of.kind == isTable {
		field, has := of.field(at)
		if !has && !textOf(at).isKnown() {
			return unknown()
		}
		return field
	}
	items := of.list()
	n, err := strconv.Atoi(at)
	if n < 0 {
		n += len(items)
	}
	if err != nil || of.kind == isText || n < 0 || n >= len(items) {
		return unknown()
	}
	return items[n]
}

func (r *runner) operation(n *syntax.Operation) value {
	left, right := r.evaluate(n.Left), r.evaluate(n.Right)
	switch n.Operator {
	case "+":
		return r.add(left, right)
	case ",":
		return value{kind: isList, items: []value{right}}
	case "??":
		if left.kind == isNull {
			return right
		}
		return left
	case "-":
		if n.Left == nil {
			return textOf("-" + right.String())
		}
	case "..":
		return numbers(left.text, right.text)
	case "-f":
		text := left.String()
		for i, argument := range right.list() {
			text = r.replaced(text, "{"+strconv.Itoa(i)+"}", argument.String())
		}
		return textOf(text)
	case "-join":
		if r.spend(len(left.list()) * len(right.text)) {
			return textOf(strings.Join(left.texts(), right.String()))
		}
	case "-split", "-replace":
		return r.byPattern(n.Operator, left.String(), append(right.texts(), "", ""))
	case "-and", "-or":
		decisive := n.Operator == "-or"
		if left.isKnown() && left.holds() == decisive || right.isKnown() && right.holds() == decisive {
			return truth(decisive)
		} else if left.isKnown() && right.isKnown() {
			return truth(!decisive)
		}
	default:
		return r.compare(n.Operator, left, right)
	}
	return unknown()
}

func (r *runner) replaced(text, old, replacement string) string {
	if old == "" || !r.spend(len(text)+strings.Count(text, old)*len(replacement)) {
		return text
	}
	return strings.ReplaceAll(text, old, replacement)
}

func (r *runner) add(left, right value) value {
	switch a, err := strconv.Atoi(left.text); {
	case !r.spend(left.size() + right.size()):
		return unknown()
	case left.kind == isNull:
		return right
	case left.kind == isList:
		return value{kind: isList, items: slices.Concat(left.items, right.list())}
	case left.kind == isTable && right.kind == isTable:
		return value{kind: isTable, keys: slices.Concat(left.keys, right.keys), items: slices.Concat(left.items, right.items)}
	case err == nil:
		if b, err := strconv.Atoi(right.text); err == nil {
			return textOf(strconv.Itoa(a + b))
		}
	}
	return textOf(left.String() + right.String())
}

func numbers(first, last string) value {
	from, fromErr := strconv.Atoi(first)
	to, toErr := strconv.Atoi(last)
	if fromErr != nil || toErr != nil || to-from < 0 || to-from >= maxRounds {
		return unknown()
	}
	var texts []string
	for n := range to - from + 1 {
		texts = append(texts, strconv.Itoa(from+n))
	}
	return textsOf(texts)
}

// pattern compiles one of .NET's regular expressions, or gives nil where Go's have nothing like it.
func (r *runner) pattern(source string) *regexp.Regexp {
	if !r.spend(stepCost * (stepCost + len(source))) {
		return nil
	}
	compiled, _ := regexp.Compile("(?i)" + source) // nil says that it failed
	return compiled
}

func (r *runner) byPattern(operator, text string, arguments []string) value {
	pattern := r.pattern(arguments[0])
	switch {
	case pattern == nil || !r.spend(len(text)*(1+len(arguments[1]))):
		return unknown()
	case operator == "-replace":
		return textOf(pattern.ReplaceAllString(text, arguments[1]))
	}
	limit, err := strconv.Atoi(arguments[1])
	if err != nil || limit <= 0 {
		limit = maxRounds
	}
	return textsOf(pattern.Split(text, limit))
}

func (r *runner) compare(operator string, left, right value) value {
	if !left.isKnown() || !right.isKnown() || left.kind == isList && !strings.HasSuffix(operator, "contains") {
		return unknown()
	}
	name, negated := strings.CutPrefix(operator[1:], "not")
	equal := func(a, b value) bool { return strings.EqualFold(a.String(), b.String()) }
	var holds bool
	switch name {
	case "": // ! and -not
		return truth(!right.holds())
	case "eq", "ne":
		holds, negated = equal(left, right), name == "ne"
	case "contains":
		holds = slices.ContainsFunc(left.list(), func(item value) bool { return equal(item, right) })
	case "in":
		holds = slices.ContainsFunc(right.list(), func(item value) bool { return equal(item, left) })
	case "like":
		flat := func(v value) string { return strings.ReplaceAll(strings.ToLower(slashed(v.String())), "/", " ") }
		holds, _ = path.Match(flat(right), flat(left)) // a malformed pattern matches nothing
	case "match":
		pattern := r.pattern(right.String())
		if pattern == nil {
			return unknown()
		}
		holds = r.match(pattern, left.String())
	default:
		return unknown()
	}
	return truth(holds != negated)
}

// match sets $Matches, as -match does.
func (r *runner) match(pattern *regexp.Regexp, text string) bool {
	groups := pattern.FindStringSubmatch(r.charged(text))
	matches := value{kind: isTable}
	for i, group := range groups {
		matches = matches.with(strconv.Itoa(i), textOf(group)).with(pattern.SubexpNames()[i], textOf(group))
	}
	if groups != nil {
		r.set("matches", matches)
	}
	return groups != nil
}
