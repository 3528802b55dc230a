package reach

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/policy"
)

// Scan finds identifiers that stand as whole tokens in text about which nothing else is known.
// A plain word such as "vault" is left out, since it counts only where a program takes its target.
func (x *Index) Scan(text string) []Name {
	var found []Name
	seen := map[string]bool{}
	look := func(token string, find func() []Name) {
		if !seen[token] {
			seen[token] = true
			found = append(found, find()...)
		}
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"'=,;()`+"`", r) }) {
		if strings.ContainsAny(word, ":/@") { // an address, or a name that is made of several tokens
			look(word, func() []Name {
				host, port := policy.SplitAddress(word)
				names := append(x.Named(word, policy.NameContext, policy.NameCloud), x.Cluster(word)...)
				if host == policy.Loopback {
					return append(names, keep(x.Host(host, port), func(n Name) bool { return n.Kind == policy.NameForward })...)
				}
				return append(names, x.AtProvider(host, word)...)
			})
		}
		if _, rest, isURL := strings.Cut(word, "://"); isURL {
			if slash := strings.LastIndexByte(rest, '/'); slash >= 0 {
				database, _, _ := strings.Cut(rest[slash+1:], "?")
				seen[database] = seen[database] || IsPlainWord(database) || strings.Contains(database, "_")
			}
			word, _, _ = strings.Cut(rest, "/") // a URL's path and query are only text
		}
		host, port := policy.SplitAddress(word)
		for token := range tokens(word) {
			if port != 0 && token == host && strings.Contains(host, ".") && len(x.Named(host, policy.NameHost)) > 1 {
				look(host+" "+strconv.Itoa(port), func() []Name { return x.Host(host, port) })
				continue
			}
			look(token, func() []Name { return x.token(token) })
		}
	}
	return narrowByMention(found, seen)
}

func (x *Index) token(token string) []Name {
	if IsPlainWord(token) && len(token) < minRandomID {
		return nil
	}
	if strings.Contains(token, ".") {
		if host, _ := policy.SplitAddress(token); host != policy.Loopback {
			return append(x.Host(host, 0), x.Named(token, policy.NameSSHAlias, policy.NameContext, policy.NameCluster, policy.NameCloud)...)
		}
	}
	names := x.Named(token, policy.NameHost, policy.NameSSHAlias, policy.NameContext, policy.NameCloud)
	if variable, everyday := x.Variable(token); !everyday {
		names = append(names, variable...)
	}
	return names
}

// narrowByMention settles a shared host or context where the text also holds a database or namespace of it.
func narrowByMention(found []Name, mentioned map[string]bool) []Name {
	return keep(found, func(n Name) bool {
		return n.Kind == policy.NameCloud || n.Part == "" || mentioned[n.Part] || !slices.ContainsFunc(found, func(other Name) bool {
			return other.Name == n.Name && other.Part != "" && mentioned[other.Part]
		})
	})
}

// minRandomID is the length from which letters alone are an id, like Supabase's, and no word.
const minRandomID = 16

// IsPlainWord reports whether text is letters alone.
func IsPlainWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' })
}

func tokens(text string) iter.Seq[string] {
	outside := func(r rune) bool {
		return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && r != '.' && r != '-' && r != '_'
	}
	return func(yield func(string) bool) {
		for token := range strings.FieldsFuncSeq(text, outside) {
			token = strings.Trim(token, ".-")
			if token != "" && !yield(token) {
				return
			}
		}
	}
}
