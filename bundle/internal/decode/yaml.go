package decode

import (
	"strings"

	"github.com/tidwall/gjson"
)

func (s *splitter) yaml(text span) {
	for text.text != "" {
		var d *document
		d, text = nextDocument(text)
		cut, before := s.Cut && text.text == "", len(s.Docs)
		list := d.listType()
		switch {
		case d.hasList && len(d.items) > 0 && (list.isList() || !d.named):
			s.list(d, list, cut)
		case cut, d.hasList && !d.ended && d.unsealed() && strings.HasSuffix(strings.TrimSpace(d.text), "items:"):
			s.fail(d.lastLine(), cutShort)
		case strings.TrimSpace(d.text) != "":
			s.Errors = s.add(d.span, false, s.Errors)
		}
		if s.Printed && !d.ended && len(s.Errors) == 0 && len(s.Docs) > before && !strings.HasSuffix(d.text, "\n") {
			s.Unfinished = &syntaxError{d.lastLine(), cutShort}
		}
	}
}

// unsealed finds a list that lacks its end: printers sort keys, so its kind comes after its items.
func (d *document) unsealed() bool { return d.version != "" && d.kind == "" && !d.ended }

func (s *splitter) list(d *document, list Type, cut bool) {
	items := d.items
	if cut = cut || d.unsealed(); cut && !d.ended {
		// Someone who pastes a list may leave out its last lines, and no more.
		last := items[len(items)-1].text
		if s.Cut || s.Printed || !strings.HasSuffix(last, "\n") || !strings.Contains(last, " status:\n") {
			items = items[:len(items)-1]
		}
	}
	before := s.File
	var failures []error
	for _, item := range items {
		failures = s.add(item, true, failures)
	}
	if len(failures) > 0 && !cut && strings.Contains(d.text, " &") {
		// One item may refer to an anchor in another.
		if doc, err := s.object(d.span, false); err == nil {
			s.File = before
			s.unfold(doc, false)
			return
		}
	}
	s.Errors = append(s.Errors, failures...)
	if !list.isList() {
		list.Kind = ""
	}
	s.endList(list, len(before.Docs))
	if cut {
		s.fail(d.lastLine(), cutShort)
	} else if d.junk > 0 {
		s.fail(d.junk, "is no part of the list")
	}
}

// add reads one object. Where only what follows it is broken, the object is kept beside the failure.
func (s *splitter) add(p span, item bool, failures []error) []error {
	doc, err := s.object(p, item)
	if err == nil {
		s.unfold(doc, item)
		return failures
	}
	if whole, found := beforeJunk(p); found {
		if doc, err := s.object(whole, item); err == nil && gjson.Get(doc.JSON(), "status").IsObject() {
			s.Docs = append(s.Docs, doc)
		}
	}
	return append(failures, err)
}

// beforeJunk drops the lines at the margin that follow the last indented one.
func beforeJunk(p span) (span, bool) {
	last := strings.LastIndex(p.text, "\n ")
	line, rest := cutLine(p.text[last+1:])
	return span{p.text[:last+1+len(line)], p.line}, last >= 0 && rest != ""
}

func (s *splitter) object(p span, item bool) (*Doc, error) {
	doc := &Doc{Source: p.text, Line: p.line, item: item, selected: whole, limits: s.limits}
	s.scratch = writer{json: s.scratch.json[:0], marks: s.scratch.marks[:0]}
	if doc.Identity, doc.block = readBlock(&s.scratch, p, item, outline, int(s.Limits.Depth)); doc.block {
		return doc, nil
	}
	out, err := readLibrary(p, item, whole, *s.limits, &s.expanded)
	if err != nil {
		return nil, err
	}
	doc.json, doc.marks = string(out.json), out.marks
	doc.Identity = identityOf(doc.json)
	return doc, nil
}

// unfold adds a document, or its items if it proves to be a list: one inside another,
// or in a style that could not be cut by lines.
func (s *splitter) unfold(doc *Doc, item bool) {
	list := doc.Type
	if !list.isList() || doc.Self.Name != "" {
		s.Docs = append(s.Docs, doc)
		return
	}
	items := gjson.Parse(doc.JSON())
	if !items.IsArray() {
		if !items.IsObject() {
			return
		}
		if items = items.Get("items"); !items.Exists() && (item || list.Kind == "") {
			s.Docs = append(s.Docs, doc)
			return
		}
	}
	from := len(s.Docs)
	items.ForEach(func(_, item gjson.Result) bool {
		if item.IsObject() && items.IsArray() {
			s.unfold(doc.part(item), true)
		}
		return true
	})
	s.endList(list, from)
}

// part makes a Doc of an object inside this one.
func (d *Doc) part(value gjson.Result) *Doc {
	part := &Doc{Identity: identityOf(value.Raw), Line: d.LineAt(value.Index), json: value.Raw}
	for _, m := range d.marks[firstMark(d.marks, value.Index):firstMark(d.marks, value.Index+len(value.Raw))] {
		part.marks = append(part.marks, mark{m.offset - value.Index, m.line})
	}
	return part
}
