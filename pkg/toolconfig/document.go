package toolconfig

import (
	"iter"
	"slices"
)

// maxDocumentDepth bounds how deep a Document can be walked, which also ends an alias that holds itself.
const maxDocumentDepth = 64

// mergeKey brings the members of other mappings into a YAML mapping.
const mergeKey = "<<"

type nodeKind int8

const (
	scalar nodeKind = iota
	list
	mapping
)

// node is a value of any of the formats, with its key if it is a member of a mapping.
type node struct {
	key string
	// text is a scalar's value, or the YAML tag of a list or mapping.
	text    string
	members []node
	kind    nodeKind
	// isFolded says that text is JSON which has not been taken apart, since most of a package.json is never looked at.
	isFolded bool
}

// Document is a read-only node of a YAML, JSON or TOML file. The zero value is a node that does not exist.
// JSON is taken apart as it is read, so one goroutine at a time may use a Document.
type Document struct {
	node  *node
	depth int
}

func (d Document) child(n *node) Document {
	if d.depth >= maxDocumentDepth {
		return Document{}
	}
	return Document{n, d.depth + 1}
}

// members gives those of a node, if it is of a kind.
func (d Document) members(kind nodeKind) []node {
	if d.node == nil || d.node.kind != kind {
		return nil
	}
	if d.node.isFolded {
		d.node.unfoldJSON()
	}
	return d.node.members
}

// Exists reports whether the node is in the file, even as a null.
func (d Document) Exists() bool { return d.node != nil }

// Text gives a scalar as it is written, and "" for a null or any other node.
func (d Document) Text() string {
	if d.node == nil || d.node.kind != scalar {
		return ""
	}
	return d.node.text
}

// Tag gives the YAML tag of a list or mapping, such as GitLab's !reference.
func (d Document) Tag() string {
	if d.node == nil || d.node.kind == scalar || d.node.isFolded {
		return ""
	}
	return d.node.text
}

// Items gives the members of a list.
func (d Document) Items() []Document {
	members := d.members(list)
	items := slices.Grow([]Document(nil), len(members))
	for i := range members {
		items = append(items, d.child(&members[i]))
	}
	return items
}

// Texts gives the scalars of a list, or a lone scalar as a list of one.
func (d Document) Texts() []string {
	if text := d.Text(); text != "" {
		return []string{text}
	}
	var texts []string
	for _, item := range d.members(list) {
		if item.kind == scalar && item.text != "" {
			texts = append(texts, item.text)
		}
	}
	return texts
}

// Get follows keys down through mappings.
func (d Document) Get(keys ...string) Document {
	for _, key := range keys {
		own := d.members(mapping)
		found := lastWithKey(own, key)
		if found == nil && lastWithKey(own, mergeKey) != nil {
			mappings := d.appendMerged(nil)
			for i := 1; i < len(mappings) && found == nil; i++ {
				found = lastWithKey(mappings[i], key)
			}
		}
		if found == nil {
			return Document{}
		}
		d = d.child(found)
	}
	return d
}

func lastWithKey(members []node, key string) *node {
	for i := len(members) - 1; i >= 0; i-- {
		if members[i].key == key {
			return &members[i]
		}
	}
	return nil
}

// Keys gives the keys of a mapping in file order (sorted for TOML), its own before those merged in.
func (d Document) Keys() []string {
	keys := slices.Grow([]string(nil), len(d.members(mapping)))
	for key := range d.Entries() {
		keys = append(keys, key)
	}
	return keys
}

// Entries yields what Get gives for each of Keys, in one pass.
func (d Document) Entries() iter.Seq2[string, Document] {
	return func(yield func(string, Document) bool) {
		if members := d.members(mapping); hasFewPlainKeys(members) {
			for i := range members {
				if !yield(members[i].key, d.child(&members[i])) {
					return
				}
			}
			return
		}
		mappings := d.appendMerged(nil)
		winners := make(map[string]*node, len(mappings[0]))
		for _, members := range slices.Backward(mappings) {
			for i := range members {
				winners[members[i].key] = &members[i]
			}
		}
		delete(winners, mergeKey)
		for _, members := range mappings {
			for i := range members {
				if winner := winners[members[i].key]; winner != nil {
					if delete(winners, winner.key); !yield(winner.key, d.child(winner)) {
						return
					}
				}
			}
		}
	}
}

// hasFewPlainKeys tells the usual small mapping, in which no key repeats or merges others in.
func hasFewPlainKeys(members []node) bool {
	const few = 32
	for i := range min(len(members), few) {
		if members[i].key == mergeKey || lastWithKey(members[:i], members[i].key) != nil {
			return false
		}
	}
	return len(members) <= few
}

// appendMerged adds the members of the mapping and of those that it merges in, each mapping once, the winning one first.
func (d Document) appendMerged(mappings [][]node) [][]node {
	members := d.members(mapping)
	isAdded := func(other []node) bool { return &other[0] == &members[0] }
	if len(members) == 0 || len(mappings) >= maxDocumentDepth || slices.ContainsFunc(mappings, isAdded) {
		return mappings
	}
	mappings = append(mappings, members)
	for i := range members {
		if members[i].key == mergeKey {
			source := d.child(&members[i])
			for _, one := range append(source.Items(), source) {
				mappings = one.appendMerged(mappings)
			}
		}
	}
	return mappings
}
