package reveal

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
)

const (
	// payloadWords name the parts of a store's answer that are the secrets.
	payloadWords lexicon.Set = "data stringdata value values secretstring secretbinary payload variables env environment credentials"
	// metadataWords name the parts that are about them.
	metadataWords lexicon.Set = `name names key wide metadata labels type kind id uid arn versionid versionstages resourceversion creationtimestamp
		createddate createtime lastmodifieddate expiration enabled attributes status state health running image restartcount startedat
		mounts ports ipaddress networks networksettings runtime timeout memorysize handler lastmodified server current-context context`
	templateWords lexicon.Set = "range end n t jsonpath go-template go-template-file custom-columns println printf json yaml table text tsv"
)

// SelectsSecrets reports whether a query or output format, in jq, JMESPath, JSONPath or a Go template, may pick
// the secrets out of a document that has some. One that takes only names, sizes or metadata does not.
func SelectsSecrets(query string) bool {
	query = strings.TrimPrefix(query, "value(") // gcloud's format, and no field
	names := slices.DeleteFunc(strings.FieldsFunc(query, func(r rune) bool {
		return (r|0x20 < 'a' || r|0x20 > 'z') && r != '_' && r != '-'
	}), templateWords.Has)
	has := func(words lexicon.Set) bool {
		return slices.ContainsFunc(names, func(name string) bool { return words.Has(strings.ToLower(name)) })
	}
	switch {
	case len(names) == 0:
		return true
	case has("keys keys_unsorted length len has"), strings.Contains(query, "del(.data"), strings.Contains(query, "del(.items[].data"):
		return false
	case strings.Contains(query, ":=") && strings.Contains(query, ","): // {{range $name, $value := .data}}
		_, value, _ := strings.Cut(query[:strings.Index(query, ":=")], ",")
		return strings.Count(query, strings.TrimSpace(value)) > 1
	}
	last := names[len(names)-1]
	if has("value values secretstring") || slices.ContainsFunc(names, func(name string) bool { return name != "key" && IsSecretVariable(name) && name != "Secret" }) {
		return true
	}
	if has(payloadWords) { // one variable of them may be a setting, and .data | to_entries[] | .key is their names
		isHarmless := last == strings.ToUpper(last) && IsSetting(last) || last == "key" && has("to_entries") || last == "name" && !has("data")
		return !isHarmless
	}
	return !metadataWords.Has(strings.ToLower(last)) && !IsSetting(last)
}

// sampleSecret stands for a secret in the lines by which HidesValues tries a filter.
const sampleSecret = "s4mpleSecret"

// HidesValues reports whether a filter keeps the names in a listing of variables, or the host in an address, and drops the secret.
// The text itself cannot be seen, so the filter is tried on a line of each usual form.
func HidesValues(filter func(string) (string, bool)) bool {
	for _, sample := range [...]struct{ line, kept string }{
		{"SAMPLE_KEY=" + sampleSecret, "SAMPLE_KEY"},
		{"SAMPLE_KEY: " + sampleSecret, "SAMPLE_KEY"},
		{"postgres://user:" + sampleSecret + "@sample.example:5432/db", "sample.example"},
	} {
		if out, followed := filter(sample.line + "\n"); followed && strings.Contains(out, sample.kept) && !strings.Contains(out, sampleSecret) {
			return true
		}
	}
	return false
}
