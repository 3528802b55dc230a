package toolconfig

import (
	"cmp"
	"iter"
	"runtime"
	"strings"

	"relaybay/pkg/hostpath"
)

// Upward yields dir and each folder above it.
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		at := hostpath.Clean(dir)
		for yield(at) && hostpath.Dir(at) != at {
			at = hostpath.Dir(at)
		}
	}
}

// Absolute resolves path against dir.
func Absolute(dir, path string) string { return hostpath.Absolute(dir, path) }

// QuoteGlob gives a pattern that matches path alone.
func QuoteGlob(path string) string {
	if !strings.ContainsAny(path, "*?[") {
		return path
	}
	return strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]").Replace(path)
}

// home gives a path beneath the user's home folder.
func (getenv Getenv) home(parts ...string) string {
	return hostpath.Join(cmp.Or(getenv("HOME"), getenv("USERPROFILE")), hostpath.Join(parts...))
}

// roaming gives the folder in which programs on Windows keep what they put beneath the home folder elsewhere, or "".
func (getenv Getenv) roaming() string {
	if runtime.GOOS != "windows" {
		return ""
	}
	return getenv("APPDATA")
}

// pathOr gives the path in a variable, or else the one beneath the home folder.
func (getenv Getenv) pathOr(variable string, parts ...string) string {
	return expandHome(cmp.Or(getenv(variable), getenv.home(parts...)), getenv.home())
}

func expandHome(path, home string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return hostpath.Join(home, rest)
	}
	return path
}

// matchWildcards matches text against a pattern in which * is any text and ? any one byte.
func matchWildcards(pattern, text string) bool {
	p, t, star, resume := 0, 0, -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume = p, t
			p++
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == text[t]):
			p++
			t++
		case star >= 0:
			resume++
			p, t = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

// FindUpward gives the first of names that is a file in dir or, failing that, in the nearest folder above it.
func FindUpward(fs FS, dir string, names ...string) (path, text string, found bool) {
	for at := range Upward(dir) {
		path, text, found = FindIn(fs, at, names...)
		if found {
			return path, text, true
		}
	}
	return "", "", false
}

// FindIn gives the first of names that is a file in dir.
func FindIn(fs FS, dir string, names ...string) (path, text string, found bool) {
	if listed, isListed := fs.(Listed); isListed {
		names = listed.WithoutMissing(dir, names)
	}
	for _, name := range names {
		path = Absolute(dir, name)
		text, found = fs.ReadFile(path)
		if found {
			return path, text, true
		}
	}
	return "", "", false
}
