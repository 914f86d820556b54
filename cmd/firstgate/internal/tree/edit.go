package tree

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/firstgate/firstgate/bundle"
)

// selector names objects, as Kind[.group]/[namespace/]name[@place].
type selector struct {
	identity
	// place is a part of the path of the object's file.
	place   string
	named   func(string) bool
	several bool
}

var selectorForm = regexp.MustCompile(`^([A-Z]\w*)(?:\.([^/]+))?/(?:([^/@]+)/)?([^/@]+)(?:@(.+))?$`)

func parseSelector(text string) (selector, bool) {
	part := selectorForm.FindStringSubmatch(text)
	if part == nil {
		return selector{}, false
	}
	return selector{
		identity: identity{kind: part[1], group: part[2], namespace: part[3], name: part[4]},
		place:    part[5], named: glob(part[4], ""), several: strings.Contains(part[4], "*"),
	}, true
}

func (s selector) selects(id identity) bool {
	return id.kind == s.kind && s.named(id.name) && (s.group == "" || s.group == id.group) && (s.namespace == "" || s.namespace == id.namespace)
}

// find lists the files that hold the selected objects. Without a pattern those must be copies of one object.
func (t Tree) find(s selector) (files []string, err error) {
	var first identity
	for _, file := range t.Paths() {
		if !strings.Contains(file, s.place) || !slices.ContainsFunc(t[file].objects(), s.selects) {
			continue
		}
		files = append(files, file)
		for _, id := range t[file].objects() {
			if !s.selects(id) {
				continue
			}
			if first = cmp.Or(first, id); id != first && !s.several {
				return nil, fmt.Errorf("it names several objects, in %s: add a namespace, a group or @FOLDER", strings.Join(files, " and "))
			}
		}
	}
	return files, nil
}

// change edits the selected objects, and returns how many files held one.
func (t Tree) change(s selector, edit func(entry) error) (int, error) {
	files, err := t.find(s)
	for _, file := range files {
		err = errors.Join(err, t.rewrite(file, func(d *document) (err error) {
			for _, e := range d.entries() {
				if s.selects(e.identity) {
					err = errors.Join(err, edit(e))
				}
			}
			return err
		}))
	}
	return len(files), err
}

// rewrite edits one file, which need not exist. A file that is left with no document goes.
func (t Tree) rewrite(file string, edit func(*document) error) error {
	d, err := parse(cmp.Or(t[file], &File{}).Text)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	if err := edit(d); err != nil {
		return err
	}
	text, err := d.text()
	if t.Put(file, text); text == "" {
		delete(t, file)
	}
	return err
}

// Remove takes out the files that Match lists, or else the objects that the name selects.
func (t Tree) Remove(name string) (err error) {
	files := t.Match(name)
	for _, file := range files {
		delete(t, file)
	}
	found := len(files)
	if s, ok := parseSelector(name); ok && found == 0 {
		found, err = t.change(s, func(e entry) error {
			e.parent.Content = slices.DeleteFunc(e.parent.Content, func(node *yaml.Node) bool { return node == e.node })
			return nil
		})
	}
	if found == 0 && err == nil {
		return errors.New("there is no such file, folder or object")
	}
	return err
}

// Patch merges a patch into the objects that the name selects. Where there is none, a patch with apiVersion and kind adds one.
func (t Tree) Patch(name string, patch *yaml.Node) error {
	s, ok := parseSelector(name)
	if !ok || patch.Kind != yaml.MappingNode {
		return errors.New("a patch is a map, under Kind/name or Kind/namespace/name")
	}
	found, err := t.change(s, func(e entry) error {
		merged, err := merge(e.node, patch)
		if err == nil {
			*e.node = *merged
		}
		return err
	})
	switch {
	case found > 0 || err != nil:
		return err
	case s.several || text(patch, "apiVersion") == "" || text(patch, "kind") == "":
		return errors.New("there is no such object; a patch that has apiVersion and kind adds it")
	}
	object, err := merge(nil, patch)
	if err != nil {
		return err
	}
	return t.add(s, object)
}

func (t Tree) add(s selector, object *yaml.Node) error {
	metadata := cmp.Or(Get(object, "metadata"), &yaml.Node{Kind: yaml.MappingNode})
	Set(object, "metadata", metadata)
	Set(metadata, "name", Scalar(s.name))
	if s.namespace = cmp.Or(s.namespace, text(metadata, "namespace")); s.namespace != "" {
		Set(metadata, "namespace", Scalar(s.namespace))
	}
	s.group = groupOf(text(object, "apiVersion"))
	return t.rewrite(t.home(s), func(d *document) error {
		parent := d.top
		if len(parent.Content) == 1 {
			if items := Get(parent.Content[0], "items"); items != nil && items.Kind == yaml.SequenceNode {
				parent, items.Style = items, 0
			}
		}
		parent.Content = append(parent.Content, object)
		return nil
	})
}

var collectorFolder = regexp.MustCompile(`^(.*/)?(namespaces|cluster-scoped-resources)/`)

// home picks the file for a new object, where `oc adm inspect` would put it.
func (t Tree) home(s selector) string {
	if ext := path.Ext(s.place); ext == ".yaml" || ext == ".json" {
		return s.place
	}
	files := slices.DeleteFunc(t.Paths(), func(file string) bool { return !strings.Contains(file, s.place) })
	var roots []string
	for _, file := range files {
		if root := collectorFolder.FindStringSubmatch(file); root != nil {
			roots = append(roots, root[1])
		}
	}
	if len(files) == 0 && s.place != "" {
		roots = []string{strings.TrimSuffix(s.place, "/") + "/"}
	}
	if len(roots) == 0 {
		return "added.yaml"
	}
	// The shortest root is the management cluster's: a guest lies in a folder of it.
	root := slices.MinFunc(roots, func(a, b string) int { return len(a) - len(b) })
	folder := root + "cluster-scoped-resources"
	if s.namespace != "" {
		folder = root + "namespaces/" + s.namespace
	}
	plural, _, _ := strings.Cut(bundle.Kind{Name: s.kind}.Resource(), ".")
	folder = path.Join(folder, cmp.Or(s.group, "core"), plural)
	if t[folder+".yaml"] != nil {
		return folder + ".yaml"
	}
	return folder + "/" + s.name + ".yaml"
}
