package shell

import (
	"errors"
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxFrames is about 500 levels of nesting in the parser.
const maxFrames = 5000

var errTooDeep = errors.New("too deep")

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

// parse gives the statements before the first error, which Bash would still run, and the text from there on.
func parse(text string) (stmts []*syntax.Stmt, rejected, cause string) {
	for stmt, err := range syntax.NewParser().StmtsSeq(&shallowReader{text: strings.NewReader(text)}) {
		if err == nil {
			stmts = append(stmts, stmt)
			continue
		}
		cause = "the shell parser rejects the command"
		if errors.Is(err, errTooDeep) {
			cause = "the command is nested too deeply to parse"
		}
		if len(stmts) > 0 {
			return stmts, text[min(int(stmts[len(stmts)-1].End().Offset()), len(text)):], cause
		}
		return nil, text, cause
	}
	return stmts, "", ""
}
