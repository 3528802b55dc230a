package query

import (
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// SQL gives the statements of text, as the dialect's client would send them.
func SQL(text string, dialect Dialect) []Statement {
	reading := readScript(text, judge{dialect: dialect}, dialect == MySQL)
	if dialect == Generic && strings.Contains(text, `\'`) {
		// These engines differ on what a backslash does, so take the reading that closes its strings, or else the graver.
		other := readScript(text, judge{dialect: dialect}, true)
		if !other.unclosed && (reading.unclosed || Gravest(other.statements) > Gravest(reading.statements)) {
			return other.statements
		}
	}
	return reading.statements
}

// script splits text into statements.
type script struct {
	lexer
	judge      judge
	statements []Statement
	pending    tokens
	delimiter  string
	// blocks counts the BEGIN and CASE that are open in the definition of a routine, whose semicolons end nothing.
	blocks int
	// noCopyData remembers that no `\.` is left to end the data of a COPY.
	noCopyData bool
}

func readScript(text string, j judge, backslashes bool) *script {
	j.prepared = map[string]Statement{}
	s := &script{lexer: lexer{rest: text, dialect: j.dialect, backslashes: backslashes, startsLine: true}, judge: j}
	for s.skipBlanks() {
		switch {
		case s.delimiter != "" && s.skip(s.delimiter):
			s.finish()
		case s.blocks == 0 && s.skip(";"):
			s.finish()
		case s.clientCommand():
		default:
			s.pending = append(s.pending, s.next())
			s.countBlocks()
		}
	}
	unfinished := s.unclosed || s.blocks > 0
	s.finish()
	if unfinished {
		s.statements = append(s.statements, plain(policy.Unknown, "unfinished statement"))
	}
	return s
}

func (s *script) countBlocks() {
	t, last := s.pending, len(s.pending)-1
	if t.key(0) != "CREATE" && t.key(0) != "ALTER" || t.key(last-1) == "." {
		return
	}
	switch key := t.key(last); {
	case key == "BEGIN" && (s.blocks > 0 || lexicon.Set("FUNCTION PROCEDURE PROC TRIGGER EVENT").Has(objectKind(t))):
		s.blocks++
	case s.blocks > 0 && key == "CASE" && t.key(last-1) != "END":
		s.blocks++
	case s.blocks > 0 && key == "END":
		s.skipBlanks()
		if !lexicon.Set("IF LOOP WHILE REPEAT FOR").Has(strings.ToUpper(s.rest[:wordLength(s.rest)])) {
			s.blocks--
		}
	case s.blocks > 0 && t.key(last-1) == "BEGIN" && (key == "TRAN" || key == "TRANSACTION"):
		s.blocks--
	}
}

// finish judges the pending tokens as one statement.
func (s *script) finish() {
	if t := s.pending; len(t) > 0 {
		s.statements = appendWithTargets(s.statements, s.judge.statement(t), t, s.dialect)
		if t.key(0) == "COPY" && t.has("FROM", "STDIN") {
			s.skipCopyData()
		}
	}
	s.pending, s.blocks = s.pending[:0], 0
}

func (s *script) skipCopyData() {
	if s.noCopyData {
		return
	}
	if _, rest, found := strings.Cut(s.rest, "\n\\."); found {
		s.rest = rest
	} else {
		s.noCopyData = true
	}
}
