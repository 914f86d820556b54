package decode

import (
	"math"
	"strings"
)

// block reads the block-style YAML that Kubernetes tools print, many times faster than the
// library. It gives up on anything else (comments, flow style, anchors, tags, tabs, errors),
// and the library then decides.
type block struct {
	out      *writer
	id       Identity
	selected selection
	maxDepth int
	// suspect is set where some line has a tab or what may be a comment, so that each must be checked.
	suspect bool
	// checked is set where the syntax is known to be good.
	checked bool

	from   string // the current line and those after it
	rest   string // the lines after the current one
	line   int
	raw    string // the current line
	indent int    // where text starts; -1 at the end
	text   string
}

// readBlock converts one object, which with item set is the single entry of a sequence. Of its identity it returns what is selected.
func readBlock(out *writer, p span, item bool, selected selection, maxDepth int) (id Identity, ok bool) {
	if hasUnicodeBreak(p.text) {
		return id, false
	}
	b := block{out: out, selected: selected, maxDepth: maxDepth, suspect: hasCommentOrTab(p.text), rest: p.text, line: p.line - 1}
	ok = b.object(item)
	return b.id, ok
}

// rereadBlock converts what readBlock has accepted, and passes over the fields that are not selected.
func rereadBlock(out *writer, p span, item bool, selected selection) {
	b := block{out: out, selected: selected, maxDepth: math.MaxInt, checked: true, rest: p.text, line: p.line - 1}
	b.object(item)
}

func (b *block) object(item bool) bool {
	b.advance()
	b.skipBlank()
	if item {
		if !isEntry(b.text) {
			return false
		}
		b.enter()
	}
	return b.indent >= 0 && b.mapping(0, "") && b.indent < 0
}

// hasUnicodeBreak finds what YAML 1.1 takes for the end of a line, beyond "\n".
func hasUnicodeBreak(s string) bool {
	return strings.IndexByte(s, '\r') >= 0 ||
		(strings.IndexByte(s, 0xc2) >= 0 && strings.Contains(s, "\u0085")) ||
		(strings.IndexByte(s, 0xe2) >= 0 && (strings.Contains(s, "\u2028") || strings.Contains(s, "\u2029"))) ||
		(strings.IndexByte(s, 0xef) >= 0 && strings.Contains(s, "\ufeff"))
}

func (b *block) advance() {
	b.line++
	if b.from = b.rest; b.rest == "" {
		b.raw, b.text, b.indent = "", "", -1
		return
	}
	b.raw, b.rest = cutLine(b.rest)
	b.indent = indentOf(b.raw)
	b.text = b.raw[b.indent:]
}

// resume makes the first line of a text the current one.
func (b *block) resume(text string, line int) {
	b.rest, b.line = text, line-1
	b.advance()
}

func cutLine(s string) (line, rest string) {
	if i := strings.IndexByte(s, '\n'); i >= 0 {
		return s[:i], s[i+1:]
	}
	return s, ""
}

// passIndented drops the whole lines at the start of a text that are indented by more than a given number.
func passIndented(text string, indent int) (rest string, lines int) {
	for ; len(text) > indent && indentOf(text[:indent+1]) > indent; lines++ {
		end := strings.IndexByte(text, '\n')
		if end < 0 {
			break
		}
		text = text[end+1:]
	}
	return text, lines
}

// indentOf counts by fours first, since a third of printed YAML is indentation.
func indentOf(line string) int {
	n := 0
	for n+4 <= len(line) && line[n:n+4] == "    " {
		n += 4
	}
	for n < len(line) && line[n] == ' ' {
		n++
	}
	return n
}

// skipBlank moves to the next line with text, and counts the lines that it passed.
func (b *block) skipBlank() (skipped int) {
	for ; b.indent >= 0 && b.text == ""; skipped++ {
		b.advance()
	}
	return skipped
}

func isEntry(text string) bool { return text == "-" || strings.HasPrefix(text, "- ") }

// enter steps over the dash of a sequence entry.
func (b *block) enter() {
	n := 1 + indentOf(b.text[1:])
	b.indent += n
	b.text = b.text[n:]
}

func (b *block) mapping(depth int, parent string) bool {
	if depth >= b.maxDepth {
		return false
	}
	indent := b.indent
	b.out.open('{', b.line)
	for b.indent == indent {
		key, value, ok := splitKey(b.text)
		if !ok || b.oddKey(value) {
			return false
		}
		muted := b.out.muted
		if depth < 2 && !muted {
			b.out.muted = !b.selected(parent, key)
		}
		b.out.key(key)
		switch {
		case b.out.muted && b.checked:
			b.pass(indent)
		case b.out.muted && value == "":
			ok = b.skim(indent, depth)
		default:
			ok = b.value(value, indent, depth, key)
		}
		if !ok {
			return false
		}
		if depth < 2 && !b.out.muted {
			if field := b.id.field(parent, key); field != nil {
				*field = b.out.last
			}
		}
		b.out.muted = muted
		b.skipBlank()
	}
	b.out.close('}')
	return b.indent < indent
}

// oddKey reports whether the current line has a tab or a comment before its value.
func (b *block) oddKey(value string) bool {
	return b.suspect && hasCommentOrTab(b.text[:len(b.text)-len(value)])
}

// pass steps over a value by its indentation alone.
func (b *block) pass(indent int) {
	for {
		b.passDeeper(indent)
		b.advance()
		if b.indent < 0 || b.indent <= indent && b.text != "" && b.text != "'" && (b.indent < indent || !isEntry(b.text)) {
			return
		}
	}
}

func (b *block) passDeeper(indent int) {
	rest, lines := passIndented(b.rest, indent)
	b.rest, b.line = rest, b.line+lines
}

// value reads what follows "key:", on that line or below it.
func (b *block) value(text string, indent, depth int, key string) bool {
	if text != "" {
		return b.scalar(text, indent)
	}
	line := b.line
	b.advance()
	b.skipBlank()
	switch {
	case b.indent >= indent && isEntry(b.text):
		return b.sequence(depth + 1)
	case b.indent > indent:
		return b.mapping(depth+1, key)
	}
	b.out.raw("null", line)
	return true
}

func (b *block) sequence(depth int) bool {
	if depth >= b.maxDepth {
		return false
	}
	indent := b.indent
	b.out.open('[', b.line)
	for b.indent == indent && isEntry(b.text) {
		b.enter()
		var ok bool
		switch _, _, isKey := splitKey(b.text); {
		case b.text == "":
		case isEntry(b.text):
			ok = b.sequence(depth + 1)
		case isKey:
			ok = b.mapping(depth+1, "")
		default:
			ok = b.scalar(b.text, indent)
		}
		if !ok {
			return false
		}
		b.skipBlank()
	}
	b.out.close(']')
	return b.indent <= indent
}

// maxKey is a little under the length that YAML allows a key.
const maxKey = 1000

// splitKey takes "key: value" apart. A quoted key must be free of escapes, and not empty.
func splitKey(text string) (key, value string, ok bool) {
	if text == "" {
		return "", "", false
	}
	var colon int
	if quote := text[0]; quote == '"' || quote == '\'' {
		colon = strings.IndexByte(text[1:], quote) + 2
		if colon < 2 || keyEnd(text[colon:]) != 0 {
			return "", "", false
		}
		key = text[1 : colon-1]
		ok = key != "" && strings.IndexByte(key, '\\') < 0
	} else {
		if colon = keyEnd(text); colon <= 0 {
			return "", "", false
		}
		key = text[:colon]
		ok = startsPlain(key) && key[colon-1] != ' ' && key != "<<"
	}
	value = text[colon+1:]
	return key, value[indentOf(value):], ok && colon < maxKey
}

// keyEnd finds the first colon that is followed by a space or the end of the line.
func keyEnd(text string) int {
	for from := 0; ; {
		i := strings.IndexByte(text[from:], ':')
		if i < 0 {
			return -1
		}
		if from += i + 1; from == len(text) || text[from] == ' ' {
			return from - 1
		}
	}
}
