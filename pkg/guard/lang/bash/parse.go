package bash

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// maxFrames is about 500 levels of nesting in the parser.
const maxFrames = 5000

var errTooDeep = errors.New("too deep")

// parsers saves a buffer for each of the many short scripts that a monorepo runs.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// shallowReader stops the parser before nesting overflows the stack, which Go cannot recover from.
// The parser asks for a kilobyte at a time, so measuring the stack on each read bounds every
// construct of the grammar without a second lexer that would have to know them all.
type shallowReader struct {
	text io.Reader
	read int
}

func (r *shallowReader) Read(into []byte) (int, error) {
	var frame [1]uintptr
	if r.read > 0 && runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, errTooDeep
	}
	n, err := r.text.Read(into)
	r.read += n / len(into)
	return n, err
}

// A script up to maxKeptBytes is parsed once, however many packages run it or scripts source it, until maxAllKeptBytes are kept.
const (
	maxKeptBytes    = 64 << 10
	maxAllKeptBytes = 1 << 20
)

type parsed struct {
	stmts           []*syntax.Stmt
	rejected, cause string
}

// parseOnce is parse for the scripts of one analysis.
func (p *Process) parseOnce(text string, follow func(*syntax.Stmt)) (rejected, cause string) {
	script, isKept := p.analysis.scripts[text]
	if !isKept && (len(text) > maxKeptBytes || p.analysis.keptBytes > maxAllKeptBytes) {
		return parse(text, follow)
	}
	if !isKept {
		p.analysis.keptBytes += len(text)
		script.rejected, script.cause = parse(text, func(stmt *syntax.Stmt) { script.stmts = append(script.stmts, stmt) })
		p.analysis.scripts = put(p.analysis.scripts, text, script)
	}
	for _, stmt := range script.stmts {
		follow(stmt)
	}
	return script.rejected, script.cause
}

// parse hands over statements a line at a time, as Bash runs them, so that a long script is never held whole.
// After an error it gives the text from that line on, and the cause.
func parse(text string, follow func(*syntax.Stmt)) (rejected, cause string) {
	var line []*syntax.Stmt // held back until the line ends, since only then are its heredocs read
	start := 0
	flush := func(next syntax.Pos) {
		if len(line) == 0 {
			return
		}
		end := min(int(line[len(line)-1].End().Offset()), len(text))
		between := text[end:min(max(int(next.Offset()), end), len(text))]
		if !next.IsValid() || strings.Count(between, "\n") > strings.Count(between, "\\\n") {
			for _, stmt := range line {
				follow(stmt)
			}
			line, start = line[:0], end
		}
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	for stmt, err := range parser.StmtsSeq(&shallowReader{text: strings.NewReader(text)}) {
		if err == nil {
			flush(stmt.Pos())
			line = append(line, stmt)
		} else if cause = "the shell parser rejects the command"; errors.Is(err, errTooDeep) {
			cause = "the command is nested too deeply to parse"
		}
	}
	// What stands before an error is followed too: the parser may reject what Bash or zsh would run.
	flush(syntax.Pos{})
	return text[start:], cause
}
