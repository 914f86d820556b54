package main

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// TestReleasedIDsStay holds the ids that users' mutes, overrides and cases name. With -update it adds the new ones.
func TestReleasedIDsStay(t *testing.T) {
	const path = "testdata/released/ids.txt"
	a, err := new(engineFlags).analyzer()
	if err != nil {
		t.Fatal(err)
	}
	var present []string
	for _, entry := range a.Reference() {
		if entry.Class == "gate" || entry.Class == "rule" || entry.Class == "signature" {
			present = append(present, entry.ID)
		}
	}
	list, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	released := strings.Fields(string(list))
	for _, id := range released {
		if !slices.Contains(present, id) {
			t.Errorf("%s was released, and is gone", id)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(append(present, released...))))
	switch {
	case *update:
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	case len(all) > len(released):
		t.Errorf("%s lacks new ids: run `make docs`", path)
	}
}
