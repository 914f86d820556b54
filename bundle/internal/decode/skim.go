package decode

import (
	"math/bits"
	"strings"
)

// skim checks the lines below a key whose value is not written, which are most of a bundle's YAML. It accepts what
// mapping and sequence do, and is quicker at the usual line: a key, and no more than one word after it.
func (b *block) skim(indent, depth int) bool {
	// A level is twice an indent, and one more for a sequence, which may stand at the indent of its key.
	levels, opens := append(make([]int, 0, 32), 2*indent), true
	text, line := b.rest, b.line+1
	for at := indentOf(text); at < len(text); {
		if text[at] == '\n' {
			text, line = text[at+1:], line+1
			at = indentOf(text)
			continue
		}
		level, entry := 2*at, strings.HasPrefix(text[at:], "- ")
		if entry {
			level++
		}
		if level <= levels[0] {
			break
		}
		if opens && level > levels[len(levels)-1] {
			levels = append(levels, level)
		}
		for levels[len(levels)-1] > level {
			levels = levels[:len(levels)-1]
		}
		if levels[len(levels)-1] != level {
			return false
		}
		dash := -1
		for entry {
			dash, at = at, at+1+indentOf(text[at+1:])
			if entry = strings.HasPrefix(text[at:], "- "); entry {
				levels = append(levels, 2*at+1)
			}
		}

		if length, bare := usualLine(text[at:]); length > 0 {
			// A deeper line may carry a value on.
			rest := text[at+length:]
			if next := indentOf(rest); bare || next <= at && next < len(rest) && rest[next] != '\n' {
				if dash >= 0 {
					levels = append(levels, 2*at)
				}
				if depth+len(levels) > b.maxDepth {
					return false
				}
				text, line, at, opens = rest, line+1, next, bare
				continue
			}
		}
		b.resume(text, line)
		b.indent, b.text = at, b.raw[at:]
		_, value, isKey := splitKey(b.text)
		if isKey && dash >= 0 {
			levels = append(levels, 2*at)
		}
		switch opens = isKey && value == ""; {
		case depth+len(levels) > b.maxDepth, isKey && b.oddKey(value):
			return false
		case opens:
			b.advance()
		case isKey && !b.scalar(value, at), !isKey && (dash < 0 || b.text == "" || !b.scalar(b.text, dash)):
			return false
		}
		text, line = b.from, b.line
		at = indentOf(text)
	}
	b.resume(text, line)
	return true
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
