package fleet

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/firstgate/firstgate/analyzer"
)

const reportSchema = "firstgate.report/v1"

// reportStart also knows a report whose keys a tool has sorted.
var reportStart = regexp.MustCompile(`^\x{feff}?\s*\{\s*("schema"\s*:\s*"firstgate\.|"bundle"\s*:\s*\{\s*"(capturedAt|problems)")`)

func startsReport(r *bufio.Reader) bool {
	head, _ := r.Peek(256) // what is shorter is matched as it is
	return reportStart.Match(head)
}

// Reader turns inputs into digests. It is safe for concurrent use.
type Reader struct {
	// Analyze reports on a bundle. It reads stdin for the input "-".
	Analyze func(input string, stdin io.Reader) (*analyzer.Report, error)
	Stdin   io.Reader
	Muted   []string
}

// Read returns one digest for a bundle, and one for each report in a file of them. Whatever goes wrong is a digest too.
func (r Reader) Read(input string) (digests []Digest) {
	defer func() {
		if fault := recover(); fault != nil {
			digests = append(digests, Failure(input, fmt.Errorf("could not be analyzed, which is a defect in firstgate: %v", fault)))
		}
	}()
	stream := bufio.NewReader(strings.NewReader(""))
	if input == "-" {
		stream.Reset(r.Stdin)
	} else if file, err := os.Open(input); err == nil { // Analyze says why a file cannot be opened
		defer func() { _ = file.Close() }() // it was only read
		stream.Reset(file)
	}
	if startsReport(stream) {
		return r.saved(input, stream)
	}
	// A pipe cannot be opened a second time.
	source := input
	if info, err := os.Stat(input); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		source = "-"
	}
	report, err := r.Analyze(source, stream)
	if err != nil {
		return []Digest{Failure(input, err)}
	}
	return []Digest{Summarize(input, report, r.Muted)}
}

func (r Reader) saved(input string, stream *bufio.Reader) (digests []Digest) {
	if mark, _, _ := stream.ReadRune(); mark != '\ufeff' {
		_ = stream.UnreadRune() // a rune has just been read
	}
	for decoder := json.NewDecoder(stream); ; {
		var report analyzer.Report
		err := decoder.Decode(&report)
		name := input
		if len(digests) > 0 || decoder.More() {
			name = fmt.Sprintf("%s#%d", input, len(digests)+1)
		}
		switch unknown := slices.IndexFunc(report.Clusters, func(c analyzer.Cluster) bool { return !slices.Contains(worstFirst, c.Verdict) }); {
		case errors.Is(err, io.EOF):
			return digests
		case err != nil:
			return append(digests, Failure(name, fmt.Errorf("is a damaged report: %w", err)))
		case report.Schema != reportSchema:
			digests = append(digests, Failure(name, fmt.Errorf("has the schema %q, and this version reads %s", report.Schema, reportSchema)))
		case len(report.Clusters) == 0 || unknown >= 0:
			digests = append(digests, Failure(name, errors.New("is a report with no cluster, or with one that has no verdict")))
		default:
			digests = append(digests, Summarize(name, &report, r.Muted))
		}
	}
}

var (
	packed = regexp.MustCompile(`\.(tar(\.\w+)?|tgz|zip|txtar)$`)
	// collected are the names at the top of a collector's output.
	collected = []string{"timestamp", "namespaces", "cluster-scoped-resources", "cluster-resources"}
)

// Expand replaces each folder of bundles or reports by what it holds. Any other folder is one bundle.
func Expand(inputs []string) (all []string) {
	for _, input := range inputs {
		entries, _ := os.ReadDir(input) // what is no folder is one input
		var paths []string
		bundles, reports := 0, 0
		for _, entry := range entries {
			path := filepath.Join(input, entry.Name())
			switch {
			case strings.HasPrefix(entry.Name(), "."), strings.HasSuffix(path, ".expect.yaml"):
				continue
			case packed.MatchString(path), isCollected(path):
				bundles++
			case isReport(path):
				reports++
			}
			paths = append(paths, path)
		}
		if isCollected(input) || (reports == 0 && bundles < 2) {
			paths = []string{input}
		}
		all = append(all, paths...)
	}
	return all
}

func isCollected(folder string) bool {
	return slices.ContainsFunc(collected, func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err == nil
	})
}

func isReport(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // it was only read
	return startsReport(bufio.NewReader(file))
}
