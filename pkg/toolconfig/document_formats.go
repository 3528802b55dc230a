package toolconfig

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

// maxTOMLSize is the size in bytes past which a TOML file is not parsed.
const maxTOMLSize = 1 << 20

// ReadDocument parses the file at path. A missing file gives a Document that does not exist.
func ReadDocument(fs FS, path string) Document {
	text, _ := fs.ReadFile(path)
	return ParseDocumentOnce(fs, path, text)
}

// ParseDocumentOnce is ParseDocument for a file that has been read from fs, which may have it parsed already.
func ParseDocumentOnce(fs FS, path, text string) Document {
	if cache, keeps := fs.(DocumentCache); keeps && text != "" {
		return cache.ParsedDocument(path, text)
	}
	return ParseDocument(path, text)
}

// DocumentCache is an FS that parses each text once, which pays where one task runs the next from the same package.json.
type DocumentCache interface {
	ParsedDocument(path, text string) Document
}

// ParseDocument parses TOML, JSON with or without comments, or YAML, by the extension of path.
// Text that does not parse gives a Document that does not exist. ERB tags are kept as text: see ExpandERB.
func ParseDocument(path, text string) Document {
	if text == "" {
		return Document{}
	}
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	extension := strings.ToLower(filepath.Ext(path))
	if extension == ".toml" {
		return parseTOML(text)
	}
	if strings.HasPrefix(extension, ".json") || strings.HasPrefix(strings.TrimSpace(text), "{") {
		if document := parseJSON(text); document.Exists() {
			return document
		}
	}
	if documents := ParseYAMLStream(text); len(documents) > 0 {
		return documents[0]
	}
	return Document{}
}

// ParseYAMLStream gives the documents of a YAML file, up to the first that does not parse.
func ParseYAMLStream(text string) []Document {
	text, tags := hideERB(text)
	var documents []Document
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var root yaml.Node
		if decoder.Decode(&root) != nil || len(root.Content) == 0 {
			return documents
		}
		reader := yamlReader{tags: tags, anchored: map[*yaml.Node][]node{}}
		documents = append(documents, Document{}.child(new(reader.read(root.Content[0]))))
	}
}

// yamlReader makes nodes of the library's.
type yamlReader struct {
	// tags are the ERB tags that were hidden from it.
	tags []string
	// anchored holds the members of each anchor, which its aliases share.
	anchored map[*yaml.Node][]node
}

func (r yamlReader) read(from *yaml.Node) node {
	if from.Kind == yaml.AliasNode {
		from = from.Alias
	}
	n, width := node{kind: list, text: from.Tag, members: r.anchored[from]}, 1
	switch {
	case from.Kind == yaml.MappingNode:
		n.kind, width = mapping, 2
	case from.Kind == yaml.SequenceNode:
	case from.Tag == "!!null":
		return node{}
	default:
		return node{text: restoreERB(from.Value, r.tags)}
	}
	if n.members != nil {
		return n
	}
	if n.members = make([]node, len(from.Content)/width); from.Anchor != "" {
		r.anchored[from] = n.members
	}
	for i := range n.members {
		if n.members[i] = r.read(from.Content[(i+1)*width-1]); n.kind == mapping {
			n.members[i].key = restoreERB(from.Content[2*i].Value, r.tags)
		}
	}
	return n
}

func parseJSON(text string) Document {
	if nestsTooDeep(text) {
		return Document{}
	}
	if !gjson.Valid(text) {
		plain, err := hujson.Standardize([]byte(text + "\n"))
		if err != nil {
			return Document{}
		}
		text = string(plain)
	}
	return Document{}.child(new(jsonNode(gjson.Parse(text))))
}

func jsonNode(value gjson.Result) node {
	switch {
	case value.IsObject():
		return node{kind: mapping, text: value.Raw, isFolded: true}
	case value.IsArray():
		return node{kind: list, text: value.Raw, isFolded: true}
	case value.Type == gjson.String || value.Type == gjson.Null:
		return node{text: value.Str}
	}
	return node{text: strings.TrimSpace(value.Raw)}
}

func (n *node) unfoldJSON() {
	members := make([]node, 0, 32) // on the stack, so that the heap gets only what is kept
	gjson.Parse(n.text).ForEach(func(key, value gjson.Result) bool {
		member := jsonNode(value)
		member.key = key.Str
		members = append(members, member)
		return true
	})
	n.members, n.text, n.isFolded = append([]node(nil), members...), "", false
}

// parseTOML does not use the library that reads relaybay's own files, which loads the time zone on every start of the hook.
func parseTOML(text string) Document {
	var table map[string]any
	if len(text) > maxTOMLSize || nestsTooDeep(text) || toml.Unmarshal([]byte(text), &table) != nil {
		return Document{}
	}
	return Document{node: new(tomlNode("", table))}
}

func tomlNode(key string, value any) node {
	n := node{key: key}
	switch v := value.(type) {
	case map[string]any:
		n.kind = mapping
		for _, key := range slices.Sorted(maps.Keys(v)) {
			n.members = append(n.members, tomlNode(key, v[key]))
		}
	case []any:
		n.kind = list
		for _, item := range v {
			n.members = append(n.members, tomlNode("", item))
		}
	default:
		n.text = fmt.Sprint(v)
	}
	return n
}

// nestsTooDeep guards the JSON and TOML parsers, which recurse on brackets and dotted keys without a bound.
func nestsTooDeep(text string) bool {
	if strings.Count(text, "[")+strings.Count(text, "{")+strings.Count(text, ".") <= 4*maxDocumentDepth {
		return false
	}
	depth, dots, inString := 0, 0, false
	for i := 0; i < len(text) && depth+dots <= 4*maxDocumentDepth; i++ {
		switch c := text[i]; {
		case c == '\n':
			dots, inString = 0, false
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case inString:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth = max(depth-1, 0)
		case c == '.':
			dots++
		case c == ',':
			dots = 0
		}
	}
	return depth+dots > 4*maxDocumentDepth
}
