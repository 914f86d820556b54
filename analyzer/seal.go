package analyzer

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/firstgate/firstgate/analyzer/internal/mask"
	"github.com/firstgate/firstgate/bundle"
)

// The lengths, in characters, to which long text is cut.
const (
	maxSummary = 420
	maxQuote   = 700
	maxContext = 240
)

// listNames records the names that a report may mention in passing.
func (c *Context) listNames(capture *Capture) {
	for _, s := range c.subjects {
		capture.Subjects = append(capture.Subjects, s.ref)
	}
	for _, g := range c.bundle.Graphs() {
		for _, node := range g.List(bundle.Kind{Name: "Node"}, "") {
			capture.Nodes = append(capture.Nodes, node.Name)
		}
	}
}

// Seal makes a report safe to show. Analyze has done so; one that was read from a file needs it.
//
// It masks every string, and only then shortens the long ones: a secret that is cut is no longer recognized.
// It walks by reflection, so that no new field can be forgotten.
func (report *Report) Seal() {
	for i := range report.Clusters {
		for _, finding := range report.Clusters[i].Findings {
			for j := range finding.Evidence {
				finding.Evidence[j].Context = mask.Lines(slices.Clone(finding.Evidence[j].Context))
			}
		}
	}
	maskStrings(reflect.ValueOf(report).Elem(), map[string]string{})
	for i := range report.Clusters {
		cluster := &report.Clusters[i]
		shorten(&cluster.Summary, maxSummary)
		for j := range cluster.Gates {
			shorten(&cluster.Gates[j].Detail, maxSummary)
		}
		for j := range cluster.Findings {
			shorten(&cluster.Findings[j].Summary, maxSummary)
			for k := range cluster.Findings[j].Evidence {
				evidence := &cluster.Findings[j].Evidence[k]
				shorten(&evidence.Quote, maxQuote)
				for l := range evidence.Context {
					shorten(&evidence.Context[l], maxContext)
				}
			}
		}
	}
	for i := range report.Bundle.Problems {
		shorten(&report.Bundle.Problems[i].Message, maxSummary)
	}
}

func maskStrings(v reflect.Value, done map[string]string) {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		text := v.String()
		if _, known := done[text]; !known {
			done[text] = mask.Text(text)
		}
		v.SetString(done[text])
	case kind == reflect.Pointer && !v.IsNil():
		maskStrings(v.Elem(), done)
	case kind == reflect.Slice:
		for i := range v.Len() {
			maskStrings(v.Index(i), done)
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				maskStrings(v.Field(i), done)
			}
		}
	}
}

// shorten cuts the middle, since an error starts with what was tried and ends with why it failed.
// It cuts no name or address in two, since anonymizing would not know the halves.
func shorten(text *string, limit int) {
	if len(*text) <= limit {
		return
	}
	if runes := []rune(*text); len(runes) > limit {
		head, tail := string(runes[:limit/2]), string(runes[len(runes)-limit/2+3:])
		if space := strings.LastIndexByte(head, ' '); space > len(head)-40 && space > 0 {
			head = head[:space]
		} else {
			head = cmp.Or(strings.TrimRightFunc(head, inName), head)
		}
		if space := strings.IndexByte(tail, ' '); space >= 0 && space < 40 {
			tail = tail[space+1:]
		} else {
			tail = cmp.Or(strings.TrimLeftFunc(tail, inName), tail)
		}
		*text = head + " … " + tail
	}
}

func inName(r rune) bool {
	return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._@-", r))
}
