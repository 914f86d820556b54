package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/firstgate/firstgate/cmd/firstgate/internal/printer"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/view"
)

func init() { commands = append(commands, newEvents) }

func newEvents() *cobra.Command {
	var (
		scope   scopeFlags
		options printer.Options
		query   view.EventQuery
		about   string
	)
	cmd := &cobra.Command{
		Use:   "events INPUT",
		Short: "Show a bundle's events in time order",
		Long: `Show a bundle's events as oc events would, the latest last, with ages counted from
the capture time and secrets masked. -o wide adds the time, and the file and line.

With no -n, it looks in all namespaces of the cluster at hand.

The exit code is 0 for an answer, also where there were no events, and 2 if they
were not collected or the usage is wrong.`,
		Example: `  firstgate events dump.tar.gz --types Warning
  firstgate events dump.tar.gz --for pod/etcd-0
  firstgate events dump.tar.gz --guest -n openshift-monitoring`,
		Args:              needsInput(1),
		ValidArgsFunction: completeInput,
		RunE: browsing(func(cmd *cobra.Command, args []string) error {
			for _, name := range query.Types {
				if !strings.EqualFold(name, "Normal") && !strings.EqualFold(name, "Warning") {
					return fmt.Errorf("--types %s: use Normal, Warning or both", name)
				}
			}
			p, err := printer.New(options)
			if err != nil {
				return err
			}
			words := []string{"events"}
			if query.For.Word, query.For.Name, _ = strings.Cut(about, "/"); query.For.Word != "" {
				words = append(words, query.For.Word)
			} else if about != "" {
				return fmt.Errorf("--for %s: use KIND/NAME", about)
			}
			v, err := scope.view(cmd, args[0], view.Keep(words...))
			if err != nil {
				return err
			}
			events, err := v.Events(query)
			if err != nil {
				return err
			}
			return p.Print(cmd.OutOrStdout(), printer.Listing{Objects: events, Now: v.Bundle.CapturedAt(), Timeline: true, WithNamespace: scope.AllNamespaces})
		}),
	}
	scope.register(cmd)
	registerPrinter(cmd, &options)
	cmd.Flags().StringVar(&about, "for", "", "show the events of the object `KIND/NAME`, or of a whole KIND")
	cmd.Flags().StringSliceVar(&query.Types, "types", nil, "show the events of these `types`: Normal,Warning")
	completeFlag(cmd, "for", scope.completeInvolved)
	completeFlag(cmd, "types", cobra.FixedCompletions([]string{"Normal", "Warning"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
