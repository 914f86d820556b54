package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/view"
)

// scopeFlags are the flags of every command that looks around a bundle as `oc` would.
type scopeFlags struct {
	input inputFlags
	view.Scope
}

const browsingExitCodes = `The exit code is 0 for an answer, 1 if the bundle shows that what was named did
not exist, and 2 if it was not collected or the usage is wrong.`

func (s *scopeFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&s.Namespace, "namespace", "n", "", "look in this namespace, not in the cluster's own")
	flags.BoolVarP(&s.AllNamespaces, "all-namespaces", "A", false, "look in every namespace")
	flags.BoolVar(&s.Guest, "guest", false, "look inside the hosted or workload cluster")
	flags.StringVar(&s.Cluster, "cluster", "", "look at the cluster `[NS/]NAME`, where the bundle holds several")
	s.input.register(cmd)
	completeFlag(cmd, "namespace", s.completeNamespaces)
	completeFlag(cmd, "cluster", completeClusters)
}

// open loads what the packs read besides, so that ages count from the same time as in a report.
func (s *scopeFlags) open(cmd *cobra.Command, input string, options bundle.Options) (*bundle.Bundle, error) {
	a, err := new(engineFlags).analyzer()
	if err != nil {
		return nil, err
	}
	own, packs := options.Keep, a.Wants().Keep
	options.Keep = func(kind bundle.Kind) bool { return own == nil || own(kind) || packs(kind) }
	return s.input.open(cmd, []string{input}, options)
}

func (s *scopeFlags) view(cmd *cobra.Command, input string, keep func(bundle.Kind) bool) (*view.View, error) {
	b, err := s.open(cmd, input, bundle.Options{Keep: keep})
	if err != nil {
		return nil, err
	}
	return view.New(b, s.scope(), cmd.ErrOrStderr())
}

// scope lets -A win over -n, as `oc` does.
func (s *scopeFlags) scope() view.Scope {
	scope := s.Scope
	if scope.AllNamespaces {
		scope.Namespace = ""
	}
	return scope
}

// needsInput checks the number of arguments, of which the first is the bundle. A negative most allows any number.
func needsInput(most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 || (most >= 0 && len(args) > most) {
			example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
			return fmt.Errorf("use `%s`, as in `%s`", strings.TrimSuffix(cmd.UseLine(), " [flags]"), example)
		}
		return nil
	}
}

// browsing masks a command's error, which may quote the bundle, and gives "there was none" its own exit code.
func browsing(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		err := run(cmd, args)
		if err == nil {
			return nil
		}
		message := strings.ReplaceAll(analyzer.Mask(err.Error()), "\n", "\n"+cmd.Root().Name()+": ")
		if view.OnlyAbsent(err) {
			cmd.PrintErrln(cmd.Root().Name()+":", message)
			return errReached
		}
		return errors.New(message)
	}
}
