package bundle

import (
	"regexp"
	"strings"
)

// Citation is a place in the input, and the text that stands there. The zero Citation points nowhere.
type Citation struct {
	// Input is set where there are several.
	Input string
	// File is the path inside the input. A path inside a nested archive follows "!/".
	File string
	Line int
	// Quote starts on Line. Quoting and folding are undone, and " … " stands for a gap.
	Quote string
	// Context is the source's own lines around Line, of which the first is line ContextLine.
	Context     []string
	ContextLine int
}

const (
	contextLines = 2
	// maxContext keeps out of the context a line that holds a whole object, such as a last applied configuration.
	maxContext = 400
)

// Cite points at the field. Prose is quoted as the value, and all else with its key, as its line.
func (f Field) Cite() Citation {
	if f.value.Raw == "" {
		return Citation{}
	}
	c := f.object.citeLine(f.doc.LineAt(f.value.Index))
	c.Quote = f.String()
	if at := c.Line - c.ContextLine; !strings.ContainsAny(c.Quote, " \n") || f.value.IsObject() || f.value.IsArray() {
		if at < len(c.Context) && !strings.HasSuffix(c.Context[at], "…") {
			c.Quote = strings.TrimPrefix(strings.TrimSpace(c.Context[at]), "- ")
		}
	}
	return c
}

var word = regexp.MustCompile(`[A-Za-z0-9]+`)

// CitePart points at a part of a long text, on the line where that part starts.
func (f Field) CitePart(part string) Citation {
	c, doc := f.Cite(), f.object.doc
	before, _, found := strings.Cut(f.String(), part)
	first := word.FindString(part)
	if !found || first == "" || c.Line == 0 {
		return c
	}
	// Folding moves words between lines but keeps their order, so follow them through the source.
	rest, line := sourceFrom(doc.Source, c.Line-doc.Line), c.Line
	for _, w := range append(word.FindAllString(before, -1), first) {
		at := strings.Index(rest, w)
		if at < 0 {
			return c
		}
		line += strings.Count(rest[:at], "\n")
		rest = rest[at+len(w):]
	}
	c = f.object.citeLine(line)
	c.Quote = part
	return c
}

func (o *Object) citeLine(line int) Citation {
	first := max(o.doc.Line, line-contextLines)
	c := Citation{Input: o.file.input, File: o.file.path, Line: line, ContextLine: first}
	for text := range strings.Lines(sourceFrom(o.doc.Source, first-o.doc.Line)) {
		if first+len(c.Context) > line+contextLines {
			break
		}
		if text = strings.TrimRight(text, "\n"); len(text) > maxContext || strings.Contains(text, `{"apiVersion"`) {
			text = "…"
		}
		c.Context = append(c.Context, text)
	}
	return c
}

// sourceFrom drops the first lines of a text.
func sourceFrom(text string, lines int) string {
	for range lines {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}
