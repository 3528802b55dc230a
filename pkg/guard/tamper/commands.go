package tamper

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/hostpath"
)

// Use says what a relaybay command does.
type Use int

// The uses of relaybay's own CLI.
const (
	// Looks changes nothing.
	Looks Use = iota
	// Directs acts on agents. The store judges it by the caller's credential.
	Directs
	// Changes alters what agents may do, or signs in.
	Changes
)

// CommandUse sorts a relaybay command by its operands. Only what is known to look or direct does.
func CommandUse(operands []string, dryRun bool) Use {
	words := append(slices.Clone(operands[:min(len(operands), 2)]), "", "")
	noun, verb := words[0], words[1]
	switch {
	case noun == "", lexicon.In("help version completion check export doctor audit check-permissions", noun):
		return Looks
	case lexicon.In("init install uninstall apply", noun) && dryRun, noun == "journal" && verb != "prune":
		return Looks
	case lexicon.In("project env policy inbox machine account group role grant service-profile steering-policy", noun):
		if verb == "" || lexicon.In("list ls show", verb) {
			return Looks
		}
	case noun == "agent" && (verb == "" || lexicon.In("list ls tree show history", verb)), noun == "access" && len(operands) <= 2:
		return Looks
	case noun == "agent" && verb != "supervise", noun == "spawn", noun == "access", noun == "set" && verb == "agent":
		return Directs
	}
	return Changes
}

// Mention says how text that cannot be followed names relaybay's files or one of its writing commands, or gives "".
func Mention(text, home string) string {
	if plain := plainPaths(text); !strings.Contains(plain, "relaybay") && !strings.Contains(text, "RELAYBAY_HOME") &&
		!strings.Contains(plain, plainPaths(home)) {
		return ""
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"'(),;[]{}$|&<>=`, r) })
	for i, word := range words {
		if isOwnPath(word, home) {
			return namesOwnFiles
		}
		if hostpath.Program(word) == "relaybay" && i+1 < len(words) && lexicon.In("apply env policy inbox unlock uninstall project ui restore reset join leave serve", words[i+1]) &&
			CommandUse(words[i+1:], false) == Changes {
			return "holds a relaybay command that changes what agents may do"
		}
	}
	return ""
}

const namesOwnFiles = "names relaybay's own policy or store, to an effect that cannot be told"

func isOwnPath(word, home string) bool {
	file, home := plainPaths(word), plainPaths(home)
	return file == home || strings.HasPrefix(file, home+"/") || strings.Contains(word, "RELAYBAY_HOME") ||
		slices.Contains(strings.Split(file, "/"), ".relaybay")
}

// plainPaths writes the paths in a text alike, be their backslashes single or escaped.
func plainPaths(text string) string {
	return hostpath.Fold(strings.ReplaceAll(strings.ReplaceAll(text, `\\`, "/"), `\`, "/"))
}

// Opens says how a program's strings name relaybay's files or its hook entry, or gives "". A string with a space is prose.
func Opens(program, home string, clients Clients) string {
	var client *Client
	for text := range strings.FieldsFuncSeq(program, func(r rune) bool { return r == '"' || r == '\'' || r == '`' }) {
		if strings.ContainsAny(text, " \n") {
			continue
		}
		if isOwnPath(text, home) {
			return namesOwnFiles
		}
		if client == nil {
			client = clients.namedIn(program, text)
		}
	}
	if client != nil && strings.Contains(strings.ToLower(program), "hooks") {
		return "would change the hooks in " + client.Title + "'s settings"
	}
	return ""
}
