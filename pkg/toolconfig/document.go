package toolconfig

import (
	"iter"
	"slices"

	"go.yaml.in/yaml/v3"
)

// maxDocumentDepth bounds how deep a Document can be walked, which also ends an alias that holds itself.
const maxDocumentDepth = 64

// Document is a read-only node of a YAML, JSON or TOML file. The zero value is a node that does not exist.
// JSON is taken apart as it is read, so one goroutine at a time may use a Document.
type Document struct {
	node  *yaml.Node
	depth int
}

func (d Document) child(node *yaml.Node) Document {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if d.depth >= maxDocumentDepth {
		return Document{}
	}
	return Document{node, d.depth + 1}
}

// is reports whether the node is of a kind, and if so makes its members ready to be read.
func (d Document) is(kind yaml.Kind) bool {
	if d.node == nil || d.node.Kind != kind {
		return false
	}
	unfoldJSON(d.node)
	return true
}

// Exists reports whether the node is in the file, even as a null.
func (d Document) Exists() bool { return d.node != nil }

// Text gives a scalar as it is written, and "" for a null or any other node.
func (d Document) Text() string {
	if !d.is(yaml.ScalarNode) || d.node.Tag == "!!null" {
		return ""
	}
	return d.node.Value
}

// Tag gives the node's YAML tag, such as GitLab's !reference.
func (d Document) Tag() string {
	if d.node == nil {
		return ""
	}
	return d.node.Tag
}

// Items gives the members of a list.
func (d Document) Items() []Document {
	if !d.is(yaml.SequenceNode) {
		return nil
	}
	items := make([]Document, len(d.node.Content))
	for i, node := range d.node.Content {
		items[i] = d.child(node)
	}
	return items
}

// Texts gives the scalars of a list, or a lone scalar as a list of one.
func (d Document) Texts() []string {
	var texts []string
	for _, item := range append(d.Items(), d) {
		if text := item.Text(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Get follows keys down through mappings.
func (d Document) Get(keys ...string) Document {
	for _, key := range keys {
		var found Document
		var room [2]*yaml.Node
		for _, mapping := range d.appendMerged(room[:0]) {
			for pair := range slices.Chunk(mapping.Content, 2) {
				if pair[0].Value == key {
					found = d.child(pair[1])
				}
			}
			if found.Exists() {
				break
			}
		}
		d = found
	}
	return d
}

// Keys gives the keys of a mapping in file order (sorted for TOML), its own before those merged in.
func (d Document) Keys() []string {
	var keys []string
	for key := range d.Entries() {
		keys = append(keys, key)
	}
	return keys
}

// Entries yields what Get gives for each of Keys, in one pass.
func (d Document) Entries() iter.Seq2[string, Document] {
	return func(yield func(string, Document) bool) {
		done := map[string]bool{"<<": true}
		for _, mapping := range d.appendMerged(nil) {
			last := make(map[string]*yaml.Node, len(mapping.Content)/2)
			for pair := range slices.Chunk(mapping.Content, 2) {
				last[pair[0].Value] = pair[1]
			}
			for pair := range slices.Chunk(mapping.Content, 2) {
				if key := pair[0].Value; !done[key] {
					done[key] = true
					if !yield(key, d.child(last[key])) {
						return
					}
				}
			}
		}
	}
}

// appendMerged adds the mapping and those it merges in with "<<", each once, the winning one first.
func (d Document) appendMerged(mappings []*yaml.Node) []*yaml.Node {
	if !d.is(yaml.MappingNode) || len(mappings) >= maxDocumentDepth || slices.Contains(mappings, d.node) {
		return mappings
	}
	mappings = append(mappings, d.node)
	for pair := range slices.Chunk(d.node.Content, 2) {
		if pair[0].Value == "<<" {
			source := d.child(pair[1])
			for _, one := range append(source.Items(), source) {
				mappings = one.appendMerged(mappings)
			}
		}
	}
	return mappings
}
