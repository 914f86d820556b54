//go:build manual

package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// The release builds this command to write the man pages, and ships a binary without it.
func init() { commands = append(commands, newManual) }

func newManual() *cobra.Command {
	return &cobra.Command{
		Use: "manual DIR", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			root := cmd.Root()
			root.DisableAutoGenTag = true
			return doc.GenManTree(root, &doc.GenManHeader{Source: "firstgate " + root.Version, Manual: "firstgate manual"}, args[0])
		},
	}
}
