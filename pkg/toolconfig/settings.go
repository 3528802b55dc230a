package toolconfig

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Setting is one value of an application's settings, with the file or variable that it comes from.
type Setting struct{ Value, Source string }

// Settings are an application's layers of settings merged into one, by keys in lower case with dots between their parts.
type Settings map[string]Setting

// maxSettings bounds the values that are kept, since aliases in YAML can make a small file hold any number.
const maxSettings = 10_000

// SettingKey gives one spelling for Spring's spring.datasource.jdbc-url and .NET's ConnectionStrings:Shop or ConnectionStrings__Shop.
func SettingKey(key string) string {
	key = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), ":", ".")
	return strings.ReplaceAll(strings.ReplaceAll(key, "__", "."), "-", "")
}

// Merge lays a document over the settings.
func (s Settings) Merge(source string, document Document) {
	visits := 0
	var visit func(key string, node Document)
	visit = func(key string, node Document) {
		if visits++; visits > maxSettings {
			return
		}
		if node.Text() != "" {
			s[SettingKey(strings.TrimPrefix(key, "."))] = Setting{node.Text(), source}
		}
		for name, child := range node.Entries() {
			visit(key+"."+name, child)
		}
		for i, child := range node.Items() {
			visit(key+"."+strconv.Itoa(i), child)
		}
	}
	visit("", document)
}

// springDocuments gives the parts of a .properties or YAML file, each of which may hold for some profiles only.
func springDocuments(fs FS, path string) []Settings {
	text, _ := fs.ReadFile(path)
	var documents []Settings
	if !strings.HasSuffix(path, ".properties") {
		for _, document := range ParseYAMLStream(text) {
			documents = append(documents, Settings{})
			documents[len(documents)-1].Merge(path, document)
		}
		return documents
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(text, "\\\n", ""), "\n#---") {
		document := Settings{}
		for line := range strings.Lines(part) {
			line = strings.TrimSpace(line)
			if at := strings.IndexAny(line, "=:"); at > 0 && line[0] != '#' && line[0] != '!' {
				document[SettingKey(line[:at])] = Setting{strings.ReplaceAll(strings.TrimSpace(line[at+1:]), `\`, ""), path}
			}
		}
		documents = append(documents, document)
	}
	return documents
}

// SpringSettings merges the application.properties and application.yml of some folders, of which a later one wins, with the files
// of the active profiles over them. With no profiles given, the files themselves say which are active. Quarkus shares the format.
func SpringSettings(fs FS, folders, profiles []string) Settings {
	settings := Settings{}
	merge := func(name string) {
		for _, folder := range folders {
			for _, extension := range [...]string{".yaml", ".yml", ".properties"} {
				for _, document := range springDocuments(fs, folder+"/"+name+extension) {
					if only := document["spring.config.activate.onprofile"].Value + document["spring.profiles"].Value; isActive(only, profiles) {
						maps.Copy(settings, document)
					}
				}
			}
		}
	}
	merge("application")
	if len(profiles) == 0 {
		active := cmp.Or(settings["spring.profiles.active"].Value, settings["spring.profiles.default"].Value, "default")
		profiles = strings.Split(strings.ReplaceAll(Settings{}.Expand(active, func(string) string { return "" }), " ", ""), ",")
		merge("application")
	}
	for _, profile := range profiles {
		merge("application-" + profile)
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if profile, rest, _ := strings.Cut(key, "."); strings.HasPrefix(key, "%") {
			if slices.Contains(profiles, profile[1:]) {
				settings[rest] = settings[key]
			}
			delete(settings, key)
		}
	}
	return settings
}

// isActive reports whether a condition such as "prod | eu" or "!test" may hold. An empty one does.
func isActive(condition string, profiles []string) bool {
	terms := strings.FieldsFunc(condition, func(r rune) bool { return strings.ContainsRune(" ,|&()", r) })
	return len(terms) == 0 || slices.ContainsFunc(terms, func(term string) bool {
		name, negated := strings.CutPrefix(term, "!")
		return slices.Contains(profiles, name) != negated
	})
}

// Expand fills in Spring's ${NAME} and ${NAME:default}, from the variables or else from other settings.
func (s Settings) Expand(text string, getenv Getenv) string {
	for range maxFallbackDepth {
		before, rest, found := strings.Cut(text, "${")
		if !found || len(text) > maxSettings {
			break
		}
		end := closingBrace("{"+rest) - 1
		name, fallback, _ := strings.Cut(rest[:end], ":")
		variable := strings.ToUpper(strings.NewReplacer(".", "_", "-", "_").Replace(name))
		text = before + cmp.Or(getenv(name), getenv(variable), s[SettingKey(name)].Value, fallback) + rest[min(end+1, len(rest)):]
	}
	return text
}
