package secrets

import (
	"strings"
	"unicode"

	"relaybay/pkg/guard/lexicon"
)

// isReference reports whether value stands for a secret without being one: $VAR, ${VAR}, $(command), <name>, {{ name }}.
func isReference(value string) bool {
	value = strings.Trim(value, `\"'`)
	if strings.Trim(value, "*.…•$") == "" || strings.Trim(strings.ReplaceAll(value, Masked, ""), `"' `) == "" {
		return true
	}
	if name, ok := strings.CutPrefix(value, "${"); ok {
		_, fallback, _ := strings.Cut(name, ":-")
		return fallback == "" || fallback[0] == '$' || fallback[0] == '}'
	}
	if name, ok := strings.CutPrefix(value, "$"); ok {
		return hasAnyPrefix(name, "(|env:") || isVariableName(name) || isVariableName(strings.ToUpper(name)) && !hasDigit(name)
	}
	if value[0] == '<' && (strings.HasSuffix(value, ">") || !hasDigit(value)) || value[0] == '%' && strings.HasSuffix(value, "%") {
		return true
	}
	return value == "%s" || hasAnyPrefix(value, "{{|`|os.environ|os.getenv|process.env.|ENV[|env(")
}

// variableIn gives the variable that a value such as $PW or ${PW} consists of, or "".
func variableIn(value string) string {
	name, isVariable := strings.CutPrefix(value, "$")
	if name = strings.Trim(name, "{}"); isVariable && isVariableName(strings.ToUpper(name)) {
		return name
	}
	return ""
}

func isPath(value string) bool {
	return hasAnyPrefix(value, "~/|./|../|/Users/|/home/|/etc/|/run/|/var/|/tmp/|/dev/|/opt/|/srv/|/root/") && !strings.Contains(value, " ")
}

// isLocation reports whether value says where a secret is kept: a path or a vault's address.
func isLocation(value string) bool {
	return isPath(value) || strings.Contains(value, "/") && value == strings.ToLower(value) ||
		hasAnyPrefix(value, "op://|vault:|env:|file:|arn:|ssm:|ref+|https://|http://|secret/|kv/|projects/")
}

// isKeyword reports whether value means that there is no secret, or that it comes from elsewhere.
func isKeyword(value string) bool {
	return len(value) <= len("undefined") && lexicon.In("true false null nil none undefined - @- ?", strings.ToLower(value))
}

func isPlaceholder(value string) bool {
	lower := strings.ToLower(strings.Trim(value, "[]{}.,;"))
	return lexicon.In("password pass passwd pwd secret token key redacted masked hidden placeholder yes no required optional todo", lower) ||
		strings.Trim(lower, "x") == "" || hasAnyPrefix(lower, "your-|your_")
}

// isProse reports whether value is a word that commonly follows "password is" or "token:" in a sentence.
func isProse(value string) bool {
	value = strings.TrimRight(value, ".,;:!?)")
	first, _, _ := strings.Cut(value, "-")
	return isTerm(first) && (first == value || isHyphenatedWord(value)) || lexicon.In(`a an the in on at not no never kept held set see ask from under only stored saved managed rotated required needed
		shared expired missing wrong invalid available read use used sent for to with is and or`, strings.ToLower(value))
}

// looksMadeUp tells a password or key from a word, a number, a name such as shop-db-2 and a term such as base64-encoded.
func looksMadeUp(value string) bool {
	value = strings.TrimRight(value, ".,;:)")
	if len(value) < 6 || strings.Contains(value, " ") || !strings.ContainsFunc(value, unicode.IsLetter) {
		return false
	}
	if strings.ContainsAny(strings.TrimSuffix(value, "!"), "!#$%^&*+") {
		return true
	}
	numbered := false
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("-_./:@", r) }) {
		if isTerm(part) {
			continue
		}
		if len(part) >= 5 && hasDigit(part) && strings.ContainsFunc(part, unicode.IsLetter) || len(part) >= 20 {
			return true
		}
		numbered = numbered || hasDigit(part)
	}
	return numbered && value != strings.ToLower(value) && value != strings.ToUpper(value) && !isHyphenatedWord(value)
}

// isHyphenatedWord reports whether value ends like SHA-256-hashed and 32-byte.
func isHyphenatedWord(value string) bool {
	last := value[strings.LastIndexByte(value, '-')+1:]
	return last != value && !hasDigit(last) && (strings.HasSuffix(last, "ed") || units.Has(last))
}

// LooksLikePassword is stricter than looksMadeUp, for a word that nothing but its look speaks against.
func LooksLikePassword(word string) bool {
	if len(word) < 8 || len(word) > 128 || strings.ContainsAny(word, " \t\n/\\{}()[]<>=:,;|") || strings.ContainsAny(word[:1], "-$%+@.") ||
		strings.Contains(strings.TrimRight(word, "."), ".") || isHex(strings.ReplaceAll(word, "-", "")) || isKnownID(word) {
		return false
	}
	if strings.ContainsAny(word, "-_") && word == strings.ToLower(word) { // web-7d9f8b6c5d-x2x4z
		return false
	}
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '-' || r == '_' }) {
		if len(part) >= 6 && hasDigit(part) && strings.ContainsFunc(part, unicode.IsLetter) && !isTerm(part) && !isStamped(part) &&
			(countDigits(part) >= 2 || len(nameParts(part)) <= 2) {
			return true
		}
	}
	return false
}

// meetsPasswordRules reports whether a word has the mix that sign-up forms ask for, which names seldom have.
func meetsPasswordRules(word string) bool {
	return word != strings.ToLower(word) && word != strings.ToUpper(word) && !strings.ContainsAny(word, "-_") &&
		(countDigits(word) >= 2 || strings.ContainsAny(word, "!#$%^&*@")) && LooksLikePassword(word)
}

const (
	// numberedTerms are followed by a number in the names of encodings, ciphers, protocols and products.
	numberedTerms lexicon.Set = `base sha md aes rsa rs hs es ps ed ecdsa secp prime curve chacha poly blake crc utf latin iso oauth argon pbkdf
		x http tls tlsv ssl ipv pkcs hmac ec s k route auth python php ruby node java jdk openjdk psycopg sqlite postgres postgresql mysql
		redis ubuntu debian alpine windows win arm amd aarch int uint float log boto urllib apache neo web rfc cp i l v`
	units lexicon.Set = "bit bits byte bytes char chars character characters digit digits h hours d days m min minutes s ms k kb mb gb fa password"
)

// isTerm reports whether a word with digits is a technical term, such as base64, sha256sum, argon2id or 256bit.
func isTerm(word string) bool {
	word = strings.ToLower(word)
	number := strings.IndexAny(word, digits)
	if number < 0 {
		return false
	}
	tail := strings.TrimLeft(word[number:], digits)
	if number == 0 {
		return units.Has(tail)
	}
	return numberedTerms.Has(word[:number]) && len(word)-number-len(tail) <= 5 &&
		(tail == "" || lexicon.In("sum url id d b s j n r1 k1 v1 mb4 gcm cbc encode decode", tail))
}

// isStamped reports whether a word holds a date or a long serial number, as the names of backups and migrations do.
func isStamped(word string) bool {
	for number := range strings.FieldsFuncSeq(word, func(r rune) bool { return !unicode.IsDigit(r) }) {
		if len(number) >= 8 && strings.HasPrefix(number, "20") {
			return true
		}
	}
	return false
}

const digits = "0123456789"

func hasDigit(text string) bool { return strings.ContainsAny(text, digits) }

func countDigits(text string) (count int) {
	for i := range len(text) {
		if isDigit(text[i]) {
			count++
		}
	}
	return count
}

func isNumber(text string) bool { return text != "" && countDigits(text) == len(text) }

func isHex(text string) bool { return text != "" && strings.Trim(text, digits+"abcdefABCDEF") == "" }

func isVariableName(name string) bool {
	return name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"+digits) == ""
}

func hasAnyPrefix(text, prefixes string) bool {
	for prefix := range strings.SplitSeq(prefixes, "|") {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
