package secrets

import (
	"strings"

	"relaybay/pkg/guard/lexicon"
)

// inStatements finds the literals that SQL and code mark as secrets by what stands around them.
func (s *search) inStatements(text *tokenized) {
	for i := 0; i < len(text.tokens); i++ {
		switch token := text.at(i); {
		case token.kind == quoted && text.is(i+1, ","):
			i = s.inStringList(text, i)
		case token.kind != identifier:
		case text.isWord(i, "values") && text.is(i+1, "("):
			s.inInsert(text, i)
		case text.is(i+1, "(") && text.joined(i+1):
			s.inCall(token.text, text, i+1)
		case text.is(i+1, "=:") && text.is(i+2, "(["):
			s.inCall(token.text, text, i+2)
		default:
			s.inPasswordClause(text, i)
		}
	}
}

// inPasswordClause reads PASSWORD 'X', PASSWORD FOR user = 'X' and IDENTIFIED WITH plugin BY 'X' REPLACE 'Y'.
func (s *search) inPasswordClause(text *tokenized, i int) {
	switch {
	case text.isWord(i, "identified encrypted"):
		at := i + 1
		if text.isWord(at, "with via") {
			at += 2
		}
		if text.isWord(at, "by as using") && !text.isWord(at+1, "password random") {
			how := byHint
			if text.isString(at + 1) {
				how = byPlace
			}
			s.note(text.valueAt(at+1), sqlPassword, how)
			if text.isWord(at+2, "replace") {
				s.note(text.valueAt(at+3), sqlPassword, byHint)
			}
		}
	case text.isWord(i, "password") && text.isWord(i+1, "for"):
		for at := i + 2; at < i+8; at++ {
			if text.is(at, "=") && text.isString(at+1) {
				s.note(text.valueAt(at+1), sqlPassword, byPlace)
			}
		}
	case !text.isString(i + 1), text.at(i).text[0] == '-':
	case text.isWord(i, "password"):
		s.note(text.valueAt(i+1), sqlPassword, byPlace)
	case text.isWord(i, "secret secret_access_key session_token credentials"):
		s.note(text.valueAt(i+1), sqlPassword, byHint)
	}
}

// inInsert matches the rows after VALUES with the columns before it.
func (s *search) inInsert(text *tokenized, values int) {
	closing := values - 1
	if text.is(closing, "\n") {
		closing--
	}
	open := closing
	for open > 0 && !text.is(open, "(") && !text.isWord(open, "values") {
		open--
	}
	if !text.is(closing, ")") || !text.is(open, "(") {
		return
	}
	columns, _ := text.items(open)
	for row := values + 1; text.is(row, "("); {
		cells, end := text.items(row)
		for i, cell := range cells {
			named := i > 0 && text.at(cells[i-1]).kind == quoted && IsSecretName(text.at(cells[i-1]).text) && i < len(columns) &&
				isValueName(text.at(columns[i]).text)
			if text.at(cell).kind == quoted && (named || i < len(columns) && IsSecretName(text.at(columns[i]).text)) {
				s.note(text.valueAt(cell), sqlPassword, byHint)
			}
		}
		for row = end + 1; text.is(row, ",\n"); {
			row++
		}
	}
}

// maxListTokens bounds the search for a closing bracket.
const maxListTokens = 500

// items gives the first token of each item in the brackets that open at a token, and the token that closes them.
func (t *tokenized) items(open int) (starts []int, end int) {
	depth, fresh := 0, true
	for end = open + 1; end < min(len(t.tokens), open+maxListTokens); end++ {
		if depth == 0 && t.is(end, ")]") {
			break
		}
		if fresh && !t.is(end, "\n`") {
			starts, fresh = append(starts, end), false
		}
		switch {
		case t.is(end, "([{"):
			depth++
		case t.is(end, ")]}"):
			depth--
		case depth == 0 && t.is(end, ","):
			fresh = true
		}
	}
	return starts, end
}

// inCall takes the literal that a function is handed as a secret: the first of crypt('X', salt), the last of auth('user', 'X').
func (s *search) inCall(function string, text *tokenized, open int) {
	parts := nameParts(function[strings.LastIndexByte(function, '.')+1:])
	if len(parts) == 0 || lexicon.In("get read fetch load find list delete has describe access getpass", parts[0]) {
		return
	}
	name := strings.Join(parts, "_")
	hashes := hasPart(name, "crypt bcrypt hashpw") || hasPart(function, "bcrypt argon") ||
		text.is(open-2, "=") && IsSecretName(text.at(open-3).text) && hasPart(name, "md sha hash make digest encode encrypt")
	signsIn := hasPart(name, "auth authenticate login credential credentials")
	if !hashes && !signsIn && secrecyOf(name) < keyName {
		return
	}
	starts, _ := text.items(open)
	var literals []passage
	for _, at := range starts {
		if text.isString(at) {
			literals = append(literals, text.valueAt(at))
		}
	}
	switch {
	case len(literals) == 0:
	case hashes:
		s.note(literals[0], secretArgument, byHint)
	case len(literals) > 1 || secrecyOf(name) == passwordName:
		s.note(literals[len(literals)-1], secretArgument, byHint)
	default:
		s.note(literals[0], secretArgument, byLook)
	}
}

// inStringList reads "a", "b", "c" as a command's words, and a list of two as a name and its value. It gives the last of them.
func (s *search) inStringList(text *tokenized, first int) (last int) {
	words := []passage{text.at(first).passage}
	for last = first; text.is(last+1, ","); {
		next := last + 2
		for text.is(next, "\n[") {
			next++
		}
		if text.at(next).kind != quoted || text.is(next+1, ":") {
			break
		}
		words, last = append(words, text.at(next).passage), next
	}
	s.inArguments(words)
	if name := words[0].text; len(words) == 2 && strings.EqualFold(name, "authorization") {
		s.inAuthorization(words[1])
	} else if len(words) == 2 && IsSecretName(name) && !strings.Contains(name, " ") && len(nameParts(name)) > 1 && !IsSecretName(words[1].text) {
		s.note(words[1], namedSecret, byHint)
	}
	return last
}
