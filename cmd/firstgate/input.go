package main

import (
	"github.com/spf13/cobra"

	"github.com/firstgate/firstgate/bundle"
)

// inputFlags are the flags of every command that reads a bundle.
type inputFlags struct{ limits bundle.Limits }

func (i *inputFlags) register(cmd *cobra.Command) {
	flags, defaults := cmd.Flags(), bundle.DefaultLimits()
	flags.Int64Var(&i.limits.UnpackedBytes, "max-unpacked", defaults.UnpackedBytes, "limit on unpacked bytes")
	flags.Int64Var(&i.limits.Entries, "max-entries", defaults.Entries, "limit on files")
	flags.Int64Var(&i.limits.Nesting, "max-nesting", defaults.Nesting, "limit on archives inside archives")
	flags.Int64Var(&i.limits.DocumentBytes, "max-document", defaults.DocumentBytes, "limit on the bytes of one YAML or JSON file")
	flags.Int64Var(&i.limits.Depth, "max-depth", defaults.Depth, "limit on the depth of one object")
	flags.Int64Var(&i.limits.AliasNodes, "max-alias-nodes", defaults.AliasNodes, "limit on what YAML aliases expand to")
}

func (i *inputFlags) open(cmd *cobra.Command, inputs []string, options bundle.Options) (*bundle.Bundle, error) {
	options.Limits, options.Stdin = i.limits, cmd.InOrStdin()
	return bundle.Open(cmd.Context(), inputs, options)
}
