package unix

import (
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/reveal"
	"relaybay/pkg/toolconfig"
)

var jqRows = []engine.Program{
	{
		Names:    "jq yq gojq",
		Grammar:  flags.Grammar{Valued: "--indent -o --output-format"},
		Model:    jq,
		Local:    true,
		Examples: `destroy dropdb -h "$(echo '{"host": "db.prod.acme.example"}' | jq -r .host)" shop`,
	},
}

// jq follows a plain path. An edit leaves the rest of a document as it was, which is what matters
// for a coding agent's settings, unless it takes in the hooks.
func jq(c *engine.Call) {
	for _, flag := range c.Flags {
		if flag.Name == "--arg" || flag.Name == "--argjson" {
			c.Operands = c.From(2)
		}
	}
	if c.Operand(0) == "e" || c.Operand(0) == "eval" {
		c.Operands = c.From(1)
	}
	query := c.Operand(0)
	edit := func(text string) (string, bool) {
		edits := strings.Contains(strings.ReplaceAll(query, "==", ""), "=") || strings.HasPrefix(query, "del(") ||
			strings.HasPrefix(query, ". +") || strings.HasPrefix(query, ". *")
		switch {
		case engine.NamesHookSwitch(c, query):
			return bash.Hole + query, true
		case strings.Contains(query, `"`) && !edits && c.Has("-r --raw-output -j"):
			return jqString(query) + "\n", true
		case query == ".",
			edits && (!strings.Contains(query, "hooks") || strings.Contains(query, "+=") && !strings.Contains(query, "del(")):
			return withAssignment(text, query), true
		}
		value := toolconfig.ParseDocument("input.yaml", text).Get(strings.Split(strings.TrimPrefix(query, "."), ".")...).Text()
		return value + "\n", value != ""
	}
	if c.Has("-i --inplace") {
		EditInPlace(c, c.From(1), edit)
		return
	}
	Filter(c, c.From(1), edit)
	if !reveal.SelectsSecrets(query) {
		c.Out = engine.WithoutUnseenSecrets(c.Out)
	}
}

// jqString gives the string that a query ends by building, with a hole for each value in it.
func jqString(query string) string {
	query = parse.Regexp(`\\\([^)]*\)`).ReplaceAllLiteralString(query, bash.Hole)
	start := parse.Regexp(`(?:^|\|)\s*"`).FindStringIndex(query)
	if start == nil {
		return bash.Hole
	}
	terms := printedTerms(query[start[1]-1:])
	return strings.Join(printedValues(terms, func(string) string { return bash.Hole }), "\n")
}

// withAssignment follows `.key = literal`, whose type may decide whether a client takes the file. Of two members with one name the last counts.
func withAssignment(document, query string) string {
	target, value, _ := strings.Cut(query, "=")
	key, isKey := strings.CutPrefix(strings.TrimSpace(target), ".")
	members, isObject := strings.CutSuffix(strings.TrimSpace(document), "}")
	if !isKey || !isObject || strings.ContainsAny(key, `.[ "|+`) || !gjson.Valid(value) || !strings.Contains(members, ":") {
		return document
	}
	return members + `,"` + key + `":` + value + "}\n"
}
