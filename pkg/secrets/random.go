package secrets

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
)

const (
	minRandomBytes = 16
	// minOddity is reached by all but about one in 30,000 random keys of 20 letters and digits,
	// and by about one in 100 names in Go's library that are long enough to be judged.
	minOddity = 8
)

// usualFollowers lists for each letter those that often follow it in English words and in names from code.
var usualFollowers = [26]string{
	"bcdgiklmnprstuvy", "aeilorsu", "acehiklorstu", "abdeilorsu", "abcdefgilmnpqrstvwxy", "aefiloruy", "aehinorsu", "aeiot",
	"abcdefglmnoprstvxz", "aeosu", "aegisu", "adeilostuy", "abeimopsuy", "acdefgiklnostuvy", "abcdfgiklmnoprstuvwy", "aehikloprstu",
	"lu", "acdefgiklmnorstuvy", "acehilmopqstuy", "acehiloprstuy", "abcdefgilmnprst", "aeio", "aeinors", "ceipt", "mnps", "eo",
}

// oddity scores the least word-like stretch of some letters and digits. Each pair that words seldom have adds to it,
// and each usual pair takes a little away.
func oddity(text string) (highest int) {
	score := 0
	for i := 1; i < len(text); i++ {
		switch a, b := text[i-1], text[i]; {
		case !isAlphanumeric(a) || !isAlphanumeric(b) || isDigit(a) && isDigit(b):
		case isDigit(a) || isDigit(b):
			score += 2
		case isLower(a) && isUpper(b) && i > 2 && isLower(text[i-2]) && !isDigit(text[i-3]): // as between two words
			score++
		case isLower(a) && isUpper(b):
			score += 2
		case strings.IndexByte(usualFollowers[a|0x20-'a'], b|0x20) < 0:
			score += 2
		case isLower(b) && isUpper(a) && i > 1 && isUpper(text[i-2]):
			score++
		case isLower(b):
			score = max(score-1, 0)
		}
		highest = max(highest, score)
	}
	return highest
}

func looksRandom(text string) bool {
	return len(text) >= minRandomBytes && !isHex(text) && !isStampedName(text) && oddity(text) >= minOddity
}

// isStampedName reports whether the only odd thing in a word is its date, as in backup20240101T120000Z.
func isStampedName(text string) bool { return isStamped(text) && countDigits(text)*2 >= len(text) }

// inLiterals judges every literal by its look alone, wherever it stands.
func (s *search) inLiterals(p passage) {
	inLiteral := func(c byte) bool { return isAlphanumeric(c) || strings.IndexByte("+/_-.", c) >= 0 }
	for start := 0; start < len(p.text); start++ {
		if !inLiteral(p.text[start]) {
			continue
		}
		start += escapeBefore(p.text, start)
		end := start
		for end < len(p.text) && inLiteral(p.text[end]) {
			end++
		}
		if literal := p.slice(start, end); s.blind || end-start >= minRandomBytes {
			s.inLiteral(literal, p.text[max(start-64, 0):start])
		}
		start = end
	}
}

// escapeBefore gives how many bytes from start on belong to an escape such as \n or %3D, and not to the literal after it.
func escapeBefore(text string, start int) int {
	switch {
	case start > 0 && text[start-1] == '\\' && strings.IndexByte("nrt", text[start]) >= 0:
		return 1
	case start > 0 && text[start-1] == '%' && start+2 <= len(text) && isHex(text[start:start+2]):
		return 2
	}
	return 0
}

func (s *search) inLiteral(literal passage, before string) {
	if s.blind && hasDigit(literal.text) && len(literal.text) >= 6 || s.blind && len(literal.text) >= minRandomBytes {
		s.note(literal, randomLiteral, byGuess)
		return
	}
	named := nameBefore(before)
	if isHex(literal.text) { // a hash, unless its length is odd or it is given to a name that does not say so
		isHashSized := slices.Contains([]int{32, 40, 56, 64, 96, 128}, len(literal.text))
		if len(literal.text) >= 32 && len(literal.text) != 40 && (named != "" || !isHashSized) && !hasPart(named, idParts) && !isNumber(literal.text) {
			s.note(literal, randomLiteral, byGuess)
		}
		return
	}
	for _, stretch := range randomStretches(literal) {
		lead := literal.text[:stretch.from[0].start-literal.from[0].start]
		label := lead[strings.LastIndexAny(lead, "/.")+1:] + stretch.text
		oneCase := stretch.text == strings.ToLower(stretch.text) || stretch.text == strings.ToUpper(stretch.text)
		switch {
		case isKnownID(label), hasAnyPrefix(literal.text, "sha256-|sha384-|sha512-"), oneCase && hasPart(named, idParts):
		case s.excused(literal.text), s.isRegistered(literal.text), s.isRegistered(label):
		case !oneCase && hasDigit(stretch.text) && len(stretch.text) >= 20 && stretch.text == strings.TrimRight(literal.text, "."):
			s.note(stretch, randomLiteral, byHint)
		default: // in a path or after a prefix it is as likely the id of a document
			s.note(stretch, randomLiteral, byGuess)
		}
	}
}

// randomStretches finds the random parts of a literal. Base64 has marks of its own, so noisy parts that stand together count as one.
func randomStretches(literal passage) (stretches []passage) {
	offset := func(part passage) int { return int(part.from[0].start - literal.from[0].start) }
	start, end := 0, 0
	flush := func() {
		if stretch := literal.slice(start, end); looksRandom(stretch.text) {
			stretches = append(stretches, stretch)
		}
		start, end = 0, 0
	}
	for _, part := range literal.split("+/_-.") {
		mixedCase := part.text != strings.ToLower(part.text) && (part.text != strings.ToUpper(part.text) || hasDigit(part.text))
		switch noisy := mixedCase && oddity(part.text)*5 >= len(part.text)*2 && !isTerm(part.text) || looksRandom(part.text); {
		case noisy && end == 0:
			start, end = offset(part), offset(part)+len(part.text)
		case noisy:
			end = offset(part) + len(part.text)
		case len(part.text) > 3:
			flush()
		}
	}
	flush()
	return stretches
}

// nameBefore gives the name that text ends by giving a value to: NAME=, "name": " or --name and a space.
func nameBefore(text string) string {
	name := strings.TrimRight(text, `=:"'\ `)
	start := len(name)
	for start > 0 && isNameByte(name[start-1]) {
		start--
	}
	if strings.ContainsAny(text[len(name):], "=:") || strings.HasPrefix(name[start:], "--") {
		return name[start:]
	}
	return ""
}

// idParts are the parts of names whose values identify or sum something.
const idParts lexicon.Set = `id ids uuid guid sha md hash digest checksum sum etag commit rev revision ref fingerprint trace zone account
	container image tag version build release name namespace ns host db database project bucket cluster app user branch`

// idPrefixes start the public ids of Stripe, Vercel, Clerk and others.
const idPrefixes lexicon.Set = `acct ch cs cus evt in pi pk pm price prod seti si sub txn dpl prj team org user ws run msg req toolu call`

// isKnownID reports whether a word is an id by its form: one of a known prefix, or a ULID.
func isKnownID(word string) bool {
	prefix, rest, prefixed := strings.Cut(word, "_")
	return prefixed && idPrefixes.Has(prefix) && !strings.Contains(rest, "secret") ||
		len(word) == 26 && strings.HasPrefix(word, "01") && word == strings.ToUpper(word)
}

// credentialParts are the words by which a command shows that it handles credentials.
const credentialParts lexicon.Set = `login logon signin auth authenticate user users username useradd adduser usermod account admin root
	key keygen keychain keyring keystore keytool encrypt decrypt crypt unlock unseal vault secure securestring credential cert pin
	passwords tokens base basic digest obscure wifi join enroll register activate license bind community`

// guessPasswords masks the words of a pipeline that look like passwords: all of them where it handles credentials,
// and otherwise those with the mix of characters that few names have.
func (s *search) guessPasswords(commands []command) {
	var candidates, others []passage
	for _, c := range commands {
		others = append(others, passage{text: c.output})
		for _, texts := range [][]passage{c.words, c.input} {
			for _, text := range texts {
				for _, word := range text.unescaped("", true).split(" \t\r\n\"'`\\=:,;&?()[]{}<>|") {
					if LooksLikePassword(word.text) || isHex(word.text) && len(word.text) == 32 {
						candidates = append(candidates, word)
					} else {
						others = append(others, word)
					}
				}
			}
		}
	}
	credentials := false
	for i := 0; i < len(others) && len(candidates) > 0 && !credentials; i++ {
		word := others[i].text
		credentials = word == "-u" || word == "-U" || secrecyOf(word) > ordinary || hasPart(word, credentialParts)
	}
	for _, word := range candidates {
		if credentials || meetsPasswordRules(word.text) {
			s.note(word, passwordLike, byGuess)
		}
	}
}
