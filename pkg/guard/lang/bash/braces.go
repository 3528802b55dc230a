package bash

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxBraceWords bounds the words that one word's braces make.
const maxBraceWords = 16 << 10

// braceWords yields the words that {a,b} and {1..9} make of one. Past a bound, a hole stands for the rest.
func braceWords(word syntax.Word) iter.Seq[*syntax.Word] {
	return func(yield func(*syntax.Word) bool) {
		syntax.SplitBraces(&word)
		count := 0
		var each func(parts []syntax.WordPart, depth int) bool
		each = func(parts []syntax.WordPart, depth int) bool {
			if count >= maxBraceWords || depth > maxRounds {
				yield(&syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: Hole}}})
				return false
			}
			for i, part := range parts {
				if braces, isBraces := part.(*syntax.BraceExp); isBraces {
					for choice := range braceChoices(braces) {
						if !each(slices.Concat(parts[:i], choice, parts[i+1:]), depth+1) {
							return false
						}
					}
					return true
				}
			}
			count++
			return yield(&syntax.Word{Parts: parts})
		}
		each(word.Parts, 0)
	}
}

func braceChoices(braces *syntax.BraceExp) iter.Seq[[]syntax.WordPart] {
	return func(yield func([]syntax.WordPart) bool) {
		if !braces.Sequence {
			for _, choice := range braces.Elems {
				if !yield(choice.Parts) {
					return
				}
			}
			return
		}
		from, to, step, format := sequenceOf(braces.Elems)
		for n := from; min(from, to) <= n && n <= max(from, to); n += step {
			if !yield([]syntax.WordPart{&syntax.Lit{Value: fmt.Sprintf(format, n)}}) {
				return
			}
		}
	}
}

// sequenceOf reads the two or three parts of {from..to..step}. The parser has seen that the ends are both numbers or both letters.
func sequenceOf(parts []*syntax.Word) (from, to, step int, format string) {
	first, last := parts[0].Lit(), parts[1].Lit()
	from, err := strconv.Atoi(first)
	to, _ = strconv.Atoi(last)
	isPadded := func(number string) bool {
		return number != "0" && strings.HasPrefix(strings.TrimPrefix(number, "-"), "0")
	}
	switch format = "%d"; {
	case err != nil:
		from, to, format = int(first[0]), int(last[0]), "%c"
	case isPadded(first) || isPadded(last):
		format = "%0" + strconv.Itoa(max(len(first), len(last))) + "d"
	}
	if len(parts) > 2 {
		step, _ = strconv.Atoi(parts[2].Lit())
	}
	if step = max(step, -step, 1); from > to {
		step = -step
	}
	return from, to, step, format
}
