package decode

import "strings"

// section is an object cut down to its metadata, its status, or one field of its spec.
type section struct {
	top, field string
	doc        *Doc
}

// For returns a form of the object that holds what a gjson path names. Rules read little of most objects,
// so where it can it leaves the rest undecoded.
func (d *Doc) For(path string) *Doc {
	top, rest := firstStep(path)
	field := ""
	if top == "spec" {
		field, _ = firstStep(rest)
	}
	if !d.block || top != "metadata" && top != "status" && field == "" {
		return d
	}
	d.dividing.Lock()
	defer d.dividing.Unlock()
	for _, s := range d.sections {
		if s.top == top && s.field == field {
			return s.doc
		}
	}
	doc := &Doc{Source: d.Source, Line: d.Line, limits: d.limits, item: d.item, block: true, selected: only(top, field)}
	d.sections = append(d.sections, section{top, field, doc})
	return doc
}

// firstStep returns nothing for a path that starts with more than a word, such as a wildcard or a query.
func firstStep(path string) (key, rest string) {
	key, rest, _ = strings.Cut(path, ".")
	if strings.ContainsFunc(key, func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' }) {
		return "", ""
	}
	return key, rest
}
