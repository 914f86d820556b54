package shrink

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/firstgate/firstgate/analyzer"
)

// subjectsOf keeps the subjects that the job is about.
func (j *Job) subjectsOf(report *analyzer.Report) *analyzer.Report {
	narrowed := *report
	narrowed.Clusters = slices.DeleteFunc(slices.Clone(report.Clusters), func(c analyzer.Cluster) bool {
		return j.Partial && !slices.ContainsFunc(j.Report.Clusters, func(wanted analyzer.Cluster) bool {
			return c.Kind == wanted.Kind && c.Namespace == wanted.Namespace && c.Name == wanted.Name
		})
	})
	return &narrowed
}

// essence is what a case promises: verdicts, first unmet stages and causes. Without names, it is the same after anonymizing.
func essence(report *analyzer.Report, names bool) string {
	name := func(text string) string {
		if names {
			return "/" + text
		}
		return ""
	}
	var subjects []string
	for _, c := range report.Clusters {
		var causes []string
		for _, f := range c.Findings {
			if f.Role == analyzer.Cause {
				causes = append(causes, f.Rule+" "+f.Object.Kind+name(f.Object.Name))
			}
		}
		subjects = append(subjects, fmt.Sprintf("  %s%s: %s %s %v\n", c.Kind, name(c.Name), c.Verdict, c.FirstUnmet, causes))
	}
	slices.Sort(subjects)
	return strings.Join(subjects, "")
}

// diagnosis is what no step may change. Beyond the essence it holds the words and evidence of each cause, so that it stays
// right for the same reason, and the gates and gaps, so that what was not collected does not come to look absent, or the reverse.
func diagnosis(report *analyzer.Report) string {
	var text strings.Builder
	text.WriteString(essence(report, true))
	for _, c := range report.Clusters {
		fmt.Fprintln(&text, c.Summary, c.RestsOnPatience, c.Missing, gateStatuses(&c))
		lead := c.Lead()
		for i, f := range c.Findings {
			if f.Role != analyzer.Cause && lead != &c.Findings[i] {
				continue
			}
			fmt.Fprintln(&text, f.Rule, f.Summary, f.Trail, min(1, len(f.Siblings)), len(f.Evidence) > 0 && isLog(f.Evidence[0]))
		}
	}
	for _, problem := range report.Bundle.Problems {
		if problem.File == "" {
			text.WriteString(problem.Message)
		}
	}
	return text.String()
}

func isLog(e analyzer.Evidence) bool { return strings.Contains(e.File, ".log") }

// gateStatuses gives the statuses that each gate's instances have. Of thirty alike, one is enough.
func gateStatuses(c *analyzer.Cluster) map[string][]analyzer.Status {
	statuses := map[string][]analyzer.Status{}
	for _, g := range c.Gates {
		if id, _, _ := strings.Cut(g.ID, ":"); !slices.Contains(statuses[id], g.Status) {
			statuses[id] = append(statuses[id], g.Status)
			slices.Sort(statuses[id])
		}
	}
	return statuses
}

// drift lists the gates that differ between two reports with the same subjects.
func drift(before, after *analyzer.Report) (gates []string) {
	for i := range before.Clusters {
		was, is := gateStatuses(&before.Clusters[i]), gateStatuses(&after.Clusters[i])
		for _, id := range slices.Sorted(maps.Keys(was)) {
			if !slices.Equal(was[id], is[id]) {
				gates = append(gates, id)
			}
		}
	}
	return gates
}
