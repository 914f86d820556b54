package tree

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Get returns the value under a key of a map, or nil.
func Get(node *yaml.Node, key string) *yaml.Node {
	if at := position(node, key); at >= 0 {
		return node.Content[at+1]
	}
	return nil
}

// Set replaces or adds the value under a key of a map. A nil value deletes the key.
func Set(node *yaml.Node, key string, value *yaml.Node) {
	switch at := position(node, key); {
	case at >= 0 && value == nil:
		node.Content = slices.Delete(node.Content, at, at+2)
	case at >= 0:
		node.Content[at+1] = value
	case value != nil:
		node.Content = append(node.Content, Scalar(key), value)
	}
}

// Scalar returns a string as a node.
func Scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func position(node *yaml.Node, key string) int {
	if node != nil && node.Kind == yaml.MappingNode {
		for i := 0; i < len(node.Content); i += 2 {
			if node.Content[i].Value == key {
				return i
			}
		}
	}
	return -1
}

func text(node *yaml.Node, key string) string {
	if value := Get(node, key); value != nil {
		return value.Value
	}
	return ""
}

// Expand returns a copy with no alias, merge key or comment. The node must have been decoded once,
// which is what refuses an alias that holds itself or that grows without bound.
func Expand(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return Expand(node.Alias)
	}
	copied := &yaml.Node{Kind: node.Kind, Tag: node.Tag, Value: node.Value, Style: node.Style &^ yaml.FlowStyle, Line: node.Line}
	for _, child := range node.Content {
		copied.Content = append(copied.Content, Expand(child))
	}
	if inherited := Get(copied, "<<"); inherited != nil {
		Set(copied, "<<", nil)
		sources := inherited.Content
		if inherited.Kind == yaml.MappingNode {
			sources = []*yaml.Node{inherited}
		}
		for _, source := range sources {
			for pair := range slices.Chunk(source.Content, 2) {
				if Get(copied, pair[0].Value) == nil {
					copied.Content = append(copied.Content, pair...)
				}
			}
		}
	}
	return copied
}

// The directives that an entry of a list in a patch can carry.
const (
	deleteKey  = "$delete"
	replaceKey = "$replace"
)

// merge applies a JSON merge patch, but for lists whose entries have a type or a name, which it merges by that key.
// It changes the target, which may be nil, and leaves the patch as it was.
func merge(target, patch *yaml.Node) (*yaml.Node, error) {
	if patch.ShortTag() == "!!null" {
		return nil, nil
	}
	if target != nil && (target.Kind == yaml.AliasNode || target.Anchor != "") {
		target = Expand(target)
	}
	if patch.Kind == yaml.ScalarNode {
		return Expand(patch), nil
	}
	if target == nil || target.Kind != patch.Kind || text(patch, replaceKey) == "true" {
		target = &yaml.Node{Kind: patch.Kind}
	}
	if patch.Kind == yaml.SequenceNode {
		return mergeList(target, patch)
	}
	for pair := range slices.Chunk(patch.Content, 2) {
		if key := pair[0].Value; key != replaceKey {
			value, err := merge(Get(target, key), pair[1])
			if err != nil {
				return nil, err
			}
			Set(target, key, value)
		}
	}
	return target, nil
}

func mergeList(target, patch *yaml.Node) (*yaml.Node, error) {
	entries := patch.Content
	if len(entries) > 0 && len(entries[0].Content) == 2 && text(entries[0], replaceKey) == "true" {
		target.Content, entries = nil, entries[1:]
	}
	key := listKey(entries)
	if key == "" {
		return Expand(&yaml.Node{Kind: yaml.SequenceNode, Content: entries}), nil
	}
	had := slices.Clone(target.Content)
	for _, entry := range entries {
		var old *yaml.Node
		if at := slices.IndexFunc(had, func(old *yaml.Node) bool { return text(Expand(old), key) == text(entry, key) }); at >= 0 {
			old = had[at]
			had = slices.Delete(had, at, at+1)
		}
		at := slices.Index(target.Content, old)
		if text(entry, deleteKey) == "true" {
			if at < 0 {
				return nil, fmt.Errorf("no entry has %s %s, so it cannot be deleted", key, text(entry, key))
			}
			target.Content = slices.Delete(target.Content, at, at+1)
			continue
		}
		merged, err := merge(old, entry)
		switch {
		case err != nil:
			return nil, err
		case at < 0:
			target.Content = append(target.Content, merged)
		default:
			target.Content[at] = merged
		}
	}
	return target, nil
}

func listKey(entries []*yaml.Node) string {
	for _, key := range []string{"type", "name"} {
		if len(entries) > 0 && !slices.ContainsFunc(entries, func(entry *yaml.Node) bool { return text(entry, key) == "" }) {
			return key
		}
	}
	return ""
}
