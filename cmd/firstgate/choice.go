package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag that takes one of a few words, so that a wrong one is refused before any input is read.
type choice struct {
	value *string
	words []string
}

// choiceVar adds such a flag, with its completion. The first word is the default.
func choiceVar(cmd *cobra.Command, value *string, name, shorthand, usage string, words ...string) {
	*value = words[0]
	cmd.Flags().VarP(choice{value, words}, name, shorthand, usage+": "+strings.Join(words, "|"))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

func (c choice) String() string { return *c.value }

func (c choice) Type() string { return "string" }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return errors.New("use one of " + strings.Join(c.words, ", "))
	}
	*c.value = word
	return nil
}
