package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// nameAsPlugin makes help and errors say "kubectl firstgate" where the binary is called kubectl-firstgate,
// the name under which both kubectl and oc find it.
func nameAsPlugin(root *cobra.Command) {
	for _, client := range []string{"kubectl", "oc"} {
		if strings.HasPrefix(filepath.Base(os.Args[0]), client+"-") {
			root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: client + " " + root.Name()}
			renameExamples(root, root.DisplayName())
		}
	}
}

func renameExamples(cmd *cobra.Command, name string) {
	cmd.Example = strings.ReplaceAll(cmd.Example, " firstgate ", " "+name+" ")
	for _, child := range cmd.Commands() {
		renameExamples(child, name)
	}
}
