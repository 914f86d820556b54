package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/logs"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/view"
)

func init() { commands = append(commands, newLogs) }

type logsFlags struct {
	scopeFlags
	query                       logs.Query
	byLabel, pattern, sinceTime string
	ignoreCase                  bool
}

func newLogs() *cobra.Command {
	var l logsFlags
	cmd := &cobra.Command{
		Use:   "logs INPUT [POD | KIND/NAME] [CONTAINER]",
		Short: "Print or search a bundle's logs",
		Long: `Print a container's log as oc logs would, with secrets masked, or search logs with
--grep. KIND is deployment, statefulset, daemonset, replicaset, job, service or
node. With nothing named, --grep searches every log; without it, they are listed.

` + browsingExitCodes + ` A search that
finds nothing gives 1.`,
		Example: `  firstgate logs dump.tar.gz deployment/control-plane-operator --tail 200
  firstgate logs dump.tar.gz etcd-0 -c etcd --previous
  firstgate logs dump.tar.gz --grep 'x509|certificate' --since 10m`,
		Args:              needsInput(3),
		ValidArgsFunction: l.completeLogs,
		RunE: browsing(func(cmd *cobra.Command, args []string) error {
			if err := l.parse(cmd, args[1:]); err != nil {
				return err
			}
			return logs.Print(cmd.OutOrStdout(), cmd.ErrOrStderr(), logs.Input{
				Once: isStream(args[0]),
				Open: func(options bundle.Options) (*bundle.Bundle, error) { return l.open(cmd, args[0], options) },
			}, l.query)
		}),
	}
	l.register(cmd)
	flags, q := cmd.Flags(), &l.query
	flags.StringVarP(&q.Container, "container", "c", "", "print this container's log")
	flags.BoolVarP(&q.Previous, "previous", "p", false, "print the log of the container's run before the last")
	flags.IntVar(&q.Tail, "tail", -1, "print only the last `N` lines")
	flags.DurationVar(&q.Since, "since", 0, "print only the lines of this `duration` before the capture, such as 10m")
	flags.StringVar(&l.sinceTime, "since-time", "", "print only the lines from this `time` on (RFC 3339)")
	flags.StringVar(&l.pattern, "grep", "", "print the lines that match this `regexp`, each with its file and line")
	flags.BoolVarP(&l.ignoreCase, "ignore-case", "i", false, "let --grep ignore case")
	flags.StringVarP(&l.byLabel, "selector", "l", "", "print the logs of the pods with these labels")
	flags.StringVar(&q.File, "file", "", "print the log at this `path` inside the bundle, or whose path ends so")
	flags.BoolVar(&q.AllContainers, "all-containers", false, "print the logs of all containers of a pod")
	flags.BoolVar(&q.AllPods, "all-pods", false, "print the logs of all pods of a workload")
	flags.BoolVar(&q.Prefix, "prefix", false, "put the pod and container before each line")
	cmd.MarkFlagsMutuallyExclusive("since", "since-time")
	cmd.MarkFlagsMutuallyExclusive("container", "all-containers")
	cmd.MarkFlagsMutuallyExclusive("file", "selector")
	completeFlag(cmd, "container", l.completeContainers)
	return cmd
}

func (l *logsFlags) parse(cmd *cobra.Command, args []string) (err error) {
	q := &l.query
	q.Scope = l.scope()
	if len(args) > 0 {
		q.Target = logTarget(args[0])
	}
	switch {
	case len(args) > 0 && (q.Target.Name == "" || q.Target.Word == ""):
		return fmt.Errorf("%q is neither POD nor KIND/NAME", args[0])
	case len(args) > 0 && (l.byLabel != "" || q.File != ""):
		return errors.New("name a pod, or use --selector or --file, but not both")
	case len(args) == 2 && q.Container != "":
		return errors.New("name the container once")
	case len(args) == 2:
		q.Container = args[1]
	}
	if q.Tail < -1 || q.Since < 0 {
		return errors.New("--tail and --since cannot be negative")
	}
	if l.sinceTime != "" {
		if q.SinceTime, err = time.Parse(time.RFC3339, l.sinceTime); err != nil {
			return errors.New("--since-time: use RFC 3339, such as 2026-10-28T21:58:01Z")
		}
	}
	if cmd.Flags().Changed("grep") {
		if l.ignoreCase {
			l.pattern = "(?i)" + l.pattern
		}
		if q.Grep, err = logs.Compile(l.pattern); err != nil {
			return fmt.Errorf("--grep: %w", err)
		}
	}
	q.Selector, err = view.ParseFilter(l.byLabel, "")
	return err
}

func logTarget(arg string) view.Request {
	if word, name, found := strings.Cut(arg, "/"); found {
		return view.Request{Word: word, Name: name}
	}
	return view.Request{Word: "pod", Name: arg}
}

// isStream reports whether an input can be read only once.
func isStream(input string) bool {
	info, err := os.Stat(input)
	return input == "-" || (err == nil && !info.IsDir() && !info.Mode().IsRegular())
}
