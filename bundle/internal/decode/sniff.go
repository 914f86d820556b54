package decode

import (
	"regexp"
	"strings"
)

// Content is what a file's first bytes look like.
type Content int

// The kinds of content.
const (
	Text Content = iota
	Objects
	Binary
	// OtherJSON is one JSON document, and no object.
	OtherJSON
	// WebPage is what a download leaves where it met a login page or an error.
	WebPage
	// Table and Description are what `oc get` without -o, and `oc describe`, print.
	Table
	Description
)

var (
	yamlType    = regexp.MustCompile(`^[ -]*(apiVersion: +["']?([a-z0-9.-]+/)?v\d|kind: +["']?[A-Z]\w*["']?\s*(#.*)?$|items:\s*$)`)
	flowType    = regexp.MustCompile(`^(\s|---|\[|#.*\n)*(\{\s*|- +)?["']?(apiVersion|kind)["']? *: `)
	jsonLog     = regexp.MustCompile(`^\s*\{\s*"@?(level|ts|time|timestamp|msg|severity)"|"auditID"`)
	logLine     = regexp.MustCompile(`^([IWEF]\d{4} \d\d:|\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:|time="|[A-Z][a-z]{2} [ \d]\d \d\d:)`)
	table       = regexp.MustCompile(`(?m)^ *(NAMESPACE|NAME|LAST SEEN)( {2,}|\t)[A-Z]`)
	description = regexp.MustCompile(`(?m)^ *Name:[ \t]+\S+\s*\n *(Namespace|Labels|Roles):\s`)
	webPage     = regexp.MustCompile(`(?i)^\s*<(!doctype html|html)`)
)

// maxLogPreamble is how many log lines may stand above objects: a client's warnings, not a log that quotes YAML.
const maxLogPreamble = 8

// Sniff tells the content of a file from its first bytes.
func Sniff(head string) Content {
	if strings.IndexByte(head[:min(len(head), 1024)], 0) >= 0 {
		return Binary
	}
	if strings.IndexByte(head, 0x1b) >= 0 {
		head = colour.ReplaceAllString(head, "")
	}
	head = plainIndents(unixLines(head))
	if start := dataStart(head); start >= 0 && !isLog(head[:start]) {
		data := head[start:]
		first, _ := cutLine(data)
		switch {
		case jsonLog.MatchString(first[:min(len(first), 256)]):
		case namesType(data):
			return Objects
		case start == 0 && startsJSON(data) && (len(strings.TrimSpace(first)) <= 2 || len(first) >= len(data)-1):
			return OtherJSON
		}
	}
	switch head = head[:min(len(head), 1024)]; {
	case flowType.MatchString(head) && !startsJSON(head):
		return Objects
	case description.MatchString(head):
		return Description
	case table.MatchString(head):
		return Table
	case webPage.MatchString(head):
		return WebPage
	}
	return Text
}

// LooksLikeLog reports whether a text starts with a line that has a log's header.
func LooksLikeLog(head string) bool { return logLine.MatchString(head[:min(len(head), 32)]) }

func isLog(preamble string) bool {
	count := 0
	for line := range strings.Lines(preamble) {
		// A client with no access to one API prints the same warning for each of its attempts.
		if logLine.MatchString(line) && !strings.Contains(line, " memcache.go:") {
			if count++; count > maxLogPreamble {
				return true
			}
		}
	}
	return false
}

// namesType reports whether YAML or JSON has the keys of a Kubernetes object or list.
func namesType(text string) bool {
	if startsJSON(text) {
		return hasKey(text, `"apiVersion"`, '"') || hasKey(text, `"kind"`, '"') || hasKey(text, `"metadata"`, '{')
	}
	for line := range strings.Lines(text) {
		if isDataLine(line) && yamlType.MatchString(strings.TrimSuffix(line, "\n")) {
			return true
		}
	}
	return false
}

// hasKey finds a quoted key whose value starts with opener.
func hasKey(json, key string, opener byte) bool {
	for found := true; found; {
		_, json, found = strings.Cut(json, key)
		if c := (cursor{text: json}); c.skip("") == ':' && c.skip(":") == opener {
			return true
		}
	}
	return false
}
