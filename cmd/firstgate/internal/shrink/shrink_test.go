package shrink

import (
	"os"
	"testing"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/rules"
)

func builtin(tb testing.TB) *analyzer.Analyzer {
	tb.Helper()
	packs, err := rules.Builtin()
	if err != nil {
		tb.Fatal(err)
	}
	a, err := analyzer.New(packs...)
	if err != nil {
		tb.Fatal(err)
	}
	return a
}

func shrunk(tb testing.TB, a *analyzer.Analyzer, input string) *Case {
	tb.Helper()
	b, err := bundle.Open(tb.Context(), []string{input}, Wants(a, nil))
	if err != nil {
		tb.Fatal(err)
	}
	others, err := Survey(tb.Context(), []string{input}, bundle.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	c, err := Shrink(tb.Context(), Job{Analyzer: a, Bundle: b, Report: a.Analyze(b, analyzer.Options{}), Others: others})
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func BenchmarkLabDump(b *testing.B) {
	const dump = "../../../../../shared/bundles/lab/instance-quota.tar.gz"
	if _, err := os.Stat(dump); err != nil {
		b.Skip(err)
	}
	a := builtin(b)
	for b.Loop() {
		b.ReportMetric(float64(len(shrunk(b, a, dump).Files.Txtar(""))), "bytes")
	}
}
