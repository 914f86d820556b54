package decode

import "strings"

// span is a run of whole lines.
type span struct {
	text string
	line int
}

func (p span) lastLine() int { return p.line + strings.Count(strings.TrimSuffix(p.text, "\n"), "\n") }

// document is one YAML document, with the entries of its list cut out by their indentation,
// so that a fault in one stays inside it.
type document struct {
	span
	// version and kind are its lines with those keys.
	version, kind string
	items         []span
	// hasList is set by "items:" and by a bare sequence. ended is set where a key follows the items.
	hasList, bare, ended bool
	named                bool
	// junk is the first line that belongs neither to an item nor to the list, or 0.
	junk int
}

// cutter finds the end of a document, and its items.
type cutter struct {
	*document
	source                string
	offset, number        int
	started               bool
	itemIndent, itemStart int
}

// nextDocument ends a document at "---", or where a second apiVersion or kind shows that two files were joined.
func nextDocument(text span) (d *document, rest span) {
	c := cutter{document: &document{span: text}, source: text.text, number: text.line, itemIndent: -1, itemStart: -1}
	for ; c.offset < len(c.source); c.number++ {
		if c.inside() {
			rest, lines := passIndented(c.source[c.offset:], 0)
			c.offset, c.number = len(c.source)-len(rest), c.number+lines
		}
		line, after := cutLine(c.source[c.offset:])
		indent := indentOf(line)
		switch {
		case c.itemStart >= 0 && indent > c.itemIndent, indent == len(line), line[indent] == '#':
		case indent == 0 && isSeparator(line):
			return c.finish(), span{after, c.number + 1}
		case !c.take(line[indent:], indent):
			return c.finish(), span{c.source[c.offset:], c.number}
		}
		c.offset = len(c.source) - len(after)
	}
	return c.finish(), span{}
}

// inside reports whether indented lines tell nothing new: within an item at the margin, or an object that has shown its name.
func (c *cutter) inside() bool {
	return c.itemStart >= 0 && c.itemIndent == 0 || c.named && !c.hasList
}

// take reports whether the line belongs to this document.
func (c *cutter) take(content string, indent int) bool {
	first := !c.started
	c.started = true
	if isEntry(content) && (first || c.hasList) && (c.itemIndent < 0 && !c.ended || indent == c.itemIndent) {
		c.endItem()
		c.hasList, c.bare, c.ended = true, c.bare || first, false
		c.itemIndent, c.itemStart = indent, c.offset
		c.items = append(c.items, span{line: c.number})
		return true
	}
	if indent > 0 {
		c.named = c.named || c.itemStart < 0 && strings.HasPrefix(content, "name:")
		return true
	}
	key, _, isKey := strings.Cut(content, ":")
	switch {
	case key == "apiVersion" && (c.version != "" || c.bare), key == "kind" && (c.kind != "" || c.bare):
		return false
	case key == "apiVersion":
		c.version = content
	case key == "kind":
		c.kind = content
	case strings.TrimRight(content, " \t") == "items:":
		c.endItem()
		c.hasList, c.ended = true, false
		return true
	case key != "metadata" && c.itemStart >= 0:
		return true // it breaks this item alone
	case c.junk == 0 && (!isKey || !startsWithKey(content)):
		c.junk = c.number
	}
	c.endItem()
	c.ended = c.hasList
	return true
}

func (c *cutter) endItem() {
	if c.itemStart >= 0 {
		c.items[len(c.items)-1].text = c.source[c.itemStart:c.offset]
	}
	c.itemStart = -1
}

func (c *cutter) finish() *document {
	c.endItem()
	c.text = c.source[:c.offset]
	return c.document
}

func isSeparator(line string) bool {
	if !strings.HasPrefix(line, "---") && !strings.HasPrefix(line, "...") {
		return false
	}
	rest := strings.TrimLeft(line[3:], " \t")
	return rest == "" || len(rest) < len(line)-3 && rest[0] != '{' && rest[0] != '['
}

// listType reads the two lines alone, whatever is wrong with the others.
func (d *document) listType() Type {
	value := func(line string) string {
		_, text, _ := strings.Cut(line, ":")
		text, _, _ = strings.Cut(text, " #")
		return strings.Trim(text, " \t\"'")
	}
	return Type{value(d.version), value(d.kind)}
}
