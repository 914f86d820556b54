package main

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/printer"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/view"
)

func init() { commands = append(commands, newGet) }

type getFlags struct {
	scopeFlags
	print            printer.Options
	byLabel, byField string
}

func newGet() *cobra.Command {
	var g getFlags
	cmd := &cobra.Command{
		Use:   "get INPUT [KIND[,KIND] [NAME...] | KIND/NAME...]",
		Short: "Show a bundle's objects as `oc get` would",
		Long: `Show a bundle's objects as oc get would, with ages counted from the capture time
and secrets masked. With no KIND, list the kinds that the bundle holds.

With no -n, it looks in the namespace that holds the kind for the cluster at hand.

` + browsingExitCodes,
		Example: `  firstgate get dump.tar.gz hc,np
  firstgate get dump.tar.gz pods -l app=etcd -o wide
  firstgate get dump.tar.gz cpc etcd -o yaml
  firstgate get dump.tar.gz co --guest
  firstgate get dump.tar.gz hcp -o jsonpath='{.items[*].status.conditions[?(@.status=="False")].type}'`,
		Args:              needsInput(-1),
		ValidArgsFunction: g.completeObjects,
		RunE: browsing(func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return g.listKinds(cmd, args[0])
			}
			return g.get(cmd, args[0], args[1:])
		}),
	}
	g.register(cmd)
	registerPrinter(cmd, &g.print)
	flags := cmd.Flags()
	flags.StringVarP(&g.byLabel, "selector", "l", "", "select by label, as in app=etcd or 'app in (a,b)'")
	flags.StringVar(&g.byField, "field-selector", "", "select by field, as in status.phase!=Running")
	flags.StringVar(&g.print.SortBy, "sort-by", "", "sort by the field at this `JSONPath`")
	flags.BoolVar(&g.print.ShowLabels, "show-labels", false, "add a column of labels")
	return cmd
}

func registerPrinter(cmd *cobra.Command, options *printer.Options) {
	cmd.Flags().StringVarP(&options.Output, "output", "o", "", "format: wide|yaml|json|name|jsonpath=TEMPLATE|custom-columns=HEADER:PATH,...")
	cmd.Flags().BoolVar(&options.NoHeaders, "no-headers", false, "leave out the header of a table")
	completeFlag(cmd, "output", completeFormats)
}

func (g *getFlags) get(cmd *cobra.Command, input string, args []string) error {
	requests, badArguments := view.ParseRequests(args)
	filter, badFilter := view.ParseFilter(g.byLabel, g.byField)
	p, badFormat := printer.New(g.print)
	if err := cmp.Or(badArguments, badFilter, badFormat); err != nil {
		return err
	}
	var words []string
	for _, request := range requests {
		words = append(words, request.Word)
	}
	v, err := g.view(cmd, input, view.Keep(words...))
	if err != nil {
		return err
	}
	objects, missing := v.Get(requests, filter)
	if len(objects) == 0 && missing != nil {
		return missing // an empty List would say that none exist
	}
	return errors.Join(missing, p.Print(cmd.OutOrStdout(), printer.Listing{
		Objects: objects, Now: v.Bundle.CapturedAt(), Single: len(requests) == 1 && requests[0].Name != "",
		WithNamespace: g.AllNamespaces, WithKind: len(slices.Compact(words)) > 1,
	}))
}

func (g *getFlags) listKinds(cmd *cobra.Command, input string) error {
	v, err := g.view(cmd, input, nil)
	if err != nil {
		return err
	}
	namespace := cmp.Or(v.Namespace, bundle.AllNamespaces)
	if len(v.Graph.Kinds(namespace)) == 0 {
		v.NoteProblems(v.Bundle.Problems())
		return errors.New("not collected: the bundle holds no object there")
	}
	_, err = io.WriteString(cmd.OutOrStdout(), printer.Kinds(v.Graph, namespace))
	return err
}
