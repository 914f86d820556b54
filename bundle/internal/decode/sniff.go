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
	// Table and Description are what `oc get` without -o, and `oc describe`, print.
	Table
	Description
)

var (
	yamlType    = regexp.MustCompile(`(?m)^ *(- +)?(apiVersion: +["']?([a-z0-9.-]+/)?v\d|kind: +["']?[A-Z]\w*["']?\s*$|items:\s*$)`)
	jsonType    = regexp.MustCompile(`"(apiVersion|kind)"\s*:\s*"|"metadata"\s*:\s*\{`)
	jsonLog     = regexp.MustCompile(`^\s*\{\s*"(level|ts|time|timestamp|msg|severity)"|"auditID"`)
	logLine     = regexp.MustCompile(`(?m)^([IWEF]\d{4} \d\d:|\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:|time=")`)
	table       = regexp.MustCompile(`(?m)^(NAMESPACE|NAME|LAST SEEN) {2,}[A-Z]`)
	description = regexp.MustCompile(`(?m)^Name: +\S+\s*\n(Namespace|Labels|Roles): `)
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
	if start := dataStart(head); start >= 0 && len(logLine.FindAllStringIndex(head[:start], maxLogPreamble+1)) <= maxLogPreamble {
		data := head[start:]
		first, _ := cutLine(data)
		if startsJSON(data) {
			if !jsonLog.MatchString(first[:min(len(first), 256)]) && jsonType.MatchString(data) {
				return Objects
			}
		} else if yamlType.MatchString(data) {
			return Objects
		}
	}
	switch head = head[:min(len(head), 1024)]; {
	case description.MatchString(head):
		return Description
	case table.MatchString(head):
		return Table
	}
	return Text
}
