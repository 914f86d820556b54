package decode

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/firstgate/firstgate/bundle/internal/limit"
)

// startsJSON tells JSON from YAML in flow style, and from a log line that starts with a bracket.
func startsJSON(text string) bool {
	c := cursor{text: strings.TrimPrefix(strings.TrimLeft(text, " \t\n"), "---")}
	opener := c.skip("")
	c.at++
	next := c.skip("")
	if opener == '[' && next == '{' {
		c.at++
		return c.skip("") == '"'
	}
	return opener == '{' && (next == '"' || next == '}') || opener == '[' && next == ']'
}

// cursor walks JSON text, and counts lines only as far as it is asked.
type cursor struct {
	text    string
	at      int
	counted int
	line    int
	// wary is set after a fault. Without it, each further one would cost a search to the end of the text.
	wary bool
}

func (c *cursor) lineAt(offset int) int {
	if offset < c.counted {
		c.line -= strings.Count(c.text[offset:min(c.counted, len(c.text))], "\n")
	} else {
		c.line += strings.Count(c.text[c.counted:offset], "\n")
	}
	c.counted = offset
	return c.line
}

// skip steps over blanks and the given punctuation, and returns the next byte, or 0 at the end.
func (c *cursor) skip(punctuation string) byte {
	for ; c.at < len(c.text); c.at++ {
		if next := c.text[c.at]; next > ' ' && strings.IndexByte(punctuation, next) < 0 {
			return next
		}
	}
	return 0
}

// value steps over one value by its brackets alone, so that a fault inside it stays inside.
func (c *cursor) value() (deepest int64, closed bool) {
	var depth int64
	for ; c.at < len(c.text); c.at++ {
		switch c.text[c.at] {
		case '"':
			for c.at++; c.at < len(c.text) && c.text[c.at] != '"' && c.text[c.at] != '\n'; c.at++ {
				if c.text[c.at] == '\\' {
					c.at++
				}
			}
			if depth == 0 && c.at < len(c.text) {
				c.at++
				return 0, true
			}
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			if depth--; depth <= 0 {
				c.at += int(depth) + 1
				return deepest, true
			}
		case ',':
			if depth == 0 {
				return 0, true
			}
		}
	}
	c.at = len(c.text)
	return deepest, false
}

// sibling finds the next value by its indentation, for where brackets can no longer be trusted. It returns -1 for none.
func (c *cursor) sibling(start int) int {
	line := len(strings.TrimRight(c.text[:start], " \t"))
	if line > 0 && c.text[line-1] != '\n' {
		return -1
	}
	next := strings.Index(c.text[start:], "\n"+c.text[line:start]+"{")
	if next < 0 {
		return -1
	}
	return start + next
}

// outcome is how reading a value ended.
type outcome int

const (
	valid outcome = iota
	invalid
	unclosed
)

// json reads values one after another: a file of one, concatenated ones, or JSON Lines.
func (s *splitter) json(text span) {
	c := &cursor{text: text.text, line: text.line}
	for {
		closed := true
		switch next := c.skip(","); {
		case next == 0:
			return
		case next == '{':
			closed = s.jsonEntry(c, s.jsonObject)
		case next == '[' && startsJSON(c.text[c.at:]):
			from := len(s.Docs)
			closed = s.jsonItems(c)
			s.endList(Type{}, from)
		case isDataLine(c.text[c.at:]) && c.at > 0 && c.text[c.at-1] == '\n':
			s.yaml(span{c.text[c.at:], c.lineAt(c.at)})
			return
		default:
			s.betweenValues(c)
		}
		if !closed {
			s.fail(text.lastLine(), cutShort)
			return
		}
	}
}

func (s *splitter) betweenValues(c *cursor) {
	line, _ := cutLine(c.text[c.at:])
	if isSeparator(line) || isChatter(line) || line[0] == '#' {
		c.at += len(line)
		return
	}
	s.fail(c.lineAt(c.at), "is not JSON")
	if next := strings.Index(c.text[c.at:], "\n{"); next >= 0 {
		c.at += next
	} else {
		c.at = len(c.text)
	}
}

// jsonEntry reads one of several values, and after a fault finds the next. It reports whether there can be one.
func (s *splitter) jsonEntry(c *cursor, read func(*cursor) outcome) bool {
	start, text, line := c.at, c.text, c.lineAt(c.at)
	if c.wary {
		if next := c.sibling(start); next >= 0 {
			c.text = text[:next]
		}
	}
	result := read(c)
	if c.text = text; result == valid {
		return true
	}
	c.wary = true
	if next := c.sibling(start); next >= 0 {
		c.at = next
	} else if result == unclosed {
		return false
	}
	s.fail(line, "the object that starts here is not valid JSON")
	return true
}

// jsonObject reads an object, or the items of a list as far as they go.
func (s *splitter) jsonObject(c *cursor) outcome {
	start, before := c.at, s.File
	var list Type
	hasItems := false
	for c.at++; c.skip(",") == '"'; {
		from := c.at
		c.value()
		key := c.text[from:c.at]
		next := c.skip(":")
		if from = c.at; key == `"items"` && next == '[' {
			hasItems = true
			s.jsonItems(c)
			continue
		}
		c.value()
		switch key {
		case `"items"`:
			hasItems = true
		case `"kind"`:
			list.Kind = gjson.Parse(c.text[from:c.at]).Str
		case `"apiVersion"`:
			list.APIVersion = gjson.Parse(c.text[from:c.at]).Str
		}
		if !list.isList() {
			break
		}
	}
	if !hasItems || !list.isList() {
		s.File, c.at = before, start
		return s.jsonDoc(c)
	}
	s.endList(list, len(before.Docs))
	if c.skip("") != '}' {
		return unclosed
	}
	c.at++
	return valid
}

func (s *splitter) jsonItems(c *cursor) (closed bool) {
	for c.at++; ; {
		switch c.skip(",") {
		case 0, '}':
			return false
		case ']':
			c.at++
			return true
		}
		if !s.jsonEntry(c, s.jsonDoc) {
			return false
		}
	}
}

var bareRedaction = regexp.MustCompile(`(?m)(": *|^ *)(\*\*\*[A-Z_0-9]+\*\*\*)(,?$|[,}\]])`)

func (s *splitter) jsonDoc(c *cursor) outcome {
	start := c.at
	depth, closed := c.value()
	if !closed {
		return unclosed
	}
	source, line := c.text[start:c.at], c.lineAt(start)
	if depth > s.Limits.Depth {
		s.fail(line, (&limit.Error{Name: limit.Depth, Value: s.Limits.Depth}).Error())
		return valid
	}
	if after := (cursor{text: c.text, at: c.at}); after.skip(",") == '}' || after.skip("") == '"' {
		return invalid // a stray bracket has closed it early
	}
	if !gjson.Valid(source) {
		if source = bareRedaction.ReplaceAllString(source, `$1"$2"$3`); !gjson.Valid(source) {
			return invalid
		}
	}
	switch id := identityOf(source); {
	case source[0] != '{':
	case strings.HasSuffix(id.Kind, "List") && gjson.Get(source, "items").Exists():
		s.jsonObject(&cursor{text: source, line: line}) // as in what `jq --slurp` makes of several lists
	default:
		s.Docs = append(s.Docs, &Doc{Identity: id, Source: source, Line: line, json: source})
	}
	return valid
}
