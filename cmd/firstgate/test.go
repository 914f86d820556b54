package main

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/firstgate/firstgate/cmd/firstgate/internal/corpus"
)

func init() { commands = append(commands, newTest) }

// testFlags are the flags of the commands that run cases.
type testFlags struct {
	engine                 engineFlags
	run                    *regexp.Regexp
	update, verbose, print bool
}

func newTest() *cobra.Command {
	var t testFlags
	cmd := &cobra.Command{
		Use:   "test PATH...",
		Short: "Run a regression corpus",
		Long: `Run the cases in folders or files, and compare each report with what its case
expects. A case is a NAME.txtar file, such as shrink writes, or any bundle with
a NAME.expect.yaml file beside it. docs/corpus.md gives the format.

The exit code is 1 if a case failed, and 2 if there is none.`,
		Example: `  firstgate test corpus/
  firstgate test corpus/ --run etcd --update
  firstgate test corpus/etcd.txtar --run 'no class' --print | firstgate - -v`,
		Args: cobra.MinimumNArgs(1),
		RunE: t.test,
	}
	flags := cmd.Flags()
	flags.Func("run", "run only the cases whose names match this `regexp`", func(text string) (err error) {
		t.run, err = regexp.Compile(text)
		return err
	})
	flags.BoolVar(&t.update, "update", false, "rewrite each expectation that differs from its report")
	flags.BoolVar(&t.print, "print", false, "print the bundle of the first case, with its edits made, and run nothing")
	flags.BoolVarP(&t.verbose, "verbose", "v", false, "list every case")
	t.engine.input.register(cmd)
	return cmd
}

func (t *testFlags) test(cmd *cobra.Command, paths []string) error {
	a, err := t.engine.analyzer()
	if err != nil {
		return err
	}
	found, err := corpus.Find(paths...)
	if err != nil {
		return err
	}
	if len(found.Cases) == 0 {
		return fmt.Errorf("no case in %s: expected NAME.txtar files, or bundles with NAME.expect.yaml beside them", strings.Join(paths, ", "))
	}
	cases := slices.DeleteFunc(found.Cases, func(c corpus.Case) bool { return t.run != nil && !t.run.MatchString(c.Name) })
	if len(cases) == 0 {
		return fmt.Errorf("no case's name matches %s", t.run)
	}
	runner := corpus.NewRunner(a, t.engine.input.limits)
	if t.print {
		text, err := runner.Bundle(cmd.Context(), cases[0])
		if err == nil {
			_, err = cmd.OutOrStdout().Write(text)
		}
		return err
	}
	results := runner.Run(cmd.Context(), cases, runtime.GOMAXPROCS(0))
	if t.update {
		err = corpus.Update(results)
	}
	if err = errors.Join(err, corpus.WriteText(cmd.OutOrStdout(), results, t.verbose)); err == nil && slices.ContainsFunc(results, (*corpus.Result).Failed) {
		return errReached
	}
	return err
}
