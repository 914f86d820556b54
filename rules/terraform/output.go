package terraform

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
)

// eventLag is how long before the condition a runner's event about the same Job can come.
const eventLag = 5 * time.Minute

var (
	errorLine   = regexp.MustCompile(`^(?:│ )?Error: (.+)`)
	addressLine = regexp.MustCompile(`^with (\S+?),?$`)
	// excerpt is the source code that Terraform shows between an error's summary and its detail.
	excerpt    = regexp.MustCompile(`^(on \S+ line \d|\d+: |[├│]|$)`)
	diagnosed  = regexp.MustCompile(`^(╵|Error: |Warning: )|Step (finished|started)`)
	runnerLine = regexp.MustCompile(`Preflight failed|Apply blocked`)
)

// logged fills in the first error that Terraform printed, of which the later ones are often the consequence.
func logged(f *analyzer.Fault, logs []*bundle.Log) bool {
	for _, log := range logs {
		lines := log.Tail()
		for _, hit := range log.Hits() {
			lines = append(lines, hit.First)
		}
		slices.SortStableFunc(lines, func(a, b bundle.Line) int { return a.Number() - b.Number() })
		for _, line := range lines {
			message, failure := line.Message()
			switch match := errorLine.FindStringSubmatch(message); {
			case match != nil:
				f.Detail, f.Evidence = match[1], []bundle.Citation{line.Cite()}
				elaborate(f, line, log.Tail())
			case runnerLine.MatchString(message):
				f.Detail, f.Evidence = strings.TrimSuffix(message+": "+failure, ": "), []bundle.Citation{line.Cite()}
			default:
				continue
			}
			f.Log = log
			return true
		}
	}
	return false
}

// elaborate adds the resource and the first line of detail that follow an error's summary.
func elaborate(f *analyzer.Fault, first bundle.Line, tail []bundle.Line) {
	if len(tail) == 0 || tail[0].Number() > first.Number()+1 {
		return
	}
	var address string
	for _, line := range tail {
		message, _ := line.Message()
		text := strings.TrimSpace(strings.TrimPrefix(message, "│"))
		if match := addressLine.FindStringSubmatch(text); line.Number() > first.Number() && match != nil {
			address = " (" + match[1] + ")"
		} else if line.Number() > first.Number() && !excerpt.MatchString(text) {
			if !diagnosed.MatchString(text) {
				f.Detail, f.Evidence = strings.TrimRight(f.Detail, ".")+": "+text, append(f.Evidence, line.Cite())
			}
			break
		}
	}
	if address != "" {
		f.Detail = strings.TrimRight(f.Detail, ".") + address
	}
}

// terminated fills in the error from the runner's termination message, which is JSON.
func terminated(f *analyzer.Fault, pod *bundle.Object) bool {
	for _, status := range pod.Get("status.containerStatuses").Items() {
		message := status.Get("state.terminated.message")
		tail := strings.TrimSpace(gjson.Get(message.String(), "error.tail").Str)
		if tail == "" || f.Detail != "" {
			continue
		}
		f.Detail, f.Evidence = tail, []bundle.Citation{message.Cite()}
		for line := range strings.Lines(tail) {
			if match := errorLine.FindStringSubmatch(line); match != nil {
				f.Detail = match[1]
				break
			}
		}
		// The quote must hold the error, which lies far into the message.
		const opening = 40
		plain, _, _ := strings.Cut(f.Detail, `"`)
		if at := strings.Index(message.String(), plain); at > opening {
			f.Evidence[0].Quote = message.String()[:opening] + " … " + message.String()[at:]
		}
		return true
	}
	return false
}
