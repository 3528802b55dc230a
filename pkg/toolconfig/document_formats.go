package toolconfig

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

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
	text = strings.ToValidUTF8(text, "\uFFFD")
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
		restoreERB(&root, tags)
		documents = append(documents, Document{}.child(root.Content[0]))
	}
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
	root := jsonNode(gjson.Parse(text))
	return Document{}.child(&root)
}

// jsonNode leaves an object or array as text in the node's value, since most of a package.json is never looked at.
func jsonNode(value gjson.Result) yaml.Node {
	switch {
	case value.IsObject():
		return yaml.Node{Kind: yaml.MappingNode, Value: value.Raw}
	case value.IsArray():
		return yaml.Node{Kind: yaml.SequenceNode, Value: value.Raw}
	case value.Type == gjson.String || value.Type == gjson.Null:
		return yaml.Node{Kind: yaml.ScalarNode, Value: value.Str}
	}
	return yaml.Node{Kind: yaml.ScalarNode, Value: strings.TrimSpace(value.Raw)}
}

// unfoldJSON gives a node of jsonNode its members.
func unfoldJSON(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode || node.Value == "" {
		return
	}
	gjson.Parse(node.Value).ForEach(func(key, value gjson.Result) bool {
		if node.Kind == yaml.MappingNode {
			node.Content = append(node.Content, new(jsonNode(key)))
		}
		node.Content = append(node.Content, new(jsonNode(value)))
		return true
	})
	node.Value = ""
}

// parseTOML does not use the library that reads relaybay's own files, which loads the time zone on every start of the hook.
func parseTOML(text string) Document {
	var table map[string]any
	if len(text) > maxTOMLSize || nestsTooDeep(text) || toml.Unmarshal([]byte(text), &table) != nil {
		return Document{}
	}
	return Document{node: tomlNode(table)}
}

func tomlNode(value any) *yaml.Node {
	node := &yaml.Node{Kind: yaml.SequenceNode}
	switch v := value.(type) {
	case map[string]any:
		node.Kind = yaml.MappingNode
		for _, key := range slices.Sorted(maps.Keys(v)) {
			node.Content = append(node.Content, tomlNode(key), tomlNode(v[key]))
		}
	case []any:
		for _, item := range v {
			node.Content = append(node.Content, tomlNode(item))
		}
	default:
		node.Kind, node.Value = yaml.ScalarNode, fmt.Sprint(v)
	}
	return node
}

// nestsTooDeep guards the JSON and TOML parsers, which recurse on brackets and dotted keys without a bound.
func nestsTooDeep(text string) bool {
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
