package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/analyzer/anonymize"
	"github.com/firstgate/firstgate/analyzer/render"
	"github.com/firstgate/firstgate/analyzer/timeline"
)

func init() { commands = append(commands, newTimeline) }

type timelineFlags struct {
	engine engineFlags
	output outputFlags
}

func newTimeline() *cobra.Command {
	var t timelineFlags
	cmd := &cobra.Command{
		Use:   "timeline INPUT...",
		Short: "Merge snapshots of a cluster into a timeline of its startup",
		Long: `Show when each gate first passed, counted from the cluster's creation, what fell
back afterwards, and the critical path: the chain of waits that set the total.

An INPUT is one snapshot: a bundle, a file of reports saved with -o json, the log
of the create command, or - for standard input. Their order does not matter. A
cluster with a new UID starts a new timeline.`,
		Example: `  firstgate timeline dump.tar.gz
  firstgate timeline create.log dump-*.tar.gz -o html > startup.html
  firstgate timeline reports/*.json -o json`,
		Args: cobra.MatchAll(cobra.MinimumNArgs(1), onceStdin),
		RunE: t.run,
	}
	t.engine.registerSnapshots(cmd)
	t.output.registerFor(cmd, "list every gate, not only the milestones", render.TimelineFormats())
	return cmd
}

func (t *timelineFlags) run(cmd *cobra.Command, names []string) error {
	var inputs []timeline.Input
	var reports []*analyzer.Report
	var absent error
	found := false
	for _, name := range names {
		snapshots, err := t.engine.snapshots(cmd, name)
		if err != nil {
			return err
		}
		for _, s := range snapshots {
			// A cluster may be too young or too old for some snapshots.
			err := keepCluster(s.report, t.engine.cluster)
			absent, found = cmp.Or(absent, err), found || err == nil
			inputs, reports = append(inputs, timeline.Input{Name: s.name, Report: s.report}), append(reports, s.report)
		}
	}
	if !found {
		return absent
	}
	if t.output.anonymize {
		a := anonymize.New()
		a.Reports(reports...)
		for i := range inputs {
			inputs[i].Name = a.Input(inputs[i].Name)
		}
	}
	merged := timeline.Merge(inputs...)
	merged.Version = buildVersion()
	return render.WriteTimeline(cmd.OutOrStdout(), t.output.format, merged, t.output.options())
}
