package secrets

import (
	"strings"

	"relaybay/pkg/guard/lexicon"
)

// recordReach is how many tokens may stand between {"name": "API_TOKEN"} and its "value".
const recordReach = 12

// inFields finds the values that a name marks: NAME=X, name: X, "name": "X", user[name]=X and <name>X</name>.
func (s *search) inFields(text *tokenized) {
	lastSecretName, listEnd := -recordReach-1, 0
	for i, name := range text.tokens {
		if name.kind == punctuation || strings.ContainsAny(name.text, " \n") {
			continue
		}
		secrecy := secrecyOf(name.text)
		if secrecy >= keyName {
			lastSecretName = i
		}
		if strings.EqualFold(name.text, "bearer") && !text.joined(i+1) {
			s.note(text.valueAt(i+1), bearer, byHint)
		}
		at, separator := text.valueOf(i)
		switch {
		case separator == "":
		case text.is(at, "[{") && !strings.HasPrefix(text.text[text.at(at).start:], Masked):
			if i >= listEnd && (secrecy >= keyName || name.text == "stringData" || name.text == "data" && isSecretManifest(text.text)) {
				listEnd = s.inSecretList(text, at)
			}
		case i-lastSecretName <= recordReach && secrecy < keyName && isValueName(name.text):
			s.note(text.valueAt(at), namedSecret, byHint)
		case secrecy > ordinary || separator == "=" && isVariableName(name.text):
			s.inField(text, i, at, separator)
		}
		if separator == "=" && name.kind == identifier && text.joined(at) && !text.joined(i) {
			s.assign(name.text, text.valueAt(at))
		}
	}
}

func isValueName(name string) bool {
	parts := nameParts(name)
	return len(parts) > 0 && lexicon.In("value values val plaintext default", parts[len(parts)-1])
}

// valueOf gives the token at which the value of the name at i starts, and what parts the two: "=", ":" or ">". Without a value that is "".
func (t *tokenized) valueOf(i int) (at int, separator string) {
	at = i + 1
	if t.is(at, "]") {
		at++
	}
	mark := at
	switch {
	case t.is(at, ">") && t.is(i-1, "<") && t.joined(i) && t.joined(at+1) && t.closesElement(at+1):
		return at + 1, ">"
	case t.is(at, "="), t.is(at, ":") && t.is(at+1, "="):
		for at++; t.is(at, "=>") && t.joined(at); {
			at++
		}
		if t.joined(mark) && !t.joined(at) && t.at(at).kind != quoted { // NAME= is empty, and a command follows
			return 0, ""
		}
		return at, "="
	case t.is(at, ":") && !t.is(at+1, ":"):
		return at + 1, ":"
	}
	return 0, ""
}

func (t *tokenized) closesElement(value int) bool {
	return strings.HasPrefix(t.text[t.at(value).start+len(t.valueAt(value).text):], "</")
}

func (s *search) inField(text *tokenized, i, at int, separator string) {
	name, isQuoted := text.at(i).text, text.isString(at)
	lower := strings.ToLower(name)
	if text.is(at+1, "(") && text.joined(at+1) && text.at(at).kind == identifier { // code that gives the value
		return
	}
	switch value := text.valueAt(at); {
	case strings.HasSuffix(lower, "authorization"):
		s.inAuthorization(text.restOfValue(at))
	case strings.HasSuffix(lower, "cookie"):
		s.inCookies(text.restOfValue(at))
	case text.is(i-1, "?&") && text.joined(i) && secrecyOf(name) == maybeSecret:
		s.note(value, signedURL, byLook)
	case separator == ":" && isQuoted && secrecyOf(name) == passwordName:
		s.note(value, passwordField, byPlace)
	case separator == ":" && text.joined(at) && !isQuoted && !strings.ContainsAny(name, "-_"):
		// As likely a task such as password:reset, or a part of an ARN.
		if !text.is(i-1, ":/") {
			s.note(value, namedSecret, byLook)
		}
	default:
		s.noteNamed(name, value, separator != ":" && (isQuoted || text.joined(at)))
	}
}

// inAuthorization takes a header's value, whose scheme stays readable.
func (s *search) inAuthorization(value passage) {
	words := value.split(" ")
	if len(words) > 1 && !hasDigit(words[0].text) || len(words) > 1 && strings.HasPrefix(words[0].text, "AWS4") {
		words = words[1:]
	}
	if len(words) > 0 && !lexicon.In("bearer basic token", strings.ToLower(words[0].text)) {
		s.note(words[0].slice(0, bareEnd(words[0].text)), authorization, byHint)
	}
}

func (s *search) inCookies(list passage) {
	for _, pair := range list.split(";") {
		name, value, found := pair.trim(" ").cut("=")
		if !found {
			s.note(name, cookie, byLook)
		}
		if !found || strings.Contains(name.text, " ") {
			return
		}
		s.note(value.slice(0, bareEnd(value.text)), cookie, byPlace)
	}
}

// inSecretList takes the values in the brackets after a name such as "secrets", and gives the token that closes them.
func (s *search) inSecretList(text *tokenized, open int) int {
	depth := 0
	for i := open; i < len(text.tokens); i++ {
		switch {
		case text.is(i, "[{"):
			depth++
		case text.is(i, "]}"):
			if depth--; depth == 0 {
				return i
			}
		case text.at(i).kind == quoted && text.is(i-1, ":="):
			if !lexicon.In("name key type kind env file path id user username", text.at(i-2).text) && secrecyOf(text.at(i-2).text) != maybeSecret {
				s.note(text.valueAt(i), secretLiteral, byHint)
			}
		case text.at(i).kind == quoted && !text.is(i+1, ":="):
			s.note(text.at(i).passage, secretLiteral, byLook)
		}
	}
	return len(text.tokens)
}

// valueAt gives the value that starts at a token: a quoted string, or bare text.
func (t *tokenized) valueAt(i int) passage {
	if t.isString(i) && t.at(i).kind != quoted {
		i++
	}
	token := t.at(i)
	if token.kind == quoted {
		return beforeOperators(token.passage)
	}
	rest := t.after(token.start)
	if hasAnyPrefix(rest.text, `"|'`) { // never closed
		rest = rest.after(1)
	}
	return rest.slice(0, bareEnd(rest.text))
}

// restOfValue is like valueAt for a header, whose bare value runs to the end of its line.
func (t *tokenized) restOfValue(i int) passage {
	if t.isString(i) {
		return t.valueAt(i)
	}
	line := t.after(t.at(i).start)
	line, _, _ = line.slice(0, min(len(line.text), maxBareBytes)).cut("\r\n\"'")
	return line
}

// beforeOperators cuts a quoted value where it goes on like a command. Quotes in text of an unknown language
// may have been paired wrongly, and a mask must not hide what would run.
func beforeOperators(value passage) passage {
	if strings.HasPrefix(value.text, " ") {
		return passage{}
	}
	for _, operator := range []string{" && ", " || ", " | ", "; ", "$(", "`"} {
		if at := strings.Index(value.text, operator); at >= 0 {
			value = value.slice(0, at)
		}
	}
	return value
}

// maxBareBytes keeps the search linear where thousands of names each see the rest of a line as their value.
const maxBareBytes = 1024

// bareEnd gives the length of the unquoted value that text starts with. It ends at a space, an operator,
// a bracket that it did not open, or the next item of a list.
func bareEnd(text string) int {
	text = text[:min(len(text), maxBareBytes)]
	if end := strings.IndexByte(text, '>'); strings.HasPrefix(text, "<") && end > 0 { // a placeholder
		return end + 1
	}
	open := 0
	for i := range len(text) {
		switch c, rest := text[i], text[i+1:]; {
		case strings.IndexByte(" \t\r\n\";|<>`", c) >= 0, c == '$' && strings.HasPrefix(rest, "("), c == '\\' && hasAnyPrefix(rest, `n|"`):
			return i
		case c == '\'' && (rest == "" || !isAlphanumeric(rest[0])):
			return i
		case (c == ',' || c == '&') && (rest == "" || !isAlphanumeric(rest[0]) || startsItem(rest)):
			return i
		case c == '(' || c == '[' || c == '{':
			open++
		case c == ')' || c == ']' || c == '}':
			if open--; open < 0 {
				return i
			}
		}
	}
	return len(text)
}

// startsItem reports whether text starts with name= or name:.
func startsItem(text string) bool {
	end := 0
	for end < len(text) && (isNameByte(text[end]) || text[end] == '[' || text[end] == ']') {
		end++
	}
	return end > 0 && hasAnyPrefix(text[end:], "=|:")
}
