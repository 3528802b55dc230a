package toolconfig

import "strings"

// INI is a parsed file of [sections] and key = value lines. Keys ignore letter case, and a later value wins.
type INI struct {
	names    []string
	sections map[string]map[string]string
}

// ParseINI parses text. Keys before the first section are in the section "".
func ParseINI(text string) INI {
	ini := INI{sections: map[string]map[string]string{"": {}}}
	section := ""
	for line := range strings.Lines(text) {
		if name, ok := iniHeader(line); ok {
			section = name
			if ini.sections[name] == nil {
				ini.names, ini.sections[name] = append(ini.names, name), map[string]string{}
			}
		} else if key, value := iniPair(line); key != "" {
			ini.sections[section][key] = value
		}
	}
	return ini
}

func readINI(fs FS, path string) INI {
	text, _ := fs.ReadFile(path)
	return ParseINI(text)
}

// Get gives a value, or "".
func (i INI) Get(section, key string) string { return i.sections[section][strings.ToLower(key)] }

// Section gives the values of a section by their keys in lower case, or nil if there is no such section.
func (i INI) Section(name string) map[string]string { return i.sections[name] }

// Sections lists the sections in file order.
func (i INI) Sections() []string { return i.names }

func iniHeader(line string) (string, bool) {
	rest, opened := strings.CutPrefix(strings.TrimSpace(line), "[")
	if !opened {
		return "", false
	}
	name, _, closed := strings.Cut(rest, "]")
	return strings.Join(strings.Fields(name), " "), closed
}

// iniPair gives the key and value of a line; the key is "" for a comment or blank.
func iniPair(line string) (key, value string) {
	line = strings.TrimSpace(line)
	if line == "" || line[0] == '#' || line[0] == ';' {
		return "", ""
	}
	key = line
	if at := strings.IndexAny(line, "=:"); at >= 0 {
		key, value = line[:at], strings.TrimSpace(line[at+1:])
	}
	if unquote(value) == value {
		for _, comment := range []string{" #", "\t#", " ;"} {
			value, _, _ = strings.Cut(value, comment)
		}
	}
	return strings.ToLower(strings.TrimSpace(key)), unquote(strings.TrimSpace(value))
}
