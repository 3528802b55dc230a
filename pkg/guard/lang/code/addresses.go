package code

import (
	"cmp"
	"path"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
)

// maxAddress is the length of the longest text that is taken for an address.
const maxAddress = 2048

// note records the addresses and SQL in a value that the program keeps or hands on.
func (r *reader) note(v value) value {
	if !r.enter() {
		return v
	}
	defer r.leave()
	if v.isText {
		r.noteAddress(v.text)
		if r.spend(len(v.text)/16) && query.LooksLikeSQL(v.text) {
			r.runSQL(v.text)
		}
	}
	host := v.field("host hostname server")
	if host.isText {
		r.addAddress(serverAddress(host.text, v.field("port"), v.field("database dbname db")))
	}
	for _, one := range v.items {
		r.raiseByStage(one.key)
		if !host.isText || one.text != host.text {
			r.note(one.value)
		}
	}
	return v
}

// serverAddress joins connection options, since a port or a database can tell one environment from another on the same host.
func serverAddress(host string, port, database value) string {
	if isURL(host) || !port.isText && !database.isText {
		return host
	}
	if port.isText {
		host += ":" + port.text
	}
	return "tcp://" + host + "/" + database.text
}

func (r *reader) noteArguments(c call) {
	arguments := c.arguments
	if sqlMethods.Has(lexicon.Fold(c.callee.name())) && arguments.at(0).isText {
		// The other arguments are values for the statement's placeholders.
		return
	}
	if c.callee.family == network {
		if pair := arguments.at(0); pair.at(0).isText && pair.at(1).isText {
			r.addAddress(serverAddress(pair.at(0).text, pair.at(1), value{}))
			return
		}
	}
	r.note(arguments)
}

func (r *reader) noteAddress(text string) {
	if r.isKeeping && strings.HasPrefix(text, "http") && isURL(text) {
		if r.once("site", r.charged(text)) {
			r.Sites = append(r.Sites, text)
		}
	} else if len(text) <= maxAddress && (isURL(text) || connection.IsPairs(text) || isHost(text)) {
		r.addAddress(text)
	}
}

func (r *reader) addAddress(address string) {
	if address != hole && address != "" && r.once("address", r.charged(address)) {
		r.Addresses = append(r.Addresses, address)
	}
}

func isURL(text string) bool {
	scheme, rest, found := strings.Cut(text[:min(len(text), maxAddress)], "://")
	authority, _, _ := strings.Cut(rest, "/")
	return found && scheme != "" && !strings.ContainsAny(scheme, " \t\n\"'/={") && !strings.ContainsAny(authority, " \t\n")
}

// isHost takes a dotted name or an IP address, with a port or not, and no file name or mail address.
func isHost(text string) bool {
	const extensions lexicon.Set = `.py .js .mjs .cjs .ts .tsx .jsx .rb .php .sh .sql .json .jsonl .yaml .yml .toml .ini .cfg
		.conf .txt .csv .tsv .md .log .html .css .xml .env .lock .png .jpg .svg .pdf .zip .gz .tar .db .sqlite .sqlite3 .pem
		.key .crt .dump .bak .xlsx .parquet .go .tf`
	host, port, _ := strings.Cut(strings.ToLower(text[strings.LastIndexByte(text, '@')+1:]), ":")
	if strings.Trim(port, "0123456789") != "" || strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789.-") != "" ||
		strings.Contains(text, " ") || strings.Contains(text, "@") && port == "" {
		return false
	}
	if strings.Trim(host, "0123456789.") == "" {
		return strings.Count(host, ".") == 3
	}
	return host == "localhost" || strings.Index(host, ".") > 0 && len(path.Ext(host)) > 2 && !extensions.Has(path.Ext(host))
}

// leadsSomewhere reports whether a value is a URL, or starts with a variable that may hold one.
func leadsSomewhere(v value) bool { return isURL(v.text) || strings.HasPrefix(v.text, "${") }

// leadApart reports whether two values are the addresses of different servers.
func leadApart(a, b value) bool {
	server := func(v value) string {
		_, rest, _ := strings.Cut(v.text, "://")
		authority, _, _ := strings.Cut(cmp.Or(rest, v.text), "/")
		return authority
	}
	return leadsSomewhere(a) && leadsSomewhere(b) && server(a) != server(b)
}
