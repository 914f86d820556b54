package progress

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"
)

func TestOnlyASlowReadShowsABar(t *testing.T) {
	const half = "Reading  50% of 2.0 KiB [###############---------------]"
	for _, c := range []struct {
		lasts time.Duration
		read  int64
		want  string
	}{
		{900 * time.Millisecond, 1024, ""},
		{time.Minute, 0, ""},
		{1250 * time.Millisecond, 1024, eraseLine + half + eraseLine + half + eraseLine},
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			bar := Start(&out, 80, func() int64 { return 2048 })
			bar.Set(c.read)
			time.Sleep(c.lasts)
			if bar.Stop(); out.String() != c.want {
				t.Errorf("after %v: %q", c.lasts, out.String())
			}
		})
	}
}

func TestALineNeverWraps(t *testing.T) {
	for width := range 100 {
		if text := line(5<<30, 4<<30, width); len(text) >= max(1, width) {
			t.Errorf("%q in %d columns", text, width)
		}
	}
	if got := line(3<<20, 0, 80); got != "Reading 3.0 MiB" {
		t.Errorf("with no total: %q", got)
	}
}

func TestSize(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"a": {Data: []byte("123")}, "b/c": {Data: []byte("45")}}); err != nil {
		t.Fatal(err)
	}
	if got := Size([]string{dir, filepath.Join(dir, "a")}); got != 8 {
		t.Errorf("got %d", got)
	}
	if got := Size([]string{dir, os.DevNull}); got != 0 {
		t.Errorf("with a device: %d", got)
	}
}
