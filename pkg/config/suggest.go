package config

import (
	"fmt"
	"slices"
	"strings"
)

// Suggest tells a person what to write instead of a wrong word, without repeating the word.
func Suggest[T ~string](word string, choices []T) string {
	names := names(choices)
	advice := "use " + strings.Join(names, "")
	if last := len(names) - 1; last > 0 {
		advice = "use " + strings.Join(names[:last], ", ") + " or " + names[last]
	}
	if near := Nearest(word, names); near != "" {
		return fmt.Sprintf("did you mean %q? (%s)", near, advice)
	}
	return advice
}

// Nearest gives the name that a wrong word most likely means, or "".
func Nearest(word string, names []string) string {
	word = strings.ToLower(word)
	if word == "" || len(word) > maxName {
		return ""
	}
	best, fewest := "", min(3, len(word)/2+1)
	for _, name := range names {
		if edits := distance(word, name); edits < fewest {
			best, fewest = name, edits
		}
	}
	for _, name := range names {
		related := strings.HasPrefix(word, name) || strings.HasPrefix(name, word) || strings.HasSuffix(name, word) ||
			slices.Equal(letters(word), letters(name))
		if name == usualMeaning(word) || best == "" && related && len(word) > 2 {
			best = name
		}
	}
	return best
}

func letters(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }

// usualMeaning knows the wrong words that no spelling distance would find.
func usualMeaning(word string) string {
	switch word {
	case "prod", "production":
		return "live"
	case "staging", "stage", "qa", "preview":
		return "test"
	case "dev", "development":
		return "local"
	case "write", "all", "admin":
		return "full"
	case "deny", "enforce":
		return "block"
	case "get", "view", "describe":
		return "show"
	case "delete", "remove":
		return "rm"
	case "approve":
		return "accept"
	case "db":
		return "database"
	case "kube", "k8s", "kubernetes":
		return "kubectl"
	case "password", "token", "api_key":
		return "secret"
	}
	return ""
}

// distance counts the insertions, deletions and replacements between two words.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
