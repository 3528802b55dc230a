package reveal

import (
	"path"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/reach"
	"relaybay/pkg/secrets"
)

// Credential is a secret of some live environments. Text is what shows it: its value or, where that is short
// or serves elsewhere too, more of its line.
type Credential struct {
	Text string
	Of   []reach.Name
}

// Source is a file, or the variables of a process written as one.
type Source struct {
	// Name is a file's path in its project, or its last part elsewhere. Variables have none.
	Name, Text string
	// Listed holds the live environments whose map names the file.
	Listed []reach.Name
}

const (
	// MaxSourceBytes is the largest file that is searched for credentials.
	MaxSourceBytes = 256 << 10
	maxCredentials = 200
	// minDistinctBytes is the length from which a value is not expected in other text by chance.
	minDistinctBytes = 8
	// maxFlatLines is how long a file of settings can be and still be taken to speak of one environment.
	maxFlatLines = 40
)

// line is one line of settings, in whatever format.
type line struct {
	text, key, value string
	indent           int
	comment          bool
}

type document struct {
	Source
	index   *reach.Index
	scanner *secrets.Scanner
	lines   []line
	scopes  map[string]ownership
}

// ownership says which live environments something belongs to. Told is false where nothing says, and wider evidence counts.
type ownership struct {
	live []reach.Name
	told bool
	// mixed says that it also speaks of somewhere else.
	mixed bool
}

// Credentials finds the live secrets in a source. Each belongs to the environment that the nearest evidence names:
// its own line, the file's name, the settings beside it, and last the whole file.
func Credentials(source Source, index *reach.Index, scanner *secrets.Scanner) []Credential {
	d := &document{Source: source, index: index, scanner: scanner, scopes: map[string]ownership{}}
	isStructured := false
	for text := range strings.Lines(source.Text) {
		d.lines = append(d.lines, readLine(text))
		isStructured = isStructured || d.lines[len(d.lines)-1].isSetting()
	}
	var found []Credential
	var lines []*line
	others := map[string]bool{} // the secrets that are not live's
	for i := 0; i < len(d.lines) && len(found)+len(others) < maxCredentials; i++ {
		l := &d.lines[i]
		values := d.secretsIn(l)
		if len(values) == 0 && len(source.Listed) > 0 && !isStructured && l.text != "" && !strings.HasPrefix(l.text, "-----") {
			values = []string{l.text} // the file is the secret
		}
		for _, value := range values {
			if live := d.ownerOf(i); len(live) > 0 {
				found, lines = append(found, Credential{value, live}), append(lines, l)
			} else {
				others[value] = true
			}
		}
	}
	for i, l := range lines {
		for _, wider := range []string{l.value, l.text} {
			if text := found[i].Text; (len(text) < minDistinctBytes || others[text]) && strings.Contains(wider, text) {
				found[i].Text = wider
			}
		}
	}
	return found
}

func readLine(text string) line {
	l := line{text: strings.TrimSpace(text), indent: len(text) - len(strings.TrimLeft(text, " \t"))}
	l.comment = strings.HasPrefix(l.text, "#") || strings.HasPrefix(l.text, ";")
	content := strings.TrimPrefix(strings.TrimLeft(l.text, "#;- "), "export ")
	if at := strings.IndexAny(content, "=:"); at > 0 && !strings.HasPrefix(content[at:], "://") {
		if key := strings.Trim(content[:at], `"' `); !strings.ContainsAny(key, " ({[") {
			l.key, l.value = key, unquoted(strings.TrimSuffix(strings.TrimSpace(content[at+1:]), ","))
		}
	}
	return l
}

func unquoted(value string) string {
	if value != "" && (value[0] == '"' || value[0] == '\'') {
		value, _, _ = strings.Cut(value[1:], value[:1])
		return value
	}
	value, _, _ = strings.Cut(value, " #")
	return strings.TrimSpace(value)
}

// isSetting tells NAME=value from the end of some base64.
func (l *line) isSetting() bool { return l.key != "" && strings.Trim(l.value, "=") != "" }

func (d *document) secretsIn(l *line) []string {
	if name := path.Base(d.Name); (name == ".pgpass" || name == "pgpass.conf") && strings.Count(l.text, ":") >= 4 {
		return []string{strings.SplitN(l.text, ":", 5)[4]}
	}
	if l.key != "" && (isPublic(l.key) || isWithheld(l.value)) {
		return nil
	}
	if l.isSetting() && len(d.index.SecretVariable(l.key)) > 0 && !isSample(d.Name) {
		if inside := d.scanner.Find(l.value); len(inside) > 0 {
			return inside
		}
		return []string{l.value}
	}
	if !mayHoldSecret(l.text) {
		return nil
	}
	if l.isSetting() && !strings.ContainsAny(l.value, " {[(") { // in one form, whatever the file's
		return d.scanner.Find(l.key + "='" + l.value + "'")
	}
	return d.scanner.Find(l.text)
}

// isWithheld reports whether a value is encrypted, a stand-in, or a key for tests.
func isWithheld(value string) bool {
	const prefixes lexicon.Set = "ENC[ encrypted: !vault $ANSIBLE_VAULT sk_test_ rk_test_ pk_ changeme change-me change_me replace"
	return prefixes.HasPrefixOf(value) || prefixes.HasPrefixOf(strings.ToLower(value))
}

// mayHoldSecret spares most lines the scanner.
func mayHoldSecret(text string) bool {
	lower := strings.ToLower(text)
	if login, _, found := strings.Cut(text, "@"); found && strings.Count(login, ":") > strings.Count(login, "://") {
		return true
	}
	for _, sign := range [...]string{"pass", "pw", "secret", "token", "key", "auth", "salt", "pepper", "cred", "hooks."} {
		if strings.Contains(lower, sign) {
			return true
		}
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t=:.\"'", r) }) {
		if len(word) >= 20 {
			return true
		}
	}
	return false
}

func (d *document) ownerOf(i int) []reach.Name {
	l := &d.lines[i]
	if listed := d.index.SecretVariable(l.key); len(listed) > 0 {
		return listed
	}
	own := d.named(l.text)
	switch {
	case len(own.live) > 0, isSample(d.Name), own.told && !isLoopback(l.text):
		return own.live
	case strings.HasPrefix(l.value, "sk_live_"), strings.HasPrefix(l.value, "rk_live_"):
		return d.index.OwnLive()
	}
	if live, told := d.index.LiveByName(l.key); told {
		return live
	}
	// In .env.production, localhost is the live machine itself.
	if live, told := d.index.LiveByName(d.Name); told && len(d.Listed) == 0 || len(live) > 0 {
		return live
	}
	if own.told || l.comment {
		return nil
	}
	if near := d.nearby(i); near.told {
		return near.live
	}
	whole := d.namedIn(0, len(d.lines))
	switch {
	case len(d.Listed) > 0:
		return d.Listed
	case strings.Contains(d.Text, "contexts:"): // a kubeconfig, whose users stand apart from their clusters
		return whole.live
	case d.Name == "", whole.mixed, len(d.lines) > maxFlatLines && !isDotenv(path.Base(d.Name)):
		return nil
	}
	return whole.live
}

// named gives the environments at the addresses and ids in some text.
func (d *document) named(text string) ownership {
	if known, found := d.scopes[text]; found {
		return known
	}
	names := d.index.Scan(text)
	live := d.index.Live(names)
	elsewhere := len(names) > len(live) || isLoopback(text) && len(names) == 0
	d.scopes[text] = ownership{live, len(live) > 0 || elsewhere, elsewhere || isLoopback(text)}
	return d.scopes[text]
}

func isLoopback(text string) bool {
	return strings.Contains(text, "localhost") || strings.Contains(text, "127.0.0.1")
}

func (d *document) namedIn(from, to int) ownership {
	return d.namedWhere(func(i int) bool { return from <= i && i < to })
}

func (d *document) namedWhere(counts func(i int) bool) ownership {
	var text strings.Builder
	for i, l := range d.lines {
		if !l.comment && counts(i) {
			text.WriteString(l.text + "\n")
		}
	}
	return d.named(text.String())
}

// nearby asks the variables with the same prefix, as DB_HOST speaks for DB_PASSWORD, then the blocks and the section around a line.
func (d *document) nearby(at int) ownership {
	if prefix := prefixOf(d.lines[at].key); prefix != "" {
		if group := d.namedWhere(func(i int) bool { return strings.HasPrefix(d.lines[i].key, prefix) && d.lines[i].indent == 0 }); group.told {
			return group
		}
	}
	indent := d.lines[at].indent
	for start := at - 1; start >= 0; start-- {
		opening := &d.lines[start]
		if opening.comment || opening.text == "" || opening.indent >= indent && !opening.startsSection() {
			continue
		}
		end := at + 1
		for end < len(d.lines) && !d.lines[end].ends(opening) {
			end++
		}
		if live, told := d.index.LiveByName(opening.text); told {
			return ownership{live: live, told: true}
		}
		isWhole := start == 0 && end >= len(d.lines)-1 && !opening.startsSection()
		if block := d.namedIn(start, end); block.told && !isWhole || opening.startsSection() {
			block.told = true
			return block
		}
		indent = opening.indent
	}
	return ownership{}
}

// startsSection reports whether a line is an INI file's heading, or starts a machine in .netrc.
func (l *line) startsSection() bool {
	return strings.HasPrefix(l.text, "[") && strings.HasSuffix(l.text, "]") && l.indent == 0 || strings.HasPrefix(l.text, "machine ")
}

func (l *line) ends(opening *line) bool {
	if opening.startsSection() {
		return l.startsSection()
	}
	return l.text != "" && !l.comment && l.indent <= opening.indent
}

// prefixOf gives what a variable shares with the other settings of its service: DB_ of DB_PASSWORD, PG of PGPASSWORD.
func prefixOf(key string) string {
	if strings.HasPrefix(key, "PG") {
		return "PG"
	}
	if strings.HasPrefix(key, "AWS_") {
		return "AWS_"
	}
	return key[:strings.LastIndexAny(key, "_.")+1]
}
