package main

import (
	"io"
	"os"
	"testing"
)

// BenchmarkAnalyze runs the whole command. FIRSTGATE_BENCH names another input, to profile it.
func BenchmarkAnalyze(b *testing.B) {
	input := os.Getenv("FIRSTGATE_BENCH")
	if input == "" {
		input = "../../testdata/corpus/hypershift/healthy.txtar"
	}
	b.ReportAllocs()
	for b.Loop() {
		root := newRoot()
		root.SetArgs([]string{input, "--fail-on", "never"})
		root.SetOut(io.Discard)
		if err := root.Execute(); err != nil {
			b.Fatal(err)
		}
	}
}
