package powershell

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/powershell/syntax"
)

// block follows each statement once for each state that the ones before it may have ended in.
func (r *runner) block(block *syntax.Block) {
	if block == nil {
		return
	}
	if r.depth++; r.depth > maxDepth {
		r.spend(baseWork / 100) // so that endless recursion ends soon
		r.lose("scripts and functions are nested too deeply to follow")
	} else {
		r.statements(block.Statements)
	}
	r.depth--
}

func (r *runner) statements(statements []syntax.Statement) {
	outer, source := r.others, r.process.Source
	states := []state{r.state}
	for _, statement := range statements {
		var next []state
		for _, start := range states {
			r.state, r.others, r.process.Source, r.process.Expanded = start, nil, statement.Source, nil
			if r.flow == running {
				r.statement(statement.Node)
			}
			for _, end := range append([]state{r.state}, r.others...) {
				if !slices.Contains(next, end) {
					next = append(next, end)
				}
			}
		}
		states = r.bounded(next)
	}
	r.state, r.others, r.process.Source = states[0], append(outer, states[1:]...), source
}

// bounded puts the states that still run first. Past maxStates, those that programs cannot tell apart become one.
func (r *runner) bounded(states []state) []state {
	slices.SortStableFunc(states, func(a, b state) int { return int(a.flow) - int(b.flow) })
	if len(states) <= maxStates {
		return states
	}
	var kept []state
	for _, s := range states {
		alike := slices.IndexFunc(kept, func(k state) bool { return k.dir == s.dir && k.env == s.env && k.flow == s.flow })
		switch {
		case alike >= 0:
			kept[alike].variables = r.merged(kept[alike].variables, s.variables)
		case len(kept) < maxStates:
			kept = append(kept, s)
		default:
			r.lose("the script has too many branches to follow")
		}
	}
	return kept
}

func (r *runner) statement(node syntax.Node) {
	if !r.spend(stepCost) {
		r.lose("the command runs too many steps to follow")
		return
	}
	switch n := node.(type) {
	case *syntax.Pipeline:
		r.pipeline(n)
	case *syntax.Chain:
		for _, pipeline := range n.Pipelines {
			r.statement(pipeline)
		}
	case *syntax.Assignment:
		r.assignment(n)
	case *syntax.If:
		r.firstOf(n.Clauses, r.evaluate)
	case *syntax.Switch:
		r.switchStatement(n)
	case *syntax.ForEach:
		r.each(n.Variable, r.evaluate(n.In).list(), n.Body)
	case *syntax.Loop:
		r.loop(n)
	case *syntax.Try:
		r.try(n)
	case *syntax.Function:
		r.functions[strings.ToLower(n.Name[strings.IndexByte(n.Name, ':')+1:])] = n.Body
	case *syntax.Jump:
		r.jump(n)
	case *syntax.Group:
		r.block(n.Body)
	}
}

// maybe follows a block that may or may not run.
func (r *runner) maybe(block *syntax.Block) {
	before := r.state
	r.block(block)
	r.others, r.state = append(r.others, r.state), before
}

// firstOf follows the first clause whose condition holds, and every clause before it whose condition cannot be told.
func (r *runner) firstOf(clauses []syntax.Clause, test func(syntax.Node) value) {
	for _, clause := range clauses {
		result := truth(true)
		if clause.Condition != nil {
			result = test(clause.Condition)
		}
		if !result.isKnown() {
			r.maybe(clause.Body)
		} else if result.holds() {
			r.block(clause.Body)
			return
		}
	}
}

func (r *runner) switchStatement(n *syntax.Switch) {
	subject := r.evaluate(n.Value)
	r.set("_", subject)
	var clauses, last []syntax.Clause
	for _, clause := range n.Clauses {
		if clause.Condition == nil {
			last = append(last, clause)
		} else {
			clauses = append(clauses, clause)
		}
	}
	r.firstOf(append(clauses, last...), func(condition syntax.Node) value {
		if wanted := r.evaluate(condition); n.IsExact && n.Value != nil && wanted.kind != isBlock && subject.kind != isList {
			return r.compare("-eq", subject, wanted)
		}
		return unknown()
	})
	r.resume(leftLoop)
}

// each follows a body for each item. Every round runs, since `break` is usually under a condition that cannot be told.
func (r *runner) each(variable string, items []value, body *syntax.Block) {
	if len(items) > maxRounds {
		items = append(items[:maxRounds:maxRounds], unknown())
	}
	for _, item := range items {
		if r.flow == running {
			r.set(variable, item)
			r.block(body)
			r.resume(leftLoop)
		}
	}
}

// loop follows one round, in which the variables that the head sets may have any value.
func (r *runner) loop(n *syntax.Loop) {
	for _, node := range n.Head {
		r.captured(func() { r.statement(node) })
	}
	for _, node := range n.Head {
		if assignment, assigns := node.(*syntax.Assignment); assigns {
			r.assign(assignment.Target, unknown())
		}
	}
	r.block(n.Body)
	r.resume(leftLoop)
}

func (r *runner) try(n *syntax.Try) {
	r.block(n.Body)
	stopped := r.flow
	r.flow = running
	for _, handler := range n.Catches {
		r.maybe(handler)
	}
	r.block(n.Finally)
	if len(n.Catches) == 0 {
		r.flow = max(r.flow, stopped)
	}
}

func (r *runner) jump(n *syntax.Jump) {
	result := r.captured(func() { r.statement(n.Value) })
	switch n.Keyword {
	case "return":
		r.emit(result...)
		r.flow = returned
	case "break", "continue":
		r.flow = leftLoop
	default:
		r.flow = exited
	}
}

func (r *runner) assignment(n *syntax.Assignment) {
	v := r.result(n.Value)
	switch n.Operator {
	case "=":
	case "+=":
		v = r.add(r.evaluate(n.Target), v)
	case "??=":
		if old := r.evaluate(n.Target); old.kind != isNull && old.isKnown() {
			v = old
		}
	default:
		v = unknown()
	}
	r.assign(n.Target, v)
}

// result gives the value of a statement: that of its one expression, or else all that it outputs.
func (r *runner) result(statement syntax.Node) value {
	if pipeline, is := statement.(*syntax.Pipeline); is && len(pipeline.Stages) == 1 && pipeline.Stages[0].Redirections == nil {
		if _, isCommand := pipeline.Stages[0].Node.(*syntax.Command); !isCommand {
			return r.evaluate(pipeline.Stages[0].Node)
		}
	}
	output := r.captured(func() { r.statement(statement) })
	if assignment, assigns := statement.(*syntax.Assignment); assigns {
		return r.evaluate(assignment.Target)
	}
	return listOf(output)
}

func (r *runner) assign(target syntax.Node, v value) {
	if !r.spend(v.size()) {
		v = unknown()
	}
	switch t := target.(type) {
	case *syntax.Variable:
		r.set(t.Name, v)
	case *syntax.Cast:
		r.assign(t.Value, v)
	case *syntax.List:
		items := v.list()
		for i, one := range t.Items {
			switch rest := items[min(i, len(items)):]; {
			case !v.isKnown() && len(items) == 1:
				r.assign(one, v)
			case i == len(t.Items)-1:
				r.assign(one, listOf(rest))
			default:
				r.assign(one, listOf(rest[:min(len(rest), 1)]))
			}
		}
	case *syntax.Member:
		r.assignField(t.Of, r.evaluate(t.Name).String(), v)
	case *syntax.Index:
		r.assignField(t.Of, r.evaluate(t.At).String(), v)
	}
}

func (r *runner) assignField(of syntax.Node, key string, v value) {
	if table := r.evaluate(of); table.kind == isTable {
		r.assign(of, table.with(key, v))
	} else if strings.EqualFold(key, "ConnectionString") {
		r.here().Exec("New-Object", v.String())
	}
}

func (r *runner) pipeline(n *syntax.Pipeline) {
	var passed []value
	for i, stage := range n.Stages {
		passed = r.captured(func() {
			if command, isCommand := stage.Node.(*syntax.Command); isCommand {
				r.command(command, passed, i > 0)
			} else if v := r.evaluate(stage.Node); v.kind == isOutput {
				r.emit(v)
			} else {
				r.emit(v.list()...)
			}
		})
		for _, redirection := range stage.Redirections {
			content := []value{unknown()}
			if redirection.OfOutput {
				content, passed = passed, nil
			}
			r.write(r.evaluate(redirection.File).String(), content, redirection.Appends)
		}
	}
	r.emit(passed...)
}
