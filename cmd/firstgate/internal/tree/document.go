package tree

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// document is a file of objects, parsed so that it can be changed and written back.
type document struct {
	// top holds the file's YAML documents, as a sequence.
	top  *yaml.Node
	json bool
}

// identity tells an object from the others.
type identity struct{ group, kind, namespace, name, uid string }

// entry is an object, with the sequence that holds it.
type entry struct {
	identity
	node, parent *yaml.Node
}

func parse(text string) (*document, error) {
	start := strings.TrimSpace(text)
	d := &document{top: &yaml.Node{Kind: yaml.SequenceNode}, json: strings.HasPrefix(start, "{\"") || strings.HasPrefix(start, "{\n") || strings.HasPrefix(start, "[")}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var node yaml.Node
		switch err := decoder.Decode(&node); {
		case errors.Is(err, io.EOF):
			return d, nil
		case err != nil:
			return nil, err
		case node.Content[0].ShortTag() != "!!null":
			d.top.Content = append(d.top.Content, node.Content[0])
		}
	}
}

func identities(text string) (all []identity) {
	if !strings.Contains(text, "metadata") {
		return nil
	}
	if d, err := parse(text); err == nil { // a log, or a file that is broken on purpose, holds nothing to patch
		for _, e := range d.entries() {
			all = append(all, e.identity)
		}
	}
	return all
}

func (d *document) entries() []entry { return entriesOf(d.top, nil) }

func entriesOf(parent, list *yaml.Node) (all []entry) {
	for _, node := range parent.Content {
		metadata := Get(node, "metadata")
		switch items := Get(node, "items"); {
		case node.Kind == yaml.SequenceNode:
			all = append(all, entriesOf(node, nil)...)
		case items != nil && text(metadata, "name") == "":
			all = append(all, entriesOf(items, node)...)
		case text(metadata, "name") != "":
			all = append(all, entry{node: node, parent: parent, identity: identity{
				group:     groupOf(cmp.Or(text(node, "apiVersion"), text(list, "apiVersion"))),
				kind:      cmp.Or(text(node, "kind"), strings.TrimSuffix(text(list, "kind"), "List")),
				namespace: text(metadata, "namespace"), name: text(metadata, "name"), uid: text(metadata, "uid"),
			}})
		}
	}
	return all
}

func groupOf(apiVersion string) string {
	if group, _, found := strings.Cut(apiVersion, "/"); found {
		return group
	}
	return ""
}

func (d *document) text() (string, error) {
	var out bytes.Buffer
	if d.json {
		for _, node := range d.top.Content {
			var value any
			if err := node.Decode(&value); err != nil {
				return "", err
			}
			encoder := json.NewEncoder(&out)
			encoder.SetIndent("", "  ")
			encoder.SetEscapeHTML(false)
			if err := encoder.Encode(value); err != nil {
				return "", err
			}
		}
		return out.String(), nil
	}
	return YAML(d.top.Content...)
}

// YAML writes documents with the indentation that kubectl uses.
func YAML(documents ...*yaml.Node) (string, error) {
	if len(documents) == 0 {
		return "", nil
	}
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	for _, node := range documents {
		if err := encoder.Encode(node); err != nil {
			return "", err
		}
	}
	err := encoder.Close()
	return out.String(), err
}
