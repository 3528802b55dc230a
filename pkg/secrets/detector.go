package secrets

import (
	"regexp"
	"strings"
	"sync/atomic"
)

// evidence says how much a find proves by itself, and so whether it is masked and whether it is refused.
type evidence int

const (
	// byShape: nothing but a secret has this form.
	byShape evidence = iota
	// byPlace: a secret goes here, so whatever is not a reference is one.
	byPlace
	// byHint: a secret may go here, but so may a name or a word. It is masked, and refused if it looks made up.
	byHint
	// byLook: mostly names and ids go here. Only what looks like a password or a key counts.
	byLook
	// byGuess: enough to mask, which costs little, and never enough to refuse.
	byGuess
)

// detector finds one kind of secret. Owners switch it off by its id.
type detector struct {
	id, finds string
	// The rest is set for a detector that is a regular expression. The first group that matches is the secret.
	// It is compiled only for text that holds one of keywords and one of with. Both are lists parted by "|".
	// Keywords with a capital are matched as written, the others in any letter case.
	keywords, with string
	pattern        string
	evidence       evidence
	compiled       atomic.Pointer[regexp.Regexp]
}

// The detectors that go by where a value stands, or by how it looks.
var (
	urlPassword        = &detector{id: "url-password", finds: "a password in a URL"}
	urlToken           = &detector{id: "url-token", finds: "a token in place of a URL's user"}
	dsnPassword        = &detector{id: "dsn-password", finds: "`user:X@host`, and Oracle's `user/X@host`"}
	signedURL          = &detector{id: "signed-url", finds: "a signature or key in a query string"}
	authorization      = &detector{id: "authorization", finds: "an Authorization header"}
	bearer             = &detector{id: "bearer", finds: "a bearer token"}
	cookie             = &detector{id: "cookie", finds: "a Cookie header"}
	passwordAssignment = &detector{id: "password-assignment", finds: "`password=X` and its kin"}
	passwordField      = &detector{id: "password-field", finds: "a quoted password in JSON, YAML or code"}
	namedSecret        = &detector{id: "named-secret", finds: "a value given to a name with a part such as token, secret or api_key"}
	passwordFlag       = &detector{id: "password-flag", finds: "`--password X`, `--token X` and their kin"}
	mysqlPassword      = &detector{id: "mysql-password", finds: "`mysql -pX`"}
	loginPassword      = &detector{id: "login-password", finds: "a short flag or operand in which a known program takes a secret"}
	redisPassword      = &detector{id: "redis-password", finds: "`redis-cli -a X`, `AUTH X` and `requirepass X`"}
	basicAuth          = &detector{id: "basic-auth", finds: "`curl -u user:X`"}
	secretLiteral      = &detector{id: "secret-literal", finds: "a value handed to a secret store, or written in a Kubernetes Secret"}
	secretInput        = &detector{id: "secret-input", finds: "what is piped to a program that reads a secret"}
	secretArgument     = &detector{id: "secret-argument", finds: "`set_password('X')`, `auth=('user', 'X')` and their kin"}
	sqlPassword        = &detector{id: "sql-password", finds: "`PASSWORD 'X'`, `IDENTIFIED BY 'X'` and a secret column's value"}
	randomLiteral      = &detector{id: "random", finds: "a literal that looks random and is no known id, hash or registered name"}
	passwordLike       = &detector{id: "password-like", finds: "a word that looks like a password (masked, never refused)"}
)

func builtIn() []*detector {
	return append(patterns[:len(patterns):len(patterns)],
		urlPassword, urlToken, dsnPassword, signedURL, authorization, bearer, cookie, passwordAssignment, passwordField,
		namedSecret, passwordFlag, mysqlPassword, loginPassword, redisPassword, basicAuth, secretLiteral, secretInput,
		secretArgument, sqlPassword, randomLiteral, passwordLike)
}

func (d *detector) mayMatch(text, lower string) bool {
	return holdsAny(text, lower, d.keywords) && holdsAny(text, lower, d.with)
}

func holdsAny(text, lower, keywords string) bool {
	for keyword := range strings.SplitSeq(keywords, "|") {
		within := lower
		if keyword != "" && isUpper(keyword[0]) {
			within = text
		}
		if strings.Contains(within, keyword) {
			return true
		}
	}
	return false
}

func (d *detector) regexp() *regexp.Regexp {
	if d.compiled.Load() == nil {
		d.compiled.Store(regexp.MustCompile(d.pattern))
	}
	return d.compiled.Load()
}

// matchPatterns runs the regular expressions, built in and the owner's.
func (s *search) matchPatterns(p passage) {
	lower := strings.ToLower(p.text)
	for _, detectors := range [][]*detector{patterns, s.added} {
		for _, d := range detectors {
			if !d.mayMatch(p.text, lower) {
				continue
			}
			for _, match := range d.regexp().FindAllStringSubmatchIndex(p.text, -1) {
				s.note(p.slice(secretSpan(match)), d, d.evidence)
			}
		}
	}
}

// secretSpan gives the first group that took part in a match, or else the whole match.
func secretSpan(match []int) (start, end int) {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return match[i], match[i+1]
		}
	}
	return match[0], match[1]
}
