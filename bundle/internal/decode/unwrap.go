package decode

import (
	"regexp"
	"strings"
)

var (
	fence = regexp.MustCompile("^(```|~~~|\\{code[:}]|\\{noformat)")
	// chatter is what a terminal shows around a command's output: prompts, the command, and warnings.
	chatter = regexp.MustCompile(`^(\S*( \S+)?[$%>❯➜]( |$)|\[[^\]\n]+\][$#]|\(\S+\) |\S+@\S+.*[$#%]( |$)|PS .*>|[A-Z]:\\.*>|➜|\+* ?(oc|kubectl|omc|cat) ` +
		`|(Warning|WARNING|Error from server[^:]*|error): |[IWE]\d{4} \d\d:|No resources found)`)
	colour = regexp.MustCompile("\x1b\\[[0-9;?]*[ -/]*[@-~]")
)

// unwrap leaves only the data of a pasted file, and keeps every line at its number.
func unwrap(text string) string {
	if strings.IndexByte(text, 0x1b) >= 0 {
		text = colour.ReplaceAllString(text, "")
	}
	fenced, dirty := false, false
	for line := range strings.Lines(text) {
		if line[0] != ' ' {
			fenced = fenced || fence.MatchString(line)
			dirty = dirty || isChatter(line)
		}
	}
	start := dataStart(text)
	if !fenced && !dirty && start <= 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	inside, offset := !fenced, 0
	for line := range strings.Lines(text) {
		isFence := fenced && fence.MatchString(line)
		if isFence {
			inside = !inside
		}
		if isFence || !inside || offset < start || isChatter(line) {
			out.WriteString("---\n")
		} else {
			out.WriteString(line)
		}
		offset += len(line)
	}
	return out.String()
}

func isChatter(line string) bool {
	if line[0] == ' ' || line[0] == '-' || line[0] == '{' || line[0] == '#' || dataLine.MatchString(line) {
		return false
	}
	return chatter.MatchString(strings.TrimRight(line[:min(len(line), 256)], "\n"))
}

var (
	dataLine = regexp.MustCompile(`^ *(- +)?(apiVersion|kind|items|metadata|spec|status|data|stringData):(\s|$)`)
	yamlKey  = regexp.MustCompile(`^ *(- +)?[a-z]\w*:(\s|$)`)
)

// dataStart returns the offset of the first line that can begin an object, or -1.
func dataStart(text string) int {
	offset, firstKey := 0, -1
	for line := range strings.Lines(text[:min(len(text), 64<<10)]) {
		switch opener := strings.TrimSpace(line); {
		case dataLine.MatchString(line):
			if firstKey >= 0 {
				return firstKey
			}
			return offset
		case firstKey < 0 && opener != "" && (opener[0] == '{' || opener[0] == '[') && startsJSON(text[offset:]):
			return offset
		case firstKey < 0 && yamlKey.MatchString(line) && !isChatter(line):
			firstKey = offset
		case opener != "" && line[0] != ' ' && line[0] != '-' && line[0] != '#' && !yamlKey.MatchString(line):
			firstKey = -1
		}
		offset += len(line)
	}
	return -1
}
