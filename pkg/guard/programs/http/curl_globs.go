package http

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"relaybay/pkg/guard/parse"
)

// maxGlobbed bounds what one URL expands to. Globs are expanded from the left, so those of the host come first.
const maxGlobbed = 256

// expandURLs follows curl's own globs, {a,b}, [1-3] and [a-c], up to the query.
func expandURLs(urls []string) (expanded []string) {
	var glob *regexp.Regexp
	for _, url := range urls {
		before, _, _ := strings.Cut(url, "?")
		if !strings.ContainsAny(before, "{[") {
			expanded = append(expanded, url)
			continue
		}
		if glob == nil {
			glob = regexp.MustCompile(`\{([^{}]*)\}|\[(\d+|[a-zA-Z])-(\d+|[a-zA-Z])(?::(\d+))?\]`)
		}
		starts, done := []string{""}, 0
		for _, at := range glob.FindAllStringIndex(before, maxGlobbed) {
			if url[at[0]] == '[' && strings.Contains(strings.Replace(url[:at[0]], "://", "", 1), "/") {
				continue // a range in the path changes neither the target nor the effect
			}
			choices := globChoices(glob.FindStringSubmatch(url[at[0]:at[1]]))
			if len(choices) == 0 || len(starts)*len(choices) > maxGlobbed {
				break
			}
			var longer []string
			for _, start := range starts {
				for _, choice := range choices {
					longer = append(longer, start+url[done:at[0]]+choice)
				}
			}
			starts, done = longer, at[1]
		}
		for _, start := range starts {
			expanded = append(expanded, start+url[done:])
		}
	}
	return expanded
}

func globChoices(match []string) (choices []string) {
	set, from, to, step := match[1], match[2], match[3], min(max(parse.Number(match[4]), 1), maxGlobbed)
	if from == "" {
		return strings.Split(set, ",")
	}
	first, notNumber := strconv.Atoi(from)
	last, format := parse.Number(to), "%0"+strconv.Itoa(len(from))+"d"
	if notNumber != nil {
		first, last, format = int(from[0]), int(to[0]), "%c"
	}
	for n := first; n <= last && len(choices) < maxGlobbed; n += step {
		choices = append(choices, fmt.Sprintf(format, n))
	}
	return choices
}
