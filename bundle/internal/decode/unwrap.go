package decode

import (
	"regexp"
	"strings"
)

var (
	fence = regexp.MustCompile("^(```|~~~|\\{code[:}]|\\{noformat)")
	// chatter is what a terminal shows around a command's output: prompts, the command, and warnings.
	chatter = regexp.MustCompile(`^(\S*( \S+)?[$%>❯➜]( |$)|\[[^\]\n]+\][$#]|\(\S+\) |\S+@\S+.*[$#%]( |$)|\w[\w.-]*# |PS .*>|[A-Z]:\\.*>|➜|\+* ?(oc|kubectl|omc|cat) ` +
		`|(Warning|WARNING|Error from server[^:]*|error): |[IWE]\d{4} \d\d:|No resources found|Script (started|done) on |%YAML )`)
	colour = regexp.MustCompile("\x1b\\[[0-9;?]*[ -/]*[@-~]")
)

// unwrap returns the parts of a pasted file that hold data: what lies between its prompts and fences.
func unwrap(text string) []span {
	if strings.IndexByte(text, 0x1b) >= 0 {
		text = colour.ReplaceAllString(text, "")
	}
	text = plainIndents(text)
	var (
		parts          []span
		inside, fenced bool
		margin         = -1
		first          = dataStart(text)
		from, fromLine = 0, 1
		offset, number = 0, 0
	)
	end := func() {
		// Outside a fence is prose, in which "status:" means nothing.
		if part := (span{text[from:offset], fromLine}); inside || !fenced || namesType(part.text) {
			parts = appendData(parts, part)
		}
	}
	for line := range strings.Lines(text) {
		number++
		indent := indentOf(line)
		isFence := (indent == max(margin, 0) || margin < 0 && offset < first) && opensFence(line[indent:])
		if isFence || indent == 0 && isChatter(line) && !continues(text[offset+len(line):]) {
			fenced = fenced || isFence
			end()
			from, fromLine = offset+len(line), number+1
			if isFence {
				inside, margin = !inside, indent
			}
		}
		offset += len(line)
	}
	if from == 0 && first < 0 {
		return []span{{text, 1}} // whatever it is, the parser has the last word
	}
	end()
	return parts
}

func opensFence(line string) bool {
	return line != "" && strings.IndexByte("`~{", line[0]) >= 0 && !strings.HasPrefix(line, `{"`) && fence.MatchString(line)
}

// continues reports whether text goes on with the inside of an object, so that what interrupts it is damage.
func continues(text string) bool {
	line, _ := cutLine(text)
	return strings.HasPrefix(line, " ") && strings.TrimSpace(line) != "" && !strings.Contains(line, "apiVersion:") && !startsJSON(text)
}

// appendData adds a part from its first line of data on, without the margin that a paste may have added.
func appendData(parts []span, part span) []span {
	start := dataStart(part.text)
	if start < 0 {
		return parts
	}
	part = span{part.text[start:], part.line + strings.Count(part.text[:start], "\n")}
	if margin := indentOf(part.text); margin > 0 {
		var flush strings.Builder
		for line := range strings.Lines(part.text) {
			flush.WriteString(line[min(margin, indentOf(line)):])
		}
		part.text = flush.String()
	}
	return append(parts, part)
}

// plainIndents undoes the no-break spaces with which a web page or a mail keeps indentation.
func plainIndents(text string) string {
	const noBreak = "\u00a0"
	if !strings.Contains(text, noBreak) || !strings.Contains(text, "\n"+noBreak) && !strings.Contains(text, "\n "+noBreak) {
		return text
	}
	return strings.ReplaceAll(text, noBreak, " ")
}

func isChatter(line string) bool {
	switch {
	case line == "", strings.IndexByte(" -{}#\n", line[0]) >= 0, line[0] == '[' && startsJSON(line):
		return false
	case startsWithKey(line) && !strings.HasPrefix(line, "error: "):
		return false
	}
	return chatter.MatchString(strings.TrimRight(line[:min(len(line), 256)], "\n"))
}

// firstKey returns the key with which a line of Kubernetes YAML starts, or "".
func firstKey(line string) string {
	line = line[indentOf(line):]
	if isEntry(line) {
		line = line[1+indentOf(line[1:]):]
	}
	for i := range len(line) {
		switch c := line[i]; {
		case c >= 'a' && c <= 'z', i > 0 && (c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_'):
		case c == ':' && (i+1 == len(line) || line[i+1] <= ' '):
			return line[:i]
		default:
			return ""
		}
	}
	return ""
}

func startsWithKey(line string) bool { return firstKey(line) != "" }

// isDataLine reports whether a line starts with a key that only an object or a list has at its top.
func isDataLine(line string) bool {
	switch firstKey(line) {
	case "apiVersion", "kind", "items", "metadata", "spec", "status", "data", "stringData":
		return true
	}
	return false
}

// dataStart returns the offset of the first line that can begin an object, or -1.
func dataStart(text string) int {
	offset, first := 0, -1
	for line := range strings.Lines(text) {
		switch opener := strings.TrimSpace(line); {
		case isDataLine(line):
			if first >= 0 {
				return first
			}
			return offset
		case first < 0 && opener != "" && (opener[0] == '{' || opener[0] == '[') && startsJSON(text[offset:]):
			return offset
		case first < 0 && (opener == "-" || opener == "{" || startsWithKey(line) && !isChatter(line)):
			first = offset
		case opener != "" && line[0] != ' ' && line[0] != '-' && line[0] != '#' && !startsWithKey(line):
			first = -1
		}
		offset += len(line)
	}
	return -1
}
