package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/firstgate/firstgate/analyzer"
)

// TestOfferedCommandsRun pastes the commands of each finding into a shell, and wants each to show what the finding is about.
func TestOfferedCommandsRun(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a POSIX shell")
	}
	own, _ := filepath.Glob(filepath.Join("testdata", "browse", "*.txtar"))
	shared, _ := filepath.Glob(filepath.Join("..", "..", "..", "shared", "bundles", "[clp]*", "*"))
	// One of each form is enough for the large bundles.
	tried := map[string]bool{}
	for _, input := range append(own, shared...) {
		for _, finding := range findingsOf(t, input) {
			for _, command := range finding.Offline {
				words := strings.Fields(command)
				form := words[1] + finding.Object.Root + finding.Object.Kind + strings.Repeat("-", strings.Count(command, " -"))
				if tried[form] && !strings.HasPrefix(input, "testdata") {
					continue
				}
				tried[form] = true
				shell := exec.CommandContext(t.Context(), "sh", "-c", command)
				var stdout, stderr bytes.Buffer
				shell.Env, shell.Stdout, shell.Stderr = append(os.Environ(), "BUNDLE="+input), &stdout, &stderr
				err := shell.Run()
				if shown := words[1] == "logs" || strings.Contains(stdout.String(), finding.Object.Name); err != nil || stdout.Len() == 0 || !shown {
					t.Errorf("BUNDLE=%s; %s: %v, with %d bytes of output\n%s", input, command, err, stdout.Len(), &stderr)
				}
			}
		}
	}
	if len(tried) < 4 {
		t.Errorf("the reports offered only %d forms of command", len(tried))
	}
}

func findingsOf(t *testing.T, input string) (findings []analyzer.Finding) {
	t.Helper()
	root := newRoot()
	var out bytes.Buffer
	root.SetOut(&out)
	root.SetArgs([]string{input, "-o", "json", "--fail-on", "never"})
	if err := root.ExecuteContext(t.Context()); err != nil {
		t.Logf("no report: %v", err)
		return nil
	}
	var report analyzer.Report
	if err := json.Unmarshal(out.Bytes(), &report); err != nil {
		t.Fatal(err)
	}
	for _, cluster := range report.Clusters {
		findings = append(findings, cluster.Findings...)
	}
	return findings
}
