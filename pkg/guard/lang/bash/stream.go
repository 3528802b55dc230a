package bash

import (
	"strings"
	"sync"
)

// Hole stands for text that cannot be known, such as the output of a program that is not modelled.
const Hole = "\uE000"

// HasHole reports whether any part of text is unknown.
func HasHole(text string) bool { return strings.Contains(text, Hole) }

// StandInMark brackets the text that stands for an address which cannot be seen, but whose environment is known.
const StandInMark = "\uE001"

// IsStandIn reports whether a word starts with a stand-in.
func IsStandIn(word string) bool { return strings.HasPrefix(word, StandInMark) }

// HasStandIn reports whether a text holds one.
func HasStandIn(text string) bool { return strings.Contains(text, StandInMark) }

// Stream is what flows through a pipe or lies in a file. It is worked out only if somebody reads it,
// so `cat big.log | head` opens no file. Nil is nothing.
type Stream func() string

// Text is a stream that is already known.
func Text(text string) Stream { return func() string { return text } }

// Lazy is a stream that is worked out at most once.
func Lazy(compute func() string) Stream { return sync.OnceValue(compute) }

// Unseen is the Stream of which nothing is known.
func Unseen() string { return Hole }

// Read gives the stream's text.
func (s Stream) Read() string {
	if s == nil {
		return ""
	}
	return s()
}

// Concat joins streams.
func Concat(parts ...Stream) Stream {
	if len(parts) == 1 && parts[0] != nil {
		return parts[0]
	}
	return Lazy(func() string {
		var text strings.Builder
		for _, part := range parts {
			next := part.Read()
			if text.Len()+len(next) > maxValueBytes {
				return text.String() + "\n" + Hole
			}
			text.WriteString(next)
		}
		return text.String()
	})
}

// input is a standard input with the place that `read` has reached.
type input struct {
	stream Stream
	offset int
}

// line gives the next line. Of a terminal nothing is known, so it gives one line that is a hole.
func (in *input) line() (string, bool) {
	text := Hole
	if in.stream != nil {
		text = in.stream()
	}
	if in.offset >= len(text) {
		return "", false
	}
	line, _, _ := strings.Cut(text[in.offset:], "\n")
	in.offset += len(line) + 1
	return line, true
}

// output collects what statements print. In a command substitution each branch keeps its own,
// since `$(a || b)` is one or the other, while a pipe is safest read as all of them.
type output struct {
	parts     []Stream
	perBranch bool
}
