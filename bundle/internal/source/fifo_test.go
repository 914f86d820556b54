//go:build unix

package source

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAPipeInAFolderIsNotOpened(t *testing.T) {
	dir := folderOf(t, sample)
	must(0, syscall.Mkfifo(filepath.Join(dir, "a", "pipe.yaml"), 0o644))
	w := newWalk()
	must(0, w.Path(t.Context(), dir))
	if len(w.whole) != len(sample) || !strings.Contains(w.losses(), "a/pipe.yaml: is a pipe") {
		t.Errorf("%d files, losses:\n%s", len(w.whole), w.losses())
	}
}
