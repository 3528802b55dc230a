package secrets

import (
	"iter"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
)

// inPipeline searches commands whose output flows from each to the next.
func (s *search) inPipeline(commands []command) {
	fed, hasInput := 0, false
	for i, c := range commands {
		s.inArguments(c.words)
		if s.depth == 0 && len(c.words) > 2 && prints(c.words[0].text) { // its words make one line
			s.inText(joinPassages(c.words[1:], " "))
		}
		if hasInput = hasInput || len(c.input) > 0 || len(c.words) > 0 && prints(c.words[0].text); !hasInput {
			continue
		}
		if form := secretInputOf(c); form != noSecretInput {
			for ; fed <= i; fed++ {
				s.inInput(commands[fed], form)
			}
		}
	}
	s.guessPasswords(commands)
}

// inArguments searches a command's words. A program counts wherever it stands, since sudo, ssh or docker may come before it.
func (s *search) inArguments(words []passage) {
	if len(words) > 1 {
		for program, args := range knownPrograms(words) {
			s.inProgram(program, args)
		}
	}
	storing := storesSecret(words)
	if storing >= 0 {
		s.inStoredValues(words[storing-1].text, words[storing:])
	}
	namesSecret := false
	for i, word := range words {
		var before, next passage
		if i > 0 {
			before = words[i-1]
		}
		if i+1 < len(words) && !isFlag(words[i+1].text) {
			next = words[i+1]
		}
		name, value, assigns := word.cut("=")
		switch {
		case strings.ContainsAny(name.text, " \n"):
		case namesSecret && isFlag(name.text) && isValueName(name.text):
			s.note(valueOfFlag(value, next, assigns), namedSecret, byHint)
		case assigns:
			if s.depth == 0 { // only the shell's parser knows for certain where the word ends
				s.inAssigningWord(word, before.text)
			}
		case isFlag(word.text):
			s.inFlag(word, next)
		case lexicon.In("/p /rp /pw", strings.ToLower(word.text)): // Windows
			s.note(next, passwordFlag, byLook)
		case next.text == "=" && i+2 < len(words): // PowerShell and INI
			s.noteNamed(word.text, words[i+2], false)
		case secrecyOf(word.text) >= keyName && !strings.Contains(next.text, "="):
			s.inSetting(words[:i], word.text, next)
		}
		namesSecret = namesSecret || !isFlag(word.text) && IsSecretName(word.text) || isFlag(name.text) && assigns && IsSecretName(value.text)
	}
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

func valueOfFlag(joined, next passage, assigns bool) passage {
	if assigns {
		return joined
	}
	return next
}

// inAssigningWord takes all that follows NAME= in a word, spaces and operators included, where the word is no list or script.
func (s *search) inAssigningWord(word passage, before string) {
	name, value, _ := word.cut("=")
	isScript := strings.HasSuffix(before, "c") && isFlag(before) || strings.ContainsAny(value.text, " \n") && !isFlag(name.text)
	for i := range len(value.text) {
		if strings.IndexByte(",;&", value.text[i]) >= 0 && startsItem(strings.TrimLeft(value.text[i+1:], " ")) {
			return
		}
	}
	quotedValue := hasAnyPrefix(s.source.text[word.from[len(name.text)].end:], `'|"`) // as in NAME='a b'
	if !strings.ContainsAny(name.text, "?:") && (quotedValue || !isScript) {
		s.noteNamed(name.text, value, true)
	}
}

func (s *search) inFlag(flag, next passage) {
	switch secrecy := secrecyOf(flag.text); {
	case strings.Contains(next.text, "://"): // the flag was a switch, and this is the target
	case secrecy >= keyName:
		s.note(next, passwordFlag, byHint)
	case secrecy == maybeSecret:
		s.note(next, passwordFlag, byLook)
	case strings.IndexByte(passwordLetters, flag.text[1]) < 0:
	case len(flag.text) == 2 && LooksLikePassword(next.text):
		s.note(next, passwordLike, byGuess)
	case LooksLikePassword(flag.text[2:]):
		s.note(flag.after(2), passwordLike, byGuess)
	}
}

// passwordLetters are the short flags in which programs tend to take a password or key.
const passwordLetters = "pPwWkKaAsxXtz"

// inSetting takes the word after a secret's name, as in `config set api_key X`.
func (s *search) inSetting(before []passage, name string, value passage) {
	for len(before) > 0 && isFlag(before[len(before)-1].text) {
		before = before[:len(before)-1]
	}
	verb := ""
	if len(before) > 0 {
		verb = strings.ToLower(before[len(before)-1].text)
	}
	if name == "password" && len(before) > 3 && before[len(before)-2].text == "login" { // .netrc
		verb = "set"
	}
	if lexicon.In("set setx setenv config", verb[strings.LastIndexByte(verb, ':')+1:]) && !lexicon.In("secret secrets set-credentials", name) {
		s.note(value, namedSecret, byHint)
	} else if secrecyOf(name) == passwordName && looksMadeUp(value.text) && !strings.ContainsAny(strings.TrimRight(value.text, "."), "./") {
		s.note(value.trim(".,"), namedSecret, byHint)
	}
}

// storesSecret gives where the words start that a command hands to a secret store, or -1:
// `fly secrets set`, `kubectl create secret`, `vault kv put`, `aws ssm put-parameter`.
func storesSecret(words []passage) int {
	noun, verb := false, false
	for i, word := range words {
		if lexicon.In("put-secret-value create-secret update-secret put-parameter", word.text) {
			return i + 1
		}
		for part := range strings.SplitSeq(word.text, ":") {
			noun = noun || lexicon.In("secret secrets user-secrets kv --secret", part) && words[0].text != "consul"
			verb = verb || lexicon.In("set put add create import update patch", part)
		}
		if noun && verb {
			return i + 1
		}
	}
	return -1
}

func (s *search) inStoredValues(verb string, args []passage) {
	const valueFlags = "--value --body -b --secret-string --secret-binary --string-value --data --text --plaintext --payload"
	for i, arg := range args {
		before := ""
		if i > 0 {
			before = args[i-1].text
		}
		name, value, assigns := arg.cut("=")
		if name.text == "--from-literal" {
			name, value, assigns = value.cut("=")
		}
		switch {
		case lexicon.In(valueFlags, before) && !isFlag(arg.text):
			s.note(arg, secretLiteral, byHint)
		case lexicon.In(valueFlags, name.text):
			s.note(value, secretLiteral, byHint)
		case isFlag(name.text), isFlag(before) && hasPart(before, "label labels tag tags annotation annotations file selector l"):
		case assigns && !strings.HasPrefix(value.text, "@"):
			s.note(value, secretLiteral, byHint)
		case i == 1 && !isFlag(before) && !strings.Contains(before, "=") && (verb == "set" || verb == "--secret"):
			s.note(arg, secretLiteral, byHint) // NAME VALUE
		}
	}
}

// knownPrograms gives each row of the table that fits some of the words, with the words after its verb.
func knownPrograms(words []passage) iter.Seq2[*program, []passage] {
	return func(yield func(*program, []passage) bool) {
		var seen []*program
		for i, word := range words {
			if len(word.text) < 2 || len(word.text) > 200 || isFlag(word.text) {
				continue
			}
			name := strings.TrimSuffix(path.Base(word.text), ".exe")
			if strings.Contains(name, ".") { // most hosts and files, and no program of the table
				continue
			}
			for row := range programs {
				program := &programs[row]
				if !program.names.Has(name) || slices.Contains(seen, program) {
					continue
				}
				seen = append(seen, program)
				if args, fits := program.afterVerb(words[i+1:]); fits && !yield(program, args) {
					return
				}
			}
		}
	}
}

func (p *program) afterVerb(args []passage) ([]passage, bool) {
	if p.verbs == "" {
		return args, true
	}
	at := slices.IndexFunc(args, func(arg passage) bool { return p.verbs.Has(arg.text) })
	return args[at+1:], at >= 0
}

func (s *search) inProgram(p *program, args []passage) {
	by := p.detector
	if by == nil {
		by = loginPassword
	}
	var operands []passage
	for i := 0; i < len(args) && (!p.wraps || len(operands) == 0); i++ {
		arg := args[i]
		if !isFlag(arg.text) {
			operands = append(operands, arg)
			continue
		}
		flag, value := p.flagIn(arg)
		if value.text == "" && i+1 < len(args) && (p.flags.Has(flag) || p.logins.Has(flag)) && !isFlag(args[i+1].text) {
			i++
			value = args[i]
		}
		switch {
		case p.logins.Has(flag):
			s.inLogin(value, by)
		case p.cookies.Has(arg.text) && i+1 < len(args):
			s.inCookies(args[i+1])
		case flag != "" && !isPortMapping(value.text):
			s.note(value, by, byPlace)
		}
	}
	switch {
	case p.operand == lastOperand && len(operands) > 0:
		s.note(operands[len(operands)-1], by, byHint)
	case p.operand > 0 && len(operands) >= p.operand && !startsItem(operands[p.operand-1].text):
		s.note(operands[p.operand-1], by, byHint)
	}
	for _, operand := range operands {
		if at := strings.Index(operand.text, p.mark); p.mark != "" && at >= 0 && !isPath(operand.text) && operand.text[0] != '@' {
			password, _, _ := operand.after(at + len(p.mark)).cut("@")
			s.note(password, by, byHint)
		}
	}
}

// flagIn gives the program's flag for a secret that a word spells, and the value that is joined to it: -pX, -su, --user=X.
func (p *program) flagIn(word passage) (flag string, joined passage) {
	known := func(flag string) bool { return p.flags.Has(flag) || p.joined.Has(flag) || p.logins.Has(flag) }
	if name, value, _ := word.cut("=:"); known(name.text) {
		return name.text, value
	}
	for i := 1; i < len(word.text); i++ {
		if flag = "-" + word.text[i:i+1]; known(flag) {
			return flag, word.after(i + 1)
		}
		if !strings.Contains(p.switches, word.text[i:i+1]) {
			break
		}
	}
	return "", passage{}
}

// inLogin takes user:password, whose user stays readable. A key often stands alone as the user.
func (s *search) inLogin(login passage, by *detector) {
	user, password, found := login.cut(":%,")
	if found && password.text == "" {
		s.note(user, by, byHint)
	} else {
		s.note(user, by, byLook)
	}
	s.note(password, by, byPlace)
}

func isPortMapping(value string) bool {
	return strings.Contains(value, ":") && strings.Trim(value, digits+":.") == ""
}
