package toolconfig

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/hostpath"
)

// maxInventoryEntries bounds the hosts and groups that ranges and YAML aliases may expand to.
const maxInventoryEntries = 200_000

type inventory struct {
	hosts []string
	// addresses has an entry for every host, and the ansible_host of those that set one.
	addresses         map[string]string
	members, children map[string][]string
	groups            []string
	entries           int
	guard             includeGuard
}

// InventoryHosts gives the hosts that an Ansible pattern selects within a limit; either may be "" for all.
// Each host's ansible_host follows its name. A source is a file, a folder or a list with commas.
func InventoryHosts(fs FS, sources []string, pattern, limit string) []string {
	v := &inventory{addresses: map[string]string{}, members: map[string][]string{}, children: map[string][]string{}}
	for _, source := range sources {
		v.load(fs, source, 0)
	}
	v.groups = unique(v.groups)
	selected, allowed := v.selectHosts(pattern), v.selectHosts(limit)
	var names []string
	for _, host := range v.hosts {
		if selected[host] && allowed[host] {
			names = append(names, host, cmp.Or(v.addresses[host], host))
		}
	}
	return unique(names)
}

func (v *inventory) load(fs FS, source string, depth int) {
	isFile := false
	v.guard.visit(fs, source, func(text string) {
		isFile = true
		if file := ParseDocument(source, text); len(file.Keys()) > 0 && filepath.Ext(source) != ".ini" {
			for name, group := range file.Entries() {
				v.addYAMLGroup(name, group)
			}
		} else {
			v.addINI(text)
		}
	})
	switch {
	case isFile && depth == 0:
		v.loadHostVars(fs, hostpath.Dir(source))
	case isFile || depth >= maxIncludeDepth || v.guard.read >= maxIncludes:
	case strings.Contains(source, ","):
		for host := range strings.SplitSeq(source, ",") {
			v.addHosts("ungrouped", strings.TrimSpace(host), "")
		}
	default:
		for _, path := range fs.Glob(hostpath.Join(QuoteGlob(source), "[^.]*")) {
			if !strings.HasSuffix(path, "_vars") && !slices.Contains([]string{".md", ".txt", ".cfg", ".retry", ".bak",
				".orig"}, filepath.Ext(path)) {
				v.load(fs, path, depth+1)
			}
		}
		v.loadHostVars(fs, source)
	}
}

func (v *inventory) loadHostVars(fs FS, dir string) {
	dir = hostpath.Join(dir, "host_vars")
	for _, path := range slices.Concat(fs.Glob(hostpath.Join(QuoteGlob(dir), "*")),
		fs.Glob(hostpath.Join(QuoteGlob(dir), "*", "*"))) {
		host, _, _ := strings.Cut(path[len(dir)+1:], "/")
		host = strings.TrimSuffix(strings.TrimSuffix(host, ".yml"), ".yaml")
		if address, known := v.addresses[host]; known {
			v.addresses[host] = cmp.Or(ReadDocument(fs, path).Get("ansible_host").Text(), address)
		}
	}
}

func (v *inventory) addYAMLGroup(name string, group Document) {
	v.groups = append(v.groups, name)
	v.addHosts(name, group.Get("hosts").Text(), "")
	for host, variables := range group.Get("hosts").Entries() {
		address := cmp.Or(variables.Get("ansible_host").Text(), variables.Get("ansible_ssh_host").Text(),
			group.Get("vars", "ansible_host").Text())
		v.addHosts(name, host, address)
	}
	for child, below := range group.Get("children").Entries() {
		v.entries++
		if v.entries > maxInventoryEntries {
			return
		}
		v.children[name] = append(v.children[name], child)
		v.addYAMLGroup(child, below)
	}
}

func (v *inventory) addINI(text string) {
	group, kind := "ungrouped", ""
	v.groups = append(v.groups, group)
	for line := range strings.Lines(text) {
		words := splitWords(line)
		header, isHeader := iniHeader(line)
		switch {
		case len(words) == 0 || strings.HasPrefix(words[0], ";"):
		case isHeader && strings.HasSuffix(words[len(words)-1], "]"):
			group, kind, _ = strings.Cut(header, ":")
			v.groups = append(v.groups, group)
		case kind == "children":
			v.children[group] = append(v.children[group], words[0])
		case kind == "":
			address := ""
			for _, word := range words[1:] {
				if name, value, _ := strings.Cut(word, "="); name == "ansible_host" || name == "ansible_ssh_host" {
					address = value
				}
			}
			v.addHosts(group, words[0], address)
		}
	}
}

// addHosts adds a host, or each host of a range such as web[01:20] or db-[a:c].
func (v *inventory) addHosts(group, name, address string) {
	v.entries++
	if name == "" || len(name) > 255 || v.entries > maxInventoryEntries {
		return
	}
	before, rest, _ := strings.Cut(name, "[")
	inside, after, closed := strings.Cut(rest, "]")
	if bounds := strings.Split(inside, ":"); closed && (len(bounds) == 2 || len(bounds) == 3) {
		v.addRange(group, address, before, after, append(bounds, "1"))
		return
	}
	if strings.Count(name, ":") == 1 {
		name, _, _ = strings.Cut(name, ":")
	}
	if _, known := v.addresses[name]; !known {
		v.hosts = append(v.hosts, name)
	}
	v.addresses[name] = cmp.Or(address, v.addresses[name])
	v.members[group] = append(v.members[group], name)
}

// addRange takes the first, the last and the step in bounds.
func (v *inventory) addRange(group, address, before, after string, bounds []string) {
	first, err := strconv.Atoi(cmp.Or(bounds[0], "0"))
	last, _ := strconv.Atoi(bounds[1])
	step, _ := strconv.Atoi(bounds[2])
	format := "%s%0" + strconv.Itoa(len(bounds[0])) + "d%s"
	if err != nil && bounds[1] != "" {
		first, last, format = int(bounds[0][0]), int(bounds[1][0]), "%s%c%s"
	}
	for i := first; i <= last && v.entries <= maxInventoryEntries; i += max(step, 1) {
		v.addHosts(group, fmt.Sprintf(format, before, i, after), address)
	}
}
