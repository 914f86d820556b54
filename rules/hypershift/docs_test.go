package hypershift

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

// TestStageTable keeps the table in the manual in step with the pack: every gate in its stage, and every rule once.
func TestStageTable(t *testing.T) {
	type entry struct{ ID, Stage string }
	var want []string
	names, err := fs.Glob(data, "*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		var file struct{ Gates, Rules, Signatures []entry }
		source, err := data.ReadFile(name)
		if err == nil {
			err = yaml.Unmarshal(source, &file)
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, gate := range file.Gates {
			want = append(want, "gate "+gate.ID+" in "+gate.Stage)
		}
		for _, rule := range append(file.Rules, file.Signatures...) {
			want = append(want, "rule "+rule.ID)
		}
	}

	page, err := os.ReadFile("../../docs/gates.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| Stage | Gates | Rules |\n")
	table, _, _ = strings.Cut(table, "\n\n")
	id := regexp.MustCompile("`([a-z0-9-]+)`")
	var got []string
	for row := range strings.Lines(table) {
		cells := strings.Split(row, "|")
		stage, _, _ := strings.Cut(strings.TrimSpace(cells[1]), ",")
		for _, match := range id.FindAllStringSubmatch(cells[2], -1) {
			got = append(got, "gate hypershift/"+match[1]+" in "+stage)
		}
		for _, match := range id.FindAllStringSubmatch(cells[3], -1) {
			got = append(got, "rule hypershift/"+match[1])
		}
	}
	slices.Sort(want)
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("docs/gates.md (-pack +page):\n%s", diff)
	}
}
