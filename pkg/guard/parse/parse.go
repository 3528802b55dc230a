// Package parse tells what a word of a command is, and takes it apart.
package parse

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/shlex"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/hostpath"
)

// Number gives the value of a word of digits, and 0 for any other.
func Number(text string) int {
	n := 0
	for _, digit := range []byte(text) {
		if digit < '0' || digit > '9' || n > 1<<24 {
			return 0
		}
		n = n*10 + int(digit-'0')
	}
	return n
}

// Words splits an argument string that no shell reads.
func Words(text string) []string {
	words, err := shlex.Split(text)
	if err != nil {
		return strings.Fields(text)
	}
	return words
}

var compiled sync.Map

// Regexp compiles one of relaybay's own patterns when it is first used, since a variable for it would cost every start of the hook.
func Regexp(pattern string) *regexp.Regexp {
	expr, isCompiled := compiled.Load(pattern)
	if !isCompiled {
		expr, _ = compiled.LoadOrStore(pattern, regexp.MustCompile(pattern))
	}
	return expr.(*regexp.Regexp)
}

// HoldsAny reports whether a text holds one of some words. Asked first, it spares most texts a pattern, which is a hundred times slower.
func HoldsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// FirstGroup gives what a pattern's group holds at its first match in a text, or "".
func FirstGroup(pattern, text string) string {
	if text == "" {
		return ""
	}
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// IsURL reports whether a word is a URL, or stands in for one.
func IsURL(text string) bool { return strings.Contains(text, "://") || bash.IsStandIn(text) }

// URLPath gives what follows the host of a URL, without its query.
func URLPath(url string) string {
	if _, rest, found := strings.Cut(url, "://"); found {
		url = rest
	}
	url, _, _ = strings.Cut(url, "?")
	_, path, _ := strings.Cut(url, "/")
	return strings.TrimRight(path, "/")
}

// URLQuery gives one value of a URL's query.
func URLQuery(url, key string) string {
	_, query, _ := strings.Cut(url, "?")
	for pair := range strings.SplitSeq(query, "&") {
		if value, has := strings.CutPrefix(pair, key+"="); has {
			return value
		}
	}
	return ""
}

// IsLocalPath tells a path from an address, whose first part holds a dot or a colon.
func IsLocalPath(word string) bool {
	first, _, isPath := strings.Cut(word, "/")
	return isPath && (strings.Trim(first, ".") == "" || !strings.ContainsAny(first[1:], ".:@= "))
}

// IsDotenvName reports whether a word names a file of variables.
func IsDotenvName(word string) bool {
	name := path.Base(word)
	return !strings.Contains(word, "=") && (name == ".env" || strings.HasPrefix(name, ".env.") || strings.HasSuffix(name, ".env"))
}

// RemotePath splits [user@]host:path, as scp and rsync tell it from a local file.
func RemotePath(word string) (host, file string, remote bool) {
	if _, rest, isURL := strings.Cut(word, "://"); isURL {
		host, file, _ = strings.Cut(rest, "/")
		return host, file, true
	}
	host, file, remote = strings.Cut(word, ":")
	return host, file, remote && host != "" && !strings.Contains(host, "/") && !hostpath.HasDrive(word)
}

// IsRemotePath reports whether a word names a file on another machine.
func IsRemotePath(word string) bool {
	_, _, remote := RemotePath(word)
	return remote
}
