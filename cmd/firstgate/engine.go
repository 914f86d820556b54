package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/rules"
)

// engineFlags are the flags of every command that analyzes a bundle.
type engineFlags struct {
	input   inputFlags
	options analyzer.Options
	cluster string
}

func (e *engineFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&e.cluster, "cluster", "", "report on the cluster `[NS/]NAME` alone")
	flags.Func("at", "judge the bundle as of this `time` (RFC 3339), not its capture time", func(text string) (err error) {
		if e.options.At, err = time.Parse(time.RFC3339, text); err != nil {
			return errors.New("use RFC 3339, such as 2026-10-28T21:58:01Z")
		}
		return nil
	})
	e.input.register(cmd)
}

func (e *engineFlags) analyzer() (*analyzer.Analyzer, error) {
	packs, err := rules.Builtin()
	if err != nil {
		return nil, err
	}
	return analyzer.New(packs...)
}

// analyze reads the inputs as one capture. It fails where they hold nothing to analyze.
func (e *engineFlags) analyze(cmd *cobra.Command, inputs []string) (*analyzer.Report, error) {
	a, err := e.analyzer()
	if err != nil {
		return nil, err
	}
	b, err := e.input.open(cmd, inputs, a.Wants())
	if err != nil {
		return nil, err
	}
	report := a.Analyze(b, e.options)
	if len(report.Clusters) == 0 {
		return nil, nothingToAnalyze(inputs, report.Bundle.Problems)
	}
	return report, keepCluster(report, e.cluster)
}

func nothingToAnalyze(inputs []string, problems []analyzer.Problem) error {
	const shown = 5
	lines := []string{fmt.Sprintf("nothing to analyze in %s: expected a must-gather or support bundle, the output of "+
		"`hypershift dump cluster` or `oc get -o yaml`, or the log of `hypershift create cluster`", strings.Join(inputs, ", "))}
	for _, problem := range problems[:min(len(problems), shown)] {
		lines = append(lines, "  "+strings.TrimPrefix(problem.File+": "+problem.Message, ": "))
	}
	if more := len(problems) - shown; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", more))
	}
	return errors.New(strings.Join(lines, "\n"))
}

// keepCluster drops the subjects that --cluster does not name.
func keepCluster(report *analyzer.Report, wanted string) error {
	var names []string
	report.Clusters = slices.DeleteFunc(report.Clusters, func(c analyzer.Cluster) bool {
		name := strings.TrimPrefix(c.Namespace+"/"+c.Name, "/")
		names = append(names, name)
		return wanted != "" && wanted != name && wanted != c.Name
	})
	if len(report.Clusters) == 0 {
		slices.Sort(names)
		return fmt.Errorf("no cluster is called %s; the bundle holds %s", wanted, strings.Join(names, ", "))
	}
	return nil
}
