package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/reference"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/userpack"
)

func init() { commands = append(commands, newRules) }

func newRules() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "List, explain, check and test rules",
		Long: `List and explain the gates and rules of the built-in packs and of your own, and
check and test your own. docs/packs.md gives the format of a pack.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newRulesList(), newRulesExplain(), newRulesCheck(), newRulesTest())
	return cmd
}

func newRulesList() *cobra.Command {
	var (
		engine engineFlags
		format string
	)
	cmd := &cobra.Command{
		Use:     "list [PACK...]",
		Short:   "List the gates and rules",
		Example: "  firstgate rules list kubernetes\n  firstgate rules list --rules rules/ acme -o markdown",
		RunE: func(cmd *cobra.Command, packs []string) error {
			a, err := engine.analyzer()
			if err != nil {
				return err
			}
			entries, err := reference.OfPacks(a.Reference(), packs)
			if err != nil {
				return err
			}
			return reference.List(cmd.OutOrStdout(), format, entries, terminal().Width)
		},
	}
	engine.registerRules(cmd)
	choiceVar(cmd, &format, "output", "o", "format", "text", "json", "markdown")
	return cmd
}

func newRulesExplain() *cobra.Command {
	var engine engineFlags
	cmd := &cobra.Command{
		Use:   "explain ID",
		Short: "Explain a rule, a gate, a stage, a condition or a reason",
		Long: `Explain a rule or a gate, by its id with or without the pack; a stage; or a
condition, by its type or one of its reasons. Any other text is looked up among
the signatures, and then in all summaries.`,
		Example: `  firstgate rules explain kubernetes/claim-unbound
  firstgate rules explain DefaultSGNotReady
  firstgate rules explain 'api error VcpuLimitExceeded: over the limit'`,
		Args:              needsInput(-1),
		ValidArgsFunction: engine.completeIDs,
		RunE: func(cmd *cobra.Command, words []string) error {
			a, err := engine.analyzer()
			if err != nil {
				return err
			}
			return reference.Explain(cmd.OutOrStdout(), a.Reference(), strings.Join(words, " "), terminal().Width)
		},
	}
	engine.registerRules(cmd)
	return cmd
}

func newRulesCheck() *cobra.Command {
	var engine engineFlags
	cmd := &cobra.Command{
		Use:     "check PATH...",
		Short:   "Check packs, and name the file, line and cause of each fault",
		Example: "  firstgate rules check rules/",
		Args:    needsInput(-1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			engine.rules = slices.Concat(paths, engine.rules)
			a, err := engine.analyzer()
			if err != nil {
				return err
			}
			for _, path := range paths {
				files, err := userpack.Files(path)
				if err != nil {
					return err
				}
				for _, file := range files {
					entries := slices.DeleteFunc(a.Reference(), func(e analyzer.Entry) bool { return !strings.HasPrefix(e.Source, file+":") })
					if _, err := fmt.Fprintln(cmd.OutOrStdout(), strings.TrimSuffix("ok "+file+": "+reference.Count(entries), ": ")); err != nil {
						return err
					}
				}
			}
			return nil
		},
	}
	engine.registerRules(cmd)
	return cmd
}

func newRulesTest() *cobra.Command {
	var t testFlags
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run the examples in packs, and the cases beside them",
		Long: `Check that each signature takes the lines under its fires, and none under its
spares. Then run, with the packs loaded, the cases below each PATH that is a
folder; for a file, those beside it and in the folders cases and testdata beside
it. With no pack, check the examples of the built-in signatures.`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			t.engine.rules = slices.Concat(paths, t.engine.rules)
			if _, err := t.engine.analyzer(); err != nil {
				return err
			}
			cases, err := findCases(cmd, userpack.Cases(paths))
			if err != nil {
				return err
			}
			return t.test(cmd, cases, true)
		},
	}
	t.register(cmd)
	return cmd
}
