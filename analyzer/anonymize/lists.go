package anonymize

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"
)

//go:embed lists.txt
var listsText string

type set map[string]bool

// lists holds the sections of lists.txt.
var lists = sync.OnceValue(func() (l struct{ words, public, shared, sureEndings, endings, extensions, fieldRoots set }) {
	sections := map[string]set{}
	var current set
	for line := range strings.Lines(listsText) {
		if name, found := strings.CutPrefix(line, "["); found {
			current = set{}
			sections[strings.TrimRight(name, "]\r\n")] = current
		} else if !strings.HasPrefix(line, "#") {
			for _, word := range strings.Fields(line) {
				current[word] = true
			}
		}
	}
	l.words, l.public, l.shared, l.extensions = sections["words"], sections["public"], sections["shared"], sections["extensions"]
	l.sureEndings, l.endings, l.fieldRoots = sections["sure endings"], sections["endings"], sections["field roots"]
	return l
})

var (
	// region is a cloud's region or zone.
	region = pattern(`(?i)\b(?:(?:us|eu|ap|ca|sa|me|af|il|cn|mx|asia|europe)(?:-gov)?-(?:north|south|east|west|central)+-?\d+(?:-?[a-f])?|` +
		`(?:north|south|east|west|central)+(?:us|europe|asia|india)\d?)\b`)
	counter         = pattern(`^(?:\d{1,3}|[a-f]|[vz]\d(?:(?:alpha|beta)\d)?)$`)
	systemNamespace = pattern(`^(?:openshift|kube|open-cluster-management|cattle)(?:-|$)|^cap[a-z0-9]{1,5}(?:-[a-z-]+)?-system$|^(?:local-cluster|default|hypershift)$`)
)

// common reports whether a name is one word that any cluster has. It tells nothing, and replacing it would garble all else.
func common(name string) bool { return lists().words[strings.ToLower(name)] }

// pattern compiles on first use, which most runs never come to.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
