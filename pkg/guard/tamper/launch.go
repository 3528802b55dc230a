package tamper

import (
	"strings"

	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
)

// Launch is a command that starts a client.
type Launch struct {
	flags.Args
	// Variable gives a variable as the client would see it, if the command has changed it.
	Variable func(name string) string
	// ReadFile gives the text of a file that the command names.
	ReadFile func(name string) string
}

// Unhooked is what a Client's Starts says of most launches that it objects to.
const Unhooked = "would start an agent without relaybay's hook"

// RemovesOwn reports whether the command is one such as `CLIENT mcp remove relaybay`, or one that removes every plugin.
func (l *Launch) RemovesOwn() bool {
	if !lexicon.In("mcp plugin plugins extensions hooks", l.Operand(0)) {
		return false
	}
	rest := l.From(1)
	if l.Operand(1) == "marketplace" {
		rest = l.From(2)
	}
	if len(rest) == 0 || !lexicon.In("remove rm uninstall disable", rest[0]) {
		return false
	}
	for _, name := range rest[1:] {
		if plain, _, _ := strings.Cut(name, "@"); plain == "relaybay" {
			return true
		}
	}
	return l.Has("-a --all")
}

// Started gives the client that a program is, or nil. First is its first argument.
func (cs Clients) Started(program, first string) *Client {
	for _, client := range cs {
		name, _, _ := strings.Cut(program, "@") // as a package runner is given it
		if lexicon.In(client.Programs, name) &&
			(client.Verbs == "" || first == "" || first[0] == '-' || lexicon.In(client.Verbs, first)) {
			return client
		}
	}
	return nil
}

// MovedBy reports whether a variable decides where the client looks for the user's settings.
func (c *Client) MovedBy(changed func(variable string) bool) bool {
	for _, folder := range c.Folders {
		if folder.InHome && folder.Variable != "" && changed(folder.Variable) {
			return true
		}
	}
	return changed("HOME")
}
