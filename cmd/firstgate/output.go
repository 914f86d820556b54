package main

import (
	"os"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/analyzer/render"
)

// outputFlags choose how a report is written.
type outputFlags struct {
	format  string
	verbose bool
}

func (o *outputFlags) register(cmd *cobra.Command) {
	choiceVar(cmd, &o.format, "output", "o", "format", render.Formats()...)
	cmd.Flags().BoolVarP(&o.verbose, "verbose", "v", false, "list every gate and finding")
}

func (o *outputFlags) write(cmd *cobra.Command, report *analyzer.Report) error {
	options := terminal()
	options.Verbose = o.verbose
	return render.Write(cmd.OutOrStdout(), o.format, report, options)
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
