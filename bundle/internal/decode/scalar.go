package decode

import (
	"strconv"
	"strings"
)

// scalar reads a value that starts with text and may go on in lines deeper than indent.
func (b *block) scalar(text string, indent int) bool {
	switch {
	case text == "{}" || text == "[]":
		b.out.raw(text, b.line)
		b.advance()
		return true
	case text[0] == '"' || text[0] == '\'':
		return b.quoted(text, indent)
	case text[0] == '|':
		return b.literal(text[1:], indent)
	}
	return startsPlain(text) && b.plain(text, indent)
}

func startsPlain(text string) bool {
	switch text[0] {
	case '-', ':':
		return len(text) > 1 && text[1] != ' ' && !strings.HasPrefix(text, "--- ")
	case '.':
		return !strings.HasPrefix(text, "... ")
	case '*':
		return strings.HasPrefix(text, redactionMark)
	case '?', ',', '[', ']', '{', '}', '#', '&', '!', '|', '>', '\'', '"', '%', '@', '`':
		return false
	}
	return true
}

func hasCommentOrTab(text string) bool {
	return strings.IndexByte(text, '\t') >= 0 || (strings.IndexByte(text, '#') >= 0 && strings.Contains(text, " #"))
}

// fold joins two lines of a scalar: with a space, or with the blank lines between them.
func fold(blank int) string {
	if blank == 0 {
		return " "
	}
	return strings.Repeat("\n", blank)
}

func (b *block) plain(text string, indent int) bool {
	line := b.line
	var folded strings.Builder
	for {
		if text[0] == '#' || keyEnd(text) >= 0 || b.suspect && hasCommentOrTab(text) {
			return false
		}
		text = strings.TrimRight(text, " ")
		b.advance()
		blank := b.skipBlank()
		if b.indent <= indent {
			break
		}
		if !b.out.muted {
			folded.WriteString(text)
			folded.WriteString(fold(blank))
		}
		text = b.text
	}
	if folded.Len() > 0 {
		text = folded.String() + text
	}
	b.out.plain(text, line)
	return true
}

func (b *block) quoted(text string, indent int) bool {
	line, quote := b.line, text[0]
	text = text[1:]
	var value strings.Builder
	for {
		end := closingQuote(text, quote)
		part, escapedBreak := text, false
		switch {
		case b.suspect && strings.IndexByte(text, '\t') >= 0:
			return false
		case end >= 0:
			part = text[:end]
		case strings.HasSuffix(text, " "):
			return false
		case quote == '"' && endsInEscape(text):
			part, escapedBreak = text[:len(text)-1], true
		}
		part, ok := unescape(part, quote)
		if !ok {
			return false
		}
		b.advance()
		if end >= 0 {
			if value.Len() > 0 {
				part = value.String() + part
			}
			b.out.text(part, line)
			return end == len(text)-1
		}
		blank := b.skipBlank()
		// The printer closes a value that ends in a line break at the start of a line.
		if b.indent <= indent && b.text != "'" {
			return false
		}
		if !b.out.muted {
			value.WriteString(part)
			if !escapedBreak || blank > 0 {
				value.WriteString(fold(blank))
			}
		}
		text = b.text
	}
}

func closingQuote(text string, quote byte) int {
	for end := 0; ; end++ {
		next := strings.IndexByte(text[end:], quote)
		if next < 0 {
			return -1
		}
		switch end += next; {
		case quote == '\'' && strings.HasPrefix(text[end:], "''"):
			end++
		case quote == '\'' || !endsInEscape(text[:end]):
			return end
		}
	}
}

func endsInEscape(text string) bool { return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1 }

func unescape(text string, quote byte) (string, bool) {
	if quote == '\'' {
		return strings.ReplaceAll(text, "''", "'"), true
	}
	if strings.IndexByte(text, '\\') < 0 {
		return text, true
	}
	var value strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		value.WriteString(before)
		switch {
		case !found:
			return value.String(), true
		case strings.HasPrefix(after, " "):
			value.WriteByte(' ')
			text = after[1:]
		case after != "" && strings.IndexByte(`"\ntruUx`, after[0]) >= 0: // these mean the same in Go
			r, _, rest, err := strconv.UnquoteChar(text[len(before):], '"')
			if err != nil {
				return "", false
			}
			value.WriteRune(r)
			text = rest
		default:
			return "", false
		}
	}
}

// literal reads a "|" scalar; header is what follows the bar.
func (b *block) literal(header string, indent int) bool {
	margin := 0
	if header != "" && header[0] >= '1' && header[0] <= '9' {
		margin, header = indent+int(header[0]-'0'), header[1:]
	}
	if header != "" && header != "-" && header != "+" {
		return false
	}
	if !strings.HasSuffix(b.rest, "\n") {
		return false // how a last line with no end is kept is the library's to say
	}
	b.advance()
	line, blank := b.line, 0
	for ; margin > 0 && b.indent == 0 && b.text == ""; blank++ {
		b.advance()
	}
	if b.indent <= indent || b.indent < margin || b.text == "" || b.text[0] == '\t' {
		return false
	}
	if margin == 0 {
		margin = b.indent
	}
	var value strings.Builder
	value.WriteString(strings.Repeat("\n", blank))
	for ; b.indent >= margin || (b.indent >= 0 && b.text == ""); b.advance() {
		if !b.out.muted {
			value.WriteString(b.raw[min(margin, len(b.raw)):])
			value.WriteByte('\n')
		}
	}
	text := value.String()
	if header != "+" {
		text = strings.TrimRight(text, "\n")
	}
	if header == "" {
		text += "\n"
	}
	b.out.text(text, line)
	return true
}
