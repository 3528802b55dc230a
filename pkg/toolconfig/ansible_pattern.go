package toolconfig

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// selectHosts applies a pattern as Ansible does: unions first, then &intersections and !exclusions, whatever their order.
func (v *inventory) selectHosts(pattern string) map[string]bool {
	terms := patternTerms(pattern)
	narrows := func(term string) bool { return term[0] == '&' || term[0] == '!' }
	unions := slices.DeleteFunc(slices.Clone(terms), narrows)
	if len(unions) == 0 {
		unions = []string{"all"}
	}
	selected := map[string]bool{}
	for _, term := range unions {
		maps.Copy(selected, v.matchTerm(term))
	}
	for _, term := range terms {
		if narrows(term) {
			matched := v.matchTerm(term[1:])
			maps.DeleteFunc(selected, func(host string, _ bool) bool { return matched[host] == (term[0] == '!') })
		}
	}
	return selected
}

// patternTerms splits at commas or, where there are none, at the colons outside brackets.
func patternTerms(pattern string) []string {
	separator, inBrackets := ':', false
	if strings.Contains(pattern, ",") {
		separator = ','
	}
	return strings.FieldsFunc(pattern, func(r rune) bool {
		inBrackets = r == '[' || inBrackets && r != ']'
		return !inBrackets && (r == separator || r == ' ')
	})
}

func (v *inventory) matchTerm(term string) map[string]bool {
	subscript := ""
	matches := func(name string) bool { return matchWildcards(term, name) }
	if expression, ok := strings.CutPrefix(term, "~"); ok {
		compiled, err := regexp.Compile("^(?:" + expression + ")")
		matches = func(name string) bool { return err != nil || compiled.MatchString(name) }
	} else if term, subscript, _ = strings.Cut(term, "["); term == "all" {
		term = "*"
	}
	var hosts []string
	seen := map[string]bool{}
	queue := slices.DeleteFunc(slices.Clone(v.groups), func(group string) bool { return !matches(group) })
	for i := 0; i < len(queue); i++ {
		if group := queue[i]; !seen[group] {
			seen[group] = true
			hosts, queue = append(hosts, v.members[group]...), append(queue, v.children[group]...)
		}
	}
	hosts = append(hosts, slices.DeleteFunc(slices.Clone(v.hosts), func(host string) bool { return !matches(host) })...)
	matched := map[string]bool{}
	for _, host := range subscripted(unique(hosts), strings.TrimSuffix(subscript, "]")) {
		matched[host] = true
	}
	return matched
}

// subscripted applies [i] or [i:j], where j is included. Anything else keeps every host.
func subscripted(hosts []string, subscript string) []string {
	from, to, isRange := strings.Cut(subscript, ":")
	first, err := strconv.Atoi(from)
	if err != nil {
		return hosts
	}
	if first < 0 {
		first = max(first+len(hosts), 0)
	}
	last, err := strconv.Atoi(to)
	if !isRange {
		last = first
	} else if err != nil {
		last = len(hosts)
	}
	last = min(last, len(hosts)-1)
	if first > last {
		return nil
	}
	return hosts[first : last+1]
}
