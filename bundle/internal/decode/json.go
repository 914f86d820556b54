package decode

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/firstgate/firstgate/bundle/internal/limit"
)

var jsonStart = regexp.MustCompile(`^(\s|---)*(\{\s*["}]|\[\s*(\{\s*"|\]))`)

func startsJSON(text string) bool { return jsonStart.MatchString(text[:min(len(text), 64<<10)]) }

// cursor walks JSON text, and counts lines only as far as it is asked.
type cursor struct {
	text    string
	at      int
	counted int
	line    int
}

func (c *cursor) lineAt(offset int) int {
	if offset < c.counted {
		return c.line - strings.Count(c.text[offset:c.counted], "\n")
	}
	c.line += strings.Count(c.text[c.counted:offset], "\n")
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

// json reads values one after another: a file of one, concatenated ones, or JSON Lines.
func (s *splitter) json(text string) {
	c := &cursor{text: text, line: 1}
	for {
		var closed bool
		switch c.skip(",-") {
		case 0:
			return
		case '{':
			closed = s.jsonObject(c)
		case '[':
			s.Lists = append(s.Lists, Type{})
			closed = s.jsonItems(c)
		default:
			s.fail(c.lineAt(c.at), "is not JSON")
			next := strings.Index(text[c.at:], "\n{")
			if next < 0 {
				return
			}
			c.at, closed = c.at+next, true
		}
		if !closed {
			s.fail(c.lineAt(len(strings.TrimRight(text, "\n"))), cutShort)
			return
		}
	}
}

// jsonObject reads an object, or the items of a list as far as they go.
func (s *splitter) jsonObject(c *cursor) (closed bool) {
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
	}
	if !hasItems || !list.isList() {
		s.File, c.at = before, start
		return s.jsonDoc(c)
	}
	for _, doc := range s.Docs[len(before.Docs):] {
		doc.List = list
	}
	s.Lists = append(s.Lists, list)
	if c.skip("") != '}' {
		return false
	}
	c.at++
	return true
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
		if !s.jsonDoc(c) {
			return false
		}
	}
}

var bareRedaction = regexp.MustCompile(`(?m)(": *|^ *)(\*\*\*[A-Z_0-9]+\*\*\*)(,?)$`)

func (s *splitter) jsonDoc(c *cursor) (closed bool) {
	start := c.at
	depth, closed := c.value()
	if !closed || c.text[start] != '{' {
		return closed
	}
	source, line := c.text[start:c.at], c.lineAt(start)
	if depth > s.Limits.Depth {
		s.fail(line, (&limit.Error{Name: limit.Depth, Value: s.Limits.Depth}).Error())
		return true
	}
	if !gjson.Valid(source) {
		if source = bareRedaction.ReplaceAllString(source, `$1"$2"$3`); !gjson.Valid(source) {
			s.fail(line, "the object that starts here is not valid JSON")
			return true
		}
	}
	s.Docs = append(s.Docs, &Doc{Outline: source, Source: source, Line: line, json: source})
	return true
}
