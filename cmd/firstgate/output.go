package main

import (
	"os"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/analyzer/anonymize"
	"github.com/firstgate/firstgate/analyzer/render"
)

// outputFlags choose how a report is written.
type outputFlags struct {
	format    string
	verbose   bool
	anonymize bool
}

func (o *outputFlags) register(cmd *cobra.Command) {
	o.registerFor(cmd, "list every gate and finding", render.Formats())
}

func (o *outputFlags) registerFor(cmd *cobra.Command, verbose string, formats []string) {
	choiceVar(cmd, &o.format, "output", "o", "format", formats...)
	cmd.Flags().BoolVarP(&o.verbose, "verbose", "v", false, verbose)
	cmd.Flags().BoolVar(&o.anonymize, "anonymize", false, "replace names, hosts, addresses and cloud ids by stand-ins")
}

func (o *outputFlags) write(cmd *cobra.Command, report *analyzer.Report) error {
	if report.Version = buildVersion(); o.anonymize {
		anonymize.New().Reports(report)
	}
	options := o.options()
	if failOn := cmd.Flag("fail-on"); failOn != nil {
		options.FailOn = analyzer.Verdict(failOn.Value.String())
	}
	return render.Write(cmd.OutOrStdout(), o.format, report, options)
}

func (o *outputFlags) options() render.Options {
	options := terminal()
	options.Verbose = o.verbose
	return options
}

func (o *outputFlags) snapshotOptions() render.SnapshotOptions {
	return render.SnapshotOptions{Options: o.options(), Anonymize: o.anonymize, Version: buildVersion()}
}

// terminal describes standard output. A pipe gets no colour, and no wrapping unless COLUMNS is set.
func terminal() (options render.Options) {
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil {
		options.Width, options.Color = width, os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		options.Width = columns
	}
	return options
}
