package main

import (
	"context"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/logs"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/printer"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/view"
)

// patienceOfTab is how long a completion may read a bundle.
const patienceOfTab = 3 * time.Second

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, complete))
}

// plainWord keeps a name from a bundle out of the shell, whose completion scripts expand what they are given.
var plainWord = regexp.MustCompile(`^[\w.,:/@=+-]+$`)

func offer(words []string, typed string) ([]string, cobra.ShellCompDirective) {
	words = slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, typed) || !plainWord.MatchString(word) })
	slices.Sort(words)
	return slices.Compact(words), cobra.ShellCompDirectiveNoFileComp
}

// peek opens the bundle that is already on the command line. It returns nil where that fails or takes too long.
func (s *scopeFlags) peek(cmd *cobra.Command, args []string, keep func(bundle.Kind) bool) *view.View {
	if len(args) == 0 || isStream(args[0]) {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), patienceOfTab)
	defer cancel()
	cmd.SetContext(ctx)
	cmd.SetErr(io.Discard)
	v, _ := s.view(cmd, args[0], keep) // a completion has nowhere to show an error
	return v
}

func completeInput(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

func completeFormats(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	words, directive := offer(printer.Formats(), typed)
	if len(words) == 1 && strings.HasSuffix(words[0], "=") {
		directive |= cobra.ShellCompDirectiveNoSpace
	}
	return words, directive
}

func completeClusters(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if v := new(scopeFlags).peek(cmd, args, view.Keep()); v != nil {
		for _, cluster := range view.Clusters(v.Bundle) {
			names = append(names, cluster.Name, view.Path(cluster))
		}
	}
	return offer(names, typed)
}

func (s *scopeFlags) completeNamespaces(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if v := s.peek(cmd, args, nil); v != nil {
		for _, kind := range v.Graph.Kinds(bundle.AllNamespaces) {
			names = append(names, view.Namespaces(v.Graph.List(kind, bundle.AllNamespaces))...)
		}
	}
	return offer(names, typed)
}

// namesOf lists the objects that a request could name, each after a prefix.
func (s *scopeFlags) namesOf(cmd *cobra.Command, args []string, word, prefix string) (names []string) {
	if v := s.peek(cmd, args, view.Keep(word)); v != nil {
		objects, _ := v.Get([]view.Request{{Word: word}}, view.Filter{}) // with an error come no names
		for _, o := range objects {
			names = append(names, prefix+o.Name)
		}
	}
	return names
}

func (s *scopeFlags) completeObjects(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	word, _, withKind := strings.Cut(typed, "/")
	switch {
	case len(args) == 0:
		return completeInput(cmd, args, typed)
	case withKind:
		return offer(s.namesOf(cmd, args, word, word+"/"), typed)
	case len(args) > 1 && !strings.Contains(args[1], "/"):
		return offer(s.namesOf(cmd, args, args[1], ""), typed)
	}
	kinds := view.KnownNames()
	if v := s.peek(cmd, args, nil); v != nil {
		kinds = nil
		for _, kind := range v.Graph.Kinds(bundle.AllNamespaces) {
			if kinds = append(append(kinds, view.Plural(kind)), view.ShortNames(kind)...); strings.Contains(typed, ".") {
				kinds = append(kinds, kind.Resource())
			}
		}
	}
	for i, kind := range kinds {
		kinds[i] = typed[:strings.LastIndexByte(typed, ',')+1] + kind
	}
	return offer(kinds, typed)
}

func (s *scopeFlags) completeInvolved(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if v := s.peek(cmd, args, view.Keep("events")); v != nil {
		events, _ := v.Events(view.EventQuery{}) // with an error come no names
		for _, event := range events {
			kind, name := view.Involved(event)
			names = append(names, strings.ToLower(kind)+"/"+name)
		}
	}
	return offer(names, typed)
}

func (l *logsFlags) completeLogs(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	word, _, withKind := strings.Cut(typed, "/")
	switch {
	case len(args) == 2:
		return l.completeContainers(cmd, args, typed)
	case len(args) != 1:
		return completeInput(cmd, args, typed)
	case withKind:
		return offer(l.namesOf(cmd, args, word, word+"/"), typed)
	}
	words, directive := offer(append(l.namesOf(cmd, args, "pod", ""), "deployment/", "statefulset/", "daemonset/", "job/"), typed)
	if len(words) == 1 && strings.HasSuffix(words[0], "/") {
		directive |= cobra.ShellCompDirectiveNoSpace
	}
	return words, directive
}

func (l *logsFlags) completeContainers(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if len(args) > 1 {
		target := logTarget(args[1])
		if v := l.peek(cmd, args, view.Keep(target.Word, "pod")); v != nil {
			objects, _ := v.Get([]view.Request{target}, view.Filter{}) // with an error come no names
			for _, o := range objects {
				names = append(names, logs.Containers(o)...)
			}
		}
	}
	return offer(names, typed)
}
