package code

import (
	"relaybay/pkg/guard/lang/scan"
	"relaybay/pkg/guard/lexicon"
)

// Every branch of a program is read, except those that a given value rules out.

func (r *reader) hasBraces() bool { return r.language == JavaScript || r.language == PHP }

// condition reads the tokens from..to, and gives whether they hold and whether that is known.
func (r *reader) condition(from, to int) (holds, isKnown bool) {
	r.within(from, to, func() {
		holds, isKnown = r.expression().truth()
		for ; r.at < r.end && r.spend(1); isKnown = false {
			r.expression()
		}
	})
	return holds, isKnown
}

// lineEnd gives the first token from one on that starts a line or is one of some words, outside brackets.
func (r *reader) lineEnd(from int, words lexicon.Set) int {
	t := r.tokens
	for from < r.end && !t[from].StartsLine && (t[from].Kind == scan.String || !words.Has(t[from].Text)) && r.spend(1) {
		from = t.Skip(from)
	}
	return min(from, r.end)
}

// branch is one arm of an if statement. Without a condition it is the else.
type branch struct{ conditionFrom, conditionTo, from, to, next int }

// branchAt gives the arm whose keyword stands at a token.
func (r *reader) branchAt(head int) (b branch, isFound bool) {
	t, at := r.tokens, head+1
	if !r.hasBraces() {
		if !t[head].Is("else") {
			b.conditionFrom, b.conditionTo = at, r.lineEnd(at, "then")
			if r.language == Python {
				b.conditionTo = r.lineEnd(at, ":")
			}
			at = b.conditionTo
		}
		b.from, b.to, _ = r.body(head, at)
		b.next = b.to
		// Ruby may have the whole statement on one line, or a condition on several.
		return b, r.language == Python && t.At(at).Is(":") || r.language == Ruby && t.At(at).StartsLine && !t.At(at-1).Is("||") && !t.At(at-1).Is("&&")
	}
	if t[head].Is("else") && t.At(at).Is("if") {
		at++
	}
	if !t[at-1].Is("else") {
		if !t.At(at).Is("(") {
			return b, false
		}
		b.conditionFrom, b.conditionTo, at = at+1, t[at].Match, t.Skip(at)
	}
	if t.At(at).Is("{") {
		b.from, b.to, b.next = at+1, t[at].Match, t.Skip(at)
		return b, true
	}
	b.from, b.to = at, r.lineEnd(t.Skip(at), "; else")
	if b.next = b.to; t.At(b.next).Is(";") {
		b.next++
	}
	return b, at < r.end && !lexicon.In("if for foreach while try :", t[at].Text)
}

// continuesIf reports whether the token at next starts another arm of the statement at head.
func (r *reader) continuesIf(head, next int) bool {
	word := r.tokens.At(next)
	return next < r.end && word.Kind == scan.Name && lexicon.In("else elif elsif elseif", word.Text) && (r.hasBraces() || word.Indent == r.tokens[head].Indent)
}

// ifStatement reads the arms that may be taken.
func (r *reader) ifStatement() bool {
	head := r.at
	if !r.hasBraces() && !r.peek(0).StartsLine {
		return false
	}
	isSettled, isSure := false, r.startsStatement(head) // an earlier arm is taken; none before this one may be
	bound, isOpen := len(r.bound), false                // an arm has been read that may not be taken
	for at := head; at == head || r.continuesIf(head, at); at = r.at {
		b, isFound := r.branchAt(at)
		if !isFound {
			break
		}
		holds, isKnown := true, true
		if b.conditionTo > 0 && !isSettled {
			holds, isKnown = r.condition(b.conditionFrom, b.conditionTo)
			holds = holds != r.tokens[at].Is("unless")
		}
		r.at = b.next
		if isSettled || isKnown && !holds {
			r.skip(b.from, b.to)
			continue
		}
		if !isKnown && !isOpen {
			isOpen = true
			r.undecided++
		}
		r.block(b.from, b.to)
		if isSure && isKnown && r.leaves(b.from, b.to) {
			r.skipRestOfBlock(head)
			break
		}
		isSettled, isSure = isKnown, false
	}
	if isOpen {
		r.undecided--
		r.forgetRivalAddresses(r.bound[bound:])
	}
	return r.at > head
}

// forgetRivalAddresses is for after a branch that may or may not have been taken. A name that could hold either of two addresses holds neither.
func (r *reader) forgetRivalAddresses(bound []item) {
	for _, one := range bound {
		if r.spend(1) && leadApart(one.value, r.values[one.key]) {
			r.values[one.key] = value{}
		}
	}
}

// modifiedStatement reads Ruby's `statement if condition`, where the line has that form.
func (r *reader) modifiedStatement() bool {
	head := r.at
	word := r.lineEnd(r.tokens.Skip(head), "if unless ; = do then")
	t := r.tokens
	if word >= r.end || t[word].StartsLine || !t[word].Is("if") && !t[word].Is("unless") || t[head].Is("end") || word+1 >= r.end {
		return false
	}
	r.at = r.lineEnd(t.Skip(word+1), ";")
	holds, isKnown := r.condition(word+1, r.at)
	if isKnown = isKnown && !t[r.at-1].Is("||") && !t[r.at-1].Is("&&"); isKnown && holds == t[word].Is("unless") {
		r.skip(head, word)
		return true
	}
	if !isKnown {
		r.undecided++
		defer func() { r.undecided-- }()
	}
	r.block(head, word)
	if isKnown && r.isExit(head) {
		r.skipRestOfBlock(head)
	}
	return true
}

// switchStatement reads, of a switch on a given text, only the cases from the one that matches to the next way out.
func (r *reader) switchStatement() bool {
	t, open := r.tokens, r.tokens.Skip(r.at+1)
	if !r.hasBraces() || !r.peek(1).Is("(") || !t.At(open).Is("{") {
		return false
	}
	r.at++
	subject := r.operand()
	start, end := -1, t[open].Match
	for i := open + 1; i < end && subject.isGiven && r.spend(1); i = t.Skip(i) {
		if t[i].Is("case") && (t.At(i+1).Kind != scan.String || !t.At(i+2).Is(":")) {
			return true
		}
		if t[i].Is("case") && t[i+1].Text == subject.given {
			start = i + 3
		}
	}
	if start < 0 {
		return true
	}
	stop := start
	for from := start; stop < end && r.spend(1); stop = t.Skip(stop) {
		if t[stop].Is("case") || t[stop].Is("default") {
			if r.leaves(from, stop) || t[from].Is("{") && r.leaves(from+1, t[from].Match) {
				break
			}
			from = stop + 3
		}
	}
	r.skip(open+1, start)
	r.block(start, stop)
	r.skip(stop, end)
	r.at = t.Skip(open)
	return true
}

// startsStatement reports whether a token is reached whenever the statement before it has ended, as the body of a bare `if (x)` is not.
func (r *reader) startsStatement(at int) bool {
	t := r.tokens
	before := t.At(at - 1)
	if !r.hasBraces() || before.Is(";") || before.Is("{") || before.Is("}") {
		return true
	}
	isHead := before.Is(")") && lexicon.In("if elseif for foreach while", t.At(before.Match-1).Text)
	return !isHead && !before.Is("else") && (t[at].StartsLine || before.Is(":"))
}

func (r *reader) isExit(at int) bool {
	t := r.tokens
	if (t[at].Is("process") || t[at].Is("sys") || t[at].Is("Deno")) && t.At(at+2).Is("exit") {
		return true
	}
	return t[at].Kind == scan.Name && (lexicon.In("return continue break", t[at].Text) ||
		r.language != JavaScript && lexicon.In("exit die abort", t[at].Text) || r.language == Ruby && t[at].Is("next"))
}

// leaves reports whether a block is sure to end with a jump out of the one around it.
func (r *reader) leaves(from, to int) bool {
	t, indent := r.tokens, int32(-1)
	for i := from; i < min(to, len(t)) && r.spend(1); i = t.Skip(i) {
		if indent < 0 && t[i].StartsLine {
			indent = t[i].Indent
		}
		isOwn := r.hasBraces() && (i == from || r.startsStatement(i)) || !r.hasBraces() && (t[i].StartsLine && t[i].Indent == indent || i == from+1 && t[from].Is(":"))
		if isOwn && r.isExit(i) {
			end := r.lineEnd(i+1, "if unless")
			return r.language != Ruby || end >= r.end || t[end].StartsLine
		}
	}
	return false
}

// skipRestOfBlock passes over what follows the statement at head in its own block.
func (r *reader) skipRestOfBlock(head int) {
	t, end := r.tokens, r.at
	for ; end < r.end && r.spend(1); end = t.Skip(end) {
		if r.hasBraces() && (t[end].Is("case") || t[end].Is("default")) || !r.hasBraces() && t[end].StartsLine && t[end].Indent < t[head].Indent {
			break
		}
	}
	r.skip(r.at, end)
	r.at = end
}

// skip passes over tokens that do not run. A function among them is still declared.
func (r *reader) skip(from, to int) {
	r.skips++
	r.within(from, to, func() {
		for r.at < r.end && r.spend(1) {
			if !r.peek(0).Is("function") || !r.define() {
				r.at = r.tokens.Skip(r.at)
			}
		}
	})
}
