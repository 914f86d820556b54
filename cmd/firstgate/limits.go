package main

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/firstgate/firstgate/bundle"
)

func init() { commands = append(commands, newLimitsTopic) }

func newLimitsTopic() *cobra.Command {
	return &cobra.Command{
		Use:   "limits",
		Short: "The limits on an input, and the flags that raise them",
		Long: `Every command that reads a bundle takes these flags. Past one of the first two
it refuses the input. Past another it lists that file as a problem, and goes on.

` + limitFlags(&bundle.Limits{}).FlagUsages(),
	}
}

func limitFlags(limits *bundle.Limits) *pflag.FlagSet {
	*limits = bundle.DefaultLimits()
	flags := pflag.NewFlagSet("limits", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Var((*size)(&limits.UnpackedBytes), "max-unpacked", "unpacked bytes of all inputs")
	flags.Var((*count)(&limits.Entries), "max-entries", "files and folders in all inputs")
	flags.Var((*count)(&limits.Nesting), "max-nesting", "archives inside archives")
	flags.Var((*size)(&limits.DocumentBytes), "max-document", "bytes of one YAML or JSON file")
	flags.Var((*count)(&limits.Depth), "max-depth", "levels in one object")
	flags.Var((*count)(&limits.AliasNodes), "max-alias-nodes", "nodes from YAML aliases in one file")
	return flags
}

// size is a flag that takes bytes, with or without a unit.
type size int64

func (s *size) Type() string { return "size" }

func (s *size) String() string {
	return strings.NewReplacer(".0", "", " ", "").Replace(humanize.IBytes(uint64(*s)))
}

func (s *size) Set(text string) error {
	n, err := humanize.ParseBytes(text)
	if err != nil || n == 0 || n > math.MaxInt64/4 {
		return errors.New("use a size such as 500MB or 20GiB")
	}
	*s = size(n)
	return nil
}

// count is a flag that takes a number above 0.
type count int64

func (c *count) Type() string { return "int" }

func (c *count) String() string { return strconv.FormatInt(int64(*c), 10) }

func (c *count) Set(text string) error {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 1 {
		return errors.New("use a whole number above 0")
	}
	*c = count(n)
	return nil
}
