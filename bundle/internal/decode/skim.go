package decode

import (
	"math/bits"
	"strings"
)

// skim checks the lines below a key whose value is not written, which are most of a bundle's YAML. It accepts what
// mapping and sequence do, and is quicker at the usual line: a key, and no more than one word after it.
func (b *block) skim(indent, depth int) bool {
	open, bare := append(make(levels, 0, 32), 2*indent), true
	text, line := b.rest, b.line+1
	for at := indentOf(text); at < len(text); {
		if text[at] == '\n' {
			text, line = text[at+1:], line+1
			at = indentOf(text)
			continue
		}
		level := levelOf(text, at)
		if level <= open[0] {
			break
		}
		if open = open.move(level, bare); open[len(open)-1] != level {
			return false
		}
		dash := -1
		for level%2 == 1 {
			dash, at = at, at+1+indentOf(text[at+1:])
			level = levelOf(text, at)
			open = append(open, level)
		}
		if depth+len(open) > b.maxDepth {
			return false
		}
		var length int
		length, bare = usualLine(text[at:])
		rest := text[at+length:]
		// A deeper line may carry a value on.
		if next := indentOf(rest); bare || length > 0 && next <= at && next < len(rest) && rest[next] != '\n' {
			text, line, at = rest, line+1, next
			continue
		}
		b.resume(text, line)
		var isKey, ok bool
		if isKey, bare, ok = b.unusualLine(at, dash); !ok {
			return false
		}
		if !isKey {
			open = open[:len(open)-1] // the dash had a scalar after it, and no mapping
		}
		text, line = b.from, b.line
		at = indentOf(text)
	}
	b.resume(text, line)
	return true
}

// levels are the open collections. A level is twice an indent, and one more for a sequence, which may stand at the indent of its key.
type levels []int

func levelOf(text string, indent int) int {
	if strings.HasPrefix(text[indent:], "- ") {
		return 2*indent + 1
	}
	return 2 * indent
}

// move closes the collections that are deeper than a level. Below a bare key it may open one.
func (l levels) move(level int, bare bool) levels {
	if bare && level > l[len(l)-1] {
		return append(l, level)
	}
	for l[len(l)-1] > level {
		l = l[:len(l)-1]
	}
	return l
}

// unusualLine reads the current line from an indent on, with the lines of its scalar. dash is the indent of the last dash before that, or -1.
func (b *block) unusualLine(indent, dash int) (isKey, bare, ok bool) {
	b.indent, b.text = indent, b.raw[indent:]
	_, value, isKey := splitKey(b.text)
	switch {
	case !isKey:
		return false, false, dash >= 0 && b.text != "" && b.scalar(b.text, dash)
	case b.oddKey(value):
		return true, false, false
	case value != "":
		return true, false, b.scalar(value, indent)
	}
	b.advance()
	return true, true, true
}

// usualLine returns the length of "key:\n", which is bare, or of "key: word\n". For any other line it returns 0.
func usualLine(text string) (length int, bare bool) {
	end := wordEnd(text, 0)
	switch {
	case end < 2 || end >= maxKey || !startsWord[text[0]] || text[end-1] != ':':
		return 0, false
	case text[end] == '\n':
		return end + 1, true
	case text[end] != ' ':
		return 0, false
	}
	start := end + 1
	if end = wordEnd(text, start); end <= start || text[end] != '\n' {
		return 0, false
	}
	switch value := text[start:end]; {
	case startsWord[value[0]] && value[len(value)-1] != ':', value == "{}":
	case value[0] != '"' || strings.IndexByte(value[1:], '"') != len(value)-2 || len(value) < 2 || strings.IndexByte(value, '\\') >= 0:
		return 0, false
	}
	return end + 1, false
}

var startsWord = func() (starts [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/." {
		starts[c] = true
	}
	return starts
}()

// wordEnd finds the next space or control character, eight bytes at a time. Near the end of the text it gives up with -1.
func wordEnd(text string, at int) int {
	const each = 0x0101010101010101
	for ; at+8 <= len(text); at += 8 {
		word := wordAt(text[at : at+8])
		if low := (word - '!'*each) &^ word & (0x80 * each); low != 0 {
			return at + bits.TrailingZeros64(low)/8
		}
	}
	return -1
}

func wordAt(s string) uint64 {
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}
