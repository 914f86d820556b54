package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestCorpus runs the project's own cases through the test command.
func TestCorpus(t *testing.T) {
	dir := filepath.Join("..", "..", "testdata")
	if _, err := os.Stat(dir); err != nil {
		t.Skip(err)
	}
	var out strings.Builder
	root := newRoot()
	root.SetArgs([]string{"test", dir})
	root.SetOut(&out)
	root.SetErr(&out)
	if err := root.Execute(); err != nil {
		t.Errorf("%v\n%s", err, &out)
	}
}
