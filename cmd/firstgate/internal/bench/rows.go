//go:build unix

package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/rules"
)

func (s *suite) rows() []row {
	mustGather := filepath.Join(s.bundles, "public", "must-gather-4.18.tar.gz")
	dump := filepath.Join(s.bundles, "lab", "csr-refused.tar.gz")
	inflate := func(archive string) func() (ours, other []string, err error) {
		return func() (ours, other []string, err error) {
			return s.analyze(archive), []string{"gzip", "-dc", archive}, nil
		}
	}
	grow := func(flag string, large, small int) func() (ours, other []string, err error) {
		return func() (ours, other []string, err error) {
			one, failed := s.multiply(dump, flag, large)
			two, err := s.multiply(dump, flag, small)
			return s.analyze(one), s.analyze(two), cmp.Or(failed, err)
		}
	}
	folder := filepath.Join(s.scratch, "must-gather")
	return []row{
		{"A must-gather as .tar.gz, against `gzip -dc`", "1.0, under 200 MB", inflate(mustGather),
			func(ours, other cost) bool { return ours.seconds <= other.seconds && ours.megabytes < 200 }},
		{"The same as a folder, against `rg -c -F -f`", "1.5", func() (ours, other []string, err error) { return s.search(mustGather, folder) },
			func(ours, other cost) bool { return ours.seconds <= 1.5*other.seconds }},
		{"One lab dump, against `gzip -dc`", "3, plus 30 ms", inflate(dump),
			func(ours, other cost) bool { return ours.seconds <= 3*other.seconds+0.030 }},
		{"100 hosted clusters, against 10", "11, under 1 GB", grow("--clusters", 100, 10),
			func(ours, other cost) bool { return ours.seconds <= 11*other.seconds && ours.megabytes < 1000 }},
		{"2 GB of logs, against 200 MB", "11, memory within 20%", grow("--log-mb", 2000, 200),
			func(ours, other cost) bool {
				return ours.seconds <= 11*other.seconds && math.Abs(ours.megabytes/other.megabytes-1) <= 0.2
			}},
		{"1,000 more signatures, against 100 more, on the folder", "1.5", func() (ours, other []string, err error) {
			many, failed := s.pack(1000)
			few, err := s.pack(100)
			return s.analyze(folder, "--rules", many), s.analyze(folder, "--rules", few), cmp.Or(failed, err)
		}, func(ours, other cost) bool { return ours.seconds <= 1.5*other.seconds }},
	}
}

func (s *suite) analyze(args ...string) []string {
	return append([]string{s.binary, "--fail-on", "never"}, args...)
}

func (s *suite) multiply(dump, flag string, n int) (string, error) {
	out := filepath.Join(s.scratch, flag[2:]+strconv.Itoa(n))
	_, err := measure([]string{"python3", filepath.Join(s.bundles, "multiply"), dump, out, flag, strconv.Itoa(n)})
	return out, err
}

// search unpacks the archive, and gives ripgrep the literals that firstgate looks for in logs.
func (s *suite) search(archive, folder string) (ours, other []string, err error) {
	if err := os.Mkdir(folder, 0o755); err != nil {
		return nil, nil, err
	}
	if _, err := measure([]string{"tar", "-xzf", archive, "-C", folder}); err != nil {
		return nil, nil, err
	}
	all, err := literals()
	file := filepath.Join(s.scratch, "literals")
	err = cmp.Or(err, os.WriteFile(file, []byte(strings.Join(all, "\n")+"\n"), 0o644))
	return s.analyze(folder), []string{"rg", "-c", "-F", "-f", file, folder}, err
}

func literals() (all []string, err error) {
	packs, err := rules.Builtin()
	if err != nil {
		return nil, err
	}
	a, err := analyzer.New(packs...)
	if err != nil {
		return nil, err
	}
	for _, pattern := range a.Wants().Patterns {
		all = append(all, pattern.Literals...)
	}
	return all, nil
}

// pack writes signatures whose literals join halves of the built-in ones, so that they read like a log and match little.
func (s *suite) pack(count int) (string, error) {
	known, err := literals()
	if err != nil {
		return "", err
	}
	text := []byte("apiVersion: firstgate/v1\nkind: RulePack\nname: bench\nsignatures:\n")
	for i := range count {
		start, end := known[i%len(known)], known[(7*i+i/len(known)+1)%len(known)]
		text = fmt.Appendf(text, "  - id: bench/s%d\n    container: \"*\"\n    contains: %q\n    summary: A made-up fault.\n    advice: None.\n",
			i, start[:len(start)/2]+end[len(end)/2:])
	}
	file := filepath.Join(s.scratch, fmt.Sprint("pack", count, ".yaml"))
	return file, os.WriteFile(file, text, 0o644)
}
