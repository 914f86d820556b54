package decode

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"
)

// span is a run of whole lines.
type span struct {
	text string
	line int
}

func (p span) lastLine() int { return p.line + strings.Count(strings.TrimSuffix(p.text, "\n"), "\n") }

// document is one YAML document, with the entries of its list cut out.
type document struct {
	span
	header  strings.Builder // the lines at the margin, which hold a list's type
	items   []span
	hasList bool
	bare    bool
}

func (s *splitter) yaml(text string) {
	cut := s.Printed && !strings.HasSuffix(text, "\n")
	for line := 1; text != ""; {
		var d *document
		d, text, line = nextDocument(text, line)
		s.document(d, cut && text == "")
	}
}

// nextDocument ends a document at "---", or where a second apiVersion shows that two files were joined.
func nextDocument(text string, line int) (d *document, rest string, next int) {
	d = &document{span: span{line: line}}
	var (
		started, sawVersion, inList bool
		itemIndent, itemStart       = -1, -1
		offset                      int
	)
	endItem := func() {
		if itemStart >= 0 {
			d.items[len(d.items)-1].text = text[itemStart:offset]
		}
		itemStart = -1
	}
	finish := func() {
		endItem()
		d.text = text[:offset]
	}
	for rest = text; rest != ""; line++ {
		offset = len(text) - len(rest)
		current, after := cutLine(rest)
		indent := indentOf(current)
		content := current[indent:]
		switch {
		case content == "" || content[0] == '#':
		case indent == 0 && isSeparator(content):
			finish()
			return d, after, line + 1
		case isEntry(content) && (!started || inList) && (itemIndent < 0 || indent == itemIndent):
			d.bare = d.bare || !started
			d.hasList, inList, started, itemIndent = true, true, true, indent
			endItem()
			itemStart = offset
			d.items = append(d.items, span{line: line})
		case indent > 0 || content == "'":
			started, inList = true, inList && itemIndent >= 0
		default:
			isVersion := strings.HasPrefix(content, "apiVersion:")
			if isVersion && (sawVersion || d.bare) {
				finish()
				return d, rest, line
			}
			endItem()
			inList = strings.TrimRight(content, " ") == "items:"
			if isVersion || strings.HasPrefix(content, "kind:") {
				d.header.WriteString(content + "\n")
			}
			d.hasList = d.hasList || inList
			started, sawVersion = true, sawVersion || isVersion
		}
		rest = after
	}
	offset = len(text)
	finish()
	return d, "", line
}

func isSeparator(line string) bool {
	return (strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...")) &&
		(len(line) == 3 || (line[3] == ' ' && !strings.ContainsAny(line, "{[")))
}

func (s *splitter) document(d *document, cut bool) {
	var list Type
	if d.hasList {
		if header, err := readLibrary(d.header.String(), d.line, false, s.Limits); err == nil {
			list = typeOf(string(header.json))
		}
	}
	switch {
	case d.hasList && list.isList() && (len(d.items) > 0 || s.Printed):
		// Printers sort keys, so a list's kind comes after its items.
		s.list(d, list, cut || (s.Printed && !d.bare && list.Kind == ""))
	case cut:
		s.fail(d.lastLine(), cutShort)
	case strings.TrimSpace(d.text) != "":
		s.single(d.span)
	}
}

func (s *splitter) list(d *document, list Type, cut bool) {
	items := d.items
	if cut && list.Kind == "" && len(items) > 0 {
		items = items[:len(items)-1]
	}
	var docs []*Doc
	var failures []error
	for _, item := range items {
		doc, err := s.object(item, true)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		doc.List = list
		docs = append(docs, doc)
	}
	if len(failures) > 0 && !cut && strings.Contains(d.text, " &") {
		// One item may refer to an anchor in another.
		if doc, err := s.object(d.span, false); err == nil {
			s.unfold(doc)
			return
		}
	}
	s.Docs, s.Errors, s.Lists = append(s.Docs, docs...), append(s.Errors, failures...), append(s.Lists, list)
	if cut {
		s.fail(d.lastLine(), cutShort)
	}
}

func (s *splitter) single(p span) {
	doc, err := s.object(p, false)
	if err == nil {
		s.unfold(doc)
		return
	}
	s.Errors = append(s.Errors, err)
	if syntax := (*syntaxError)(nil); errors.As(err, &syntax) {
		if doc, err := s.object(beforeJunk(p), false); err == nil && gjson.Get(doc.JSON(), "status").Exists() {
			s.Docs = append(s.Docs, doc)
		}
	}
}

// beforeJunk drops the lines at the margin that follow the last indented one.
func beforeJunk(p span) span {
	if last := strings.LastIndex(p.text, "\n "); last >= 0 {
		line, _ := cutLine(p.text[last+1:])
		p.text = p.text[:last+1+len(line)]
	}
	return p
}

func (s *splitter) object(p span, item bool) (*Doc, error) {
	doc, depth := &Doc{Source: p.text, Line: p.line}, int(s.Limits.Depth)
	if out, ok := readBlock(p.text, p.line, item, outline, depth); ok {
		doc.Outline = string(out.json)
		doc.decode = func() *writer {
			out, _ := readBlock(p.text, p.line, item, whole, depth) // the outline has checked every line
			return out
		}
		return doc, nil
	}
	out, err := readLibrary(p.text, p.line, item, s.Limits)
	if err != nil {
		return nil, err
	}
	doc.json, doc.marks = string(out.json), out.marks
	doc.Outline = doc.json
	return doc, nil
}

// unfold adds a document, or its items if it proves to be a list in a style that could not be cut by lines.
func (s *splitter) unfold(doc *Doc) {
	root, list := gjson.Parse(doc.Outline), typeOf(doc.Outline)
	items := root
	if !root.IsArray() {
		if items = root.Get("items"); !list.isList() || (list.Kind == "" && !items.Exists()) {
			if root.IsObject() {
				s.Docs = append(s.Docs, doc)
			}
			return
		}
		items = gjson.Get(doc.JSON(), "items")
	}
	s.Lists = append(s.Lists, list)
	items.ForEach(func(_, item gjson.Result) bool {
		if !item.IsObject() {
			return true
		}
		part := &Doc{Outline: item.Raw, List: list, Line: doc.LineAt(item.Index), json: item.Raw}
		for _, m := range doc.marks[firstMark(doc.marks, item.Index):firstMark(doc.marks, item.Index+len(item.Raw))] {
			part.marks = append(part.marks, mark{m.offset - item.Index, m.line})
		}
		s.Docs = append(s.Docs, part)
		return true
	})
}
