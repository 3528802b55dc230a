package scan

import "strings"

const maxHeredocName = 64

// quoting says how a string is written.
type quoting struct {
	// closer is "" for a string that takes all the rest. A string with an opener nests, as Ruby's %q(...) does.
	opener, closer string
	// code is what starts code inside the string, if anything does.
	code         string
	raw, oneLine bool
}

// literal scans a string or regular expression, if one starts here.
func (s *scanner) literal() bool {
	switch s.rest[0] {
	case '"', '\'':
		return s.quote("")
	case '`':
		if s.language == Python {
			return false
		}
		s.take(1)
		s.runs(s.language != JavaScript, func() { s.quoted(quoting{closer: "`", code: s.codeOpener()}) })
		return true
	case '/':
		return (s.language == JavaScript || s.language == Ruby) && s.expectsValue() && s.regexp()
	case '%':
		return s.language == Ruby && s.percentLiteral()
	case '<':
		return (s.language == Ruby || s.language == PHP) && s.heredoc()
	}
	return false
}

func (s *scanner) codeOpener() string {
	return [...]string{Python: "{", JavaScript: "${", Ruby: "#{", PHP: "{$"}[s.language]
}

// runs gives a string that the language hands to a shell as the call system(string).
func (s *scanner) runs(isCommand bool, scanString func()) {
	if isCommand {
		s.emit(Name, "system")
		s.emit(Symbol, "(")
		defer s.emit(Symbol, ")")
	}
	scanString()
}

// quote scans a string in single or double quotes, which Python may give a prefix such as f or r.
func (s *scanner) quote(prefix string) bool {
	if s.rest == "" || s.rest[0] != '"' && s.rest[0] != '\'' {
		return false
	}
	q := quoting{closer: s.take(1), raw: strings.Contains(prefix, "r"), oneLine: s.language == Python || s.language == JavaScript}
	if s.language == Python && s.skip(q.closer+q.closer) {
		q.closer, q.oneLine = strings.Repeat(q.closer, 3), false
	}
	if strings.ContainsAny(prefix, "ft") || q.closer == `"` && (s.language == Ruby || s.language == PHP) {
		q.code = s.codeOpener()
	}
	s.quoted(q)
	return true
}

func (s *scanner) quoted(q quoting) {
	var text strings.Builder
	isTemplate := false
	for depth := 0; s.rest != "" && (!q.oneLine || s.rest[0] != '\n'); {
		switch {
		case q.closer != "" && depth == 0 && s.skip(q.closer):
			s.endString(text.String(), isTemplate)
			return
		case s.rest[0] == '\\':
			text.WriteString(unescape(s.take(2), q.raw))
		case q.code == "{" && (strings.HasPrefix(s.rest, "{{") || strings.HasPrefix(s.rest, "}}")):
			text.WriteString(s.take(2)[:1])
		case s.startsCode(q):
			if !isTemplate {
				s.emit(Symbol, TemplateOpen)
			}
			isTemplate = true
			s.emit(String, text.String())
			text.Reset()
			s.embedded(q)
		default:
			c := s.take(1)
			if q.opener != "" {
				depth += strings.Count(c, q.opener) - strings.Count(c, q.closer)
			}
			text.WriteString(c)
		}
	}
	s.endString(text.String(), isTemplate)
}

func (s *scanner) endString(text string, isTemplate bool) {
	s.emit(String, text)
	if isTemplate {
		s.emit(Symbol, TemplateClose)
	}
}

func (s *scanner) startsCode(q quoting) bool {
	return q.code != "" && s.nesting < maxNesting &&
		(strings.HasPrefix(s.rest, q.code) || s.language == PHP && s.rest[0] == '$' && nameLength(s.rest[1:]) > 0)
}

// embedded scans the code inside a string as + ( code ) +.
func (s *scanner) embedded(q quoting) {
	s.emit(Symbol, "+")
	s.emit(Symbol, "(")
	if s.language == PHP && s.rest[0] == '$' {
		s.name()
	} else {
		s.take(strings.Index(q.code, "{") + 1)
		s.nesting++
		s.code(true)
		s.nesting--
	}
	s.emit(Symbol, ")")
	s.emit(Symbol, "+")
}

func unescape(pair string, raw bool) string {
	if raw || len(pair) < 2 {
		return pair
	}
	if i := strings.IndexByte("nrt\n", pair[1]); i >= 0 {
		return [...]string{"\n", "\r", "\t", ""}[i]
	}
	if isNameByte(pair[1]) {
		return pair
	}
	return pair[1:]
}

// percentLiteral scans Ruby's %q(), %Q(), %(), %x(), %w[] and their kin.
func (s *scanner) percentLiteral() bool {
	n := 1 + nameLength(s.rest[1:min(len(s.rest), 3)])
	letter := s.rest[1:n]
	if n >= len(s.rest) || !strings.Contains("qQwWixr", letter) || letter == "" && !s.expectsValue() {
		return false
	}
	pair := strings.IndexByte("([{<|!/", s.rest[n])
	if pair < 0 {
		return false
	}
	q := quoting{closer: ")]}>|!/"[pair : pair+1], code: "#{"}
	if opener := s.take(n + 1)[n:]; opener != q.closer {
		q.opener = opener
	}
	if letter != "" && strings.Contains("qwWi", letter) {
		q.code = ""
	}
	s.runs(letter == "x", func() { s.quoted(q) })
	if last := len(s.tokens) - 1; letter == "w" || letter == "W" {
		words := strings.Fields(s.tokens[last].Text)
		s.tokens[last].Kind, s.tokens[last].Text = Symbol, "["
		for _, word := range words {
			s.emit(String, word)
			s.emit(Symbol, ",")
		}
		s.emit(Symbol, "]")
	}
	return true
}

// heredoc scans Ruby's <<~NAME and PHP's <<<NAME. The rest of the line is scanned after the body.
func (s *scanner) heredoc() bool {
	head, opened := strings.CutPrefix(s.rest, "<<")
	head = strings.TrimLeft(head[:min(len(head), maxHeredocName)], "<~-")
	unquoted := strings.TrimLeft(head, `'"`)
	name := unquoted[:nameLength(unquoted)]
	if !opened || name == "" || name != strings.ToUpper(name) || name[0] <= '9' || s.nesting >= maxNesting {
		return false
	}
	q := quoting{code: s.codeOpener()}
	if head[0] == '\'' {
		q = quoting{raw: true}
	}
	s.take(strings.Index(s.rest, name) + len(name) + len(head) - len(unquoted))
	var body string
	if s.afterHeredoc != nil {
		body = *s.afterHeredoc
	} else {
		body = s.rest[lineLength(s.rest):]
	}
	end, after := 0, ""
	for line := range strings.Lines(body) {
		if tail, ok := strings.CutPrefix(strings.TrimLeft(line, " \t"), name); ok && nameLength(tail) == 0 {
			after = body[end+len(line)-len(tail):]
			break
		}
		end += len(line)
	}
	restOfLine := s.rest
	s.rest, s.afterHeredoc = body[:end], nil
	s.nesting++
	s.quoted(q)
	s.nesting--
	s.rest, s.afterHeredoc = restOfLine, &after
	return true
}
