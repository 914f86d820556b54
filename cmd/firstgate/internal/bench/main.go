//go:build unix

// Command bench measures firstgate beside gzip and ripgrep, and prints the table of docs/performance.md.
// `make bench` runs it. It needs the labelled bundles, gzip, tar, rg, python3, and 3 GB of temporary space.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

func main() {
	log.SetFlags(0)
	var s suite
	flag.StringVar(&s.binary, "binary", "bin/firstgate", "the program to measure")
	flag.StringVar(&s.bundles, "bundles", "../shared/bundles", "the labelled bundles")
	flag.IntVar(&s.least.runs, "runs", 7, "how often to run each command, at least; the median counts")
	flag.DurationVar(&s.least.time, "time", 30*time.Second, "how long to measure each row, at least")
	flag.Parse()
	if err := s.print(); err != nil {
		log.Fatal("bench: ", err)
	}
}

type suite struct {
	binary, bundles, scratch string
	least                    effort
}

// row is one comparison.
type row struct {
	work, target string
	// prepare returns firstgate's command, and the one to hold it against.
	prepare func() (ours, other []string, err error)
	met     func(ours, other cost) bool
}

func (s *suite) print() (err error) {
	if _, err := os.Stat(filepath.Join(s.bundles, "multiply")); err != nil {
		return fmt.Errorf("name the labelled bundles with BUNDLES=: %w", err)
	}
	if s.scratch, err = os.MkdirTemp("", "firstgate-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(s.scratch) //nolint:errcheck // the result does not depend on it
	fmt.Printf("%s/%s, %d cores, median of at least %d runs in turn, and %s, for each row\n\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), s.least.runs, s.least.time)
	fmt.Println("| Work | firstgate | Against | Ratio | Target | Met |\n|---|---|---|---|---|---|")
	for _, r := range s.rows() {
		first, second, err := r.prepare()
		if err != nil {
			return fmt.Errorf("%s: %w", r.work, err)
		}
		ours, other, err := sideBySide(s.least, first, second)
		if err != nil {
			return fmt.Errorf("%s: %w", r.work, err)
		}
		met := map[bool]string{true: "yes", false: "no"}[r.met(ours, other)]
		against := other.String()
		if second[0] != s.binary { // a small program's peak is that of the process that started it
			against = fmt.Sprintf("%.3f s", other.seconds)
		}
		fmt.Printf("| %s | %s | %s | %.2f | %s | %s |\n", r.work, ours, against, ours.seconds/other.seconds, r.target, met)
	}
	return nil
}
