package source

import (
	"archive/tar"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/firstgate/firstgate/bundle/internal/limit"
)

var sample = files{"a/one.yaml": "one\n", "a/two:2.log": "two\n"}

// The sample in two packings that Go cannot write.
const (
	sampleBzip2 = "QlpoOTFBWSZTWQ66i1EAAIr7gMmQABBAAdWQAwBih56gCCggAHQSlHpANABoGh6gklAaDQAGgD7PSsIxzAA0qSEWXQIigGKhxMIQwGsFTJdzEnBJiQEIQUQUhCp5oKmFBI6gtcGrfeESePWanx03kwww5zDyvARA/F3JFOFCQDrqLUQ="
	sampleV7    = "H4sIAAAAAAACA+3TMQrCQBAF0K09hSdIomxW8DZbSJroNoJ4e1erkD7i4nvNH6Ybhp/7crt0z3ydw2aGKsX4yWqdVVzM7/1pTGPYh5asj2tE/f4u8Ldyf3+U87Gby/RL/U+HQf+/oX5f/wEAAAAAAAAAGvYCUSLvbwAoAAA="
)

func utf16Of(text string, order unicode.Endianness, mark unicode.BOMPolicy) string {
	return must(unicode.UTF16(order, mark).NewEncoder().String(text))
}

func TestPackingIsToldByContent(t *testing.T) {
	plain := tarOf(sample)
	one, two := files{"a/one.yaml": "one\n"}, files{"a/two:2.log": "two\n"}
	littered := files{`a\one.yaml`: "one\n", "./a//two:2.log": "two\n", "a/._one.yaml": "x", "__MACOSX/a/b": "x", ".DS_Store": "x", "b.skip": "x"}
	for name, data := range map[string]string{
		"tar":               plain,
		"old tar":           string(must(base64.StdEncoding.DecodeString(sampleV7))),
		"gzip":              gzipOf(plain),
		"gzip twice":        gzipOf(gzipOf(plain)),
		"gzip in two parts": gzipOf(plain[:700]) + gzipOf(plain[700:]),
		"padded gzip":       gzipOf(plain) + strings.Repeat("\x00", 100),
		"joined archives":   gzipOf(tarOf(one)) + gzipOf(tarOf(two)),
		"xz":                xzOf(plain),
		"zstd":              zstdOf(plain),
		"bzip2":             string(must(base64.StdEncoding.DecodeString(sampleBzip2))),
		"zip":               zipOf(sample),
		"txtar":             "A comment.\n" + txtarOf(sample),
		"txtar on Windows":  utf16Of(strings.ReplaceAll(txtarOf(sample), "\n", "\r\n"), unicode.LittleEndian, unicode.UseBOM),
		"littered tar":      tarOf(littered),
		"littered zip":      zipOf(littered),
		"climbing paths":    tarOf(files{"../../a/one.yaml": "one\n", "/a/two:2.log": "two\n"}),
		"links that stay":   tarOf(sample, &tar.Header{Name: "b/link", Typeflag: tar.TypeSymlink, Linkname: "../a/one.yaml"}),
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, "attachment.txt", data, func(t *testing.T, w *walk) {
				t.Helper()
				if diff := cmp.Diff(sample, w.whole); diff != "" || len(w.lost) > 0 {
					t.Error(diff, w.losses())
				}
			})
		})
	}
}

func TestArchivesInsideArchives(t *testing.T) {
	w := newWalk()
	must(0, w.Path(t.Context(), folderOf(t, files{
		"outer.zip":   zipOf(files{"x/hostedcluster.tar.gz": gzipOf(tarOf(files{"journal.log.gz": gzipOf("boot\n")}))}),
		"case":        txtarOf(files{"a.yaml": "a\n"}),
		"journal.log": "-- Reboot --\n-- schema.sql --\n",
	})))
	want := files{"outer.zip!/x/hostedcluster.tar.gz!/journal.log.gz": "boot\n", "case!/a.yaml": "a\n", "journal.log": "-- Reboot --\n-- schema.sql --\n"}
	if diff := cmp.Diff(want, w.whole); diff != "" {
		t.Error(diff)
	}
}

func TestTextComesAsUTF8(t *testing.T) {
	const text = "kind: Pöd\n"
	for name, data := range map[string]string{
		"mark":               "\ufeff" + text,
		"little":             utf16Of(text, unicode.LittleEndian, unicode.UseBOM),
		"big":                utf16Of(text, unicode.BigEndian, unicode.UseBOM),
		"little and no mark": utf16Of(text, unicode.LittleEndian, unicode.IgnoreBOM),
		"big and no mark":    utf16Of(text, unicode.BigEndian, unicode.IgnoreBOM),
		"compressed":         gzipOf(utf16Of(text, unicode.LittleEndian, unicode.UseBOM)),
	} {
		w := newWalk()
		if must(0, w.Stream(t.Context(), "f", strings.NewReader(data))); w.whole["f"] != text {
			t.Errorf("%s: got %q", name, w.whole["f"])
		}
	}
}

func numbered(n int) files {
	content := files{}
	for i := range n {
		content[fmt.Sprintf("%02d.yaml", i)] = strings.Repeat(fmt.Sprintln(i*7919, "line"), 3+i*i%40)
	}
	return content
}

// However an archive is cut, either every file is read or the loss is reported, and no part passes for a whole.
func TestEveryTruncationIsReported(t *testing.T) {
	content := numbered(6)
	plain := tarOf(content)
	for name, data := range map[string]string{"tar": plain, "gzip": gzipOf(plain), "zstd": zstdOf(plain), "xz": xzOf(plain), "zip": zipOf(content)} {
		step, most := 1+len(data)/500, 0
		if name == "tar" {
			step = 64 // which meets every boundary between entries
		}
		for size := 320; size < len(data); size += step {
			w := newWalk()
			must(0, w.Stream(t.Context(), "dump.tar", strings.NewReader(data[:size])))
			for path, text := range w.whole {
				if text != content[path] {
					t.Fatalf("%s cut at %d: %s reads %q", name, size, path, text)
				}
			}
			if most = max(most, len(w.whole)); len(w.whole) < len(content) && !w.open() {
				t.Fatalf("%s cut at %d: %d files and no open loss: %s", name, size, len(w.whole), w.losses())
			}
		}
		if len(data) > 320 && name != "zstd" && most < len(content)-1 { // zstd gives nothing of a cut block
			t.Errorf("%s: no more than %d files were saved", name, most)
		}
	}
}

func TestDamageCostsNoMoreThanItMust(t *testing.T) {
	content := numbered(4)
	plain := tarOf(content)
	overwrite := func(data string, at int) string { return data[:at] + "XXXX" + data[at+4:] }
	packed := gzipOf(plain)
	for name, c := range map[string]struct {
		data  string
		whole int
		loss  string
		open  bool
	}{
		"broken header":     {overwrite(plain, strings.Index(plain, "01.yaml")), 3, "dump.tar: is damaged", true},
		"broken first":      {overwrite(plain, 0), 3, "dump.tar: is damaged", true},
		"zeroed header":     {plain[:1024] + strings.Repeat("\x00", 512) + plain[1536:], 3, "dump.tar: is damaged", true},
		"wrong checksum":    {overwrite(packed, len(packed)-8), 4, "checksum", true},
		"broken inner file": {tarOf(files{"a.log.gz": gzipOf(plain[512:540])[:20], "b": "b"}), 1, "a.log.gz: is truncated", false},
		"no bytes":          {"", 0, "dump.tar: is empty", false},
		"empty tar":         {gzipOf(tarOf(nil)), 0, "dump.tar: is empty", false},
		"padded empty tar":  {strings.Repeat("\x00", 10240), 0, "dump.tar: is empty", false},
		"empty zip":         {zipOf(nil), 0, "dump.tar: is empty", false},
		"7-Zip":             {"7z\xbc\xaf\x27\x1c\x00\x04", 0, "packed with 7-Zip", true},
		"link out":          {tarOf(content, &tar.Header{Name: "l", Typeflag: tar.TypeSymlink, Linkname: "../x"}), 4, "l: is a link that leads out", false},
		"device":            {tarOf(content, &tar.Header{Name: "d", Typeflag: tar.TypeChar}), 4, "d: is a pipe, socket or device", false},
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, "dump.tar", c.data, func(t *testing.T, w *walk) {
				t.Helper()
				if len(w.whole) != c.whole || !strings.Contains(w.losses(), c.loss) || w.open() != c.open {
					t.Errorf("%d files, open %v, losses:\n%s", len(w.whole), w.open(), w.losses())
				}
			})
		})
	}
}

func TestLinksInAFolderAreNotFollowed(t *testing.T) {
	outside, dir := folderOf(t, files{"private.yaml": "private"}), folderOf(t, sample)
	for link, target := range map[string]string{"file.yaml": filepath.Join(outside, "private.yaml"), "folder": outside, "a/loop": "..", "twin.yaml": "a/one.yaml"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	w := newWalk()
	must(0, w.Path(t.Context(), dir))
	if diff := cmp.Diff(sample, w.whole); diff != "" || len(w.lost) != 2 {
		t.Error(diff, w.losses())
	}
}

func TestLimitsNameTheirFlags(t *testing.T) {
	deep := "text"
	for range 6 {
		deep = tarOf(files{"inner": deep})
	}
	layered := "text"
	for range 7 {
		layered = gzipOf(layered)
	}
	large := strings.Repeat("a", 2<<20)
	for name, c := range map[string]struct {
		data, flag string
		fatal      bool
	}{
		"tar":           {gzipOf(tarOf(files{"a": large})), limit.UnpackedBytes, true},
		"zip":           {zipOf(files{"a": large}), limit.UnpackedBytes, true},
		"log":           {gzipOf(large), limit.UnpackedBytes, true},
		"padding":       {gzipOf(tarOf(sample) + strings.Repeat("\x00", 4<<20)), limit.UnpackedBytes, true},
		"entries":       {tarOf(numbered(21)), limit.Entries, true},
		"archives":      {deep, limit.Nesting, false},
		"compression":   {layered, limit.Nesting, false},
		"a zip to hold": {zipOf(numbered(19)), limit.DocumentBytes, false},
	} {
		w := newWalk()
		w.Limits.UnpackedBytes, w.Limits.Entries = 1<<20, 20
		if c.flag == limit.DocumentBytes {
			w.Limits.DocumentBytes = 1000
		}
		err := w.Stream(t.Context(), "in", strings.NewReader(c.data))
		if got := fmt.Sprint(err, w.losses()); (err != nil) != c.fatal || !strings.Contains(got, "--"+c.flag) {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestCancellingEndsTheWalk(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	w, visits := newWalk(), 0
	w.Visit = func(File) error {
		visits++
		cancel()
		return nil
	}
	err := w.Path(ctx, filepath.Join(folderOf(t, files{"a": gzipOf(tarOf(numbered(20)))}), "a"))
	if !errors.Is(err, context.Canceled) || visits != 1 {
		t.Errorf("%d visits, then %v", visits, err)
	}
}

func TestProgressAddsUpToTheInput(t *testing.T) {
	content := files{"a.tar.gz": gzipOf(tarOf(numbered(20))), "b.log": "text\n", "c.skip": "skipped"}
	var read atomic.Int64
	w := newWalk()
	w.Read = func(n int64) { read.Add(n) }
	must(0, w.Path(t.Context(), folderOf(t, content)))
	if want := int64(len(content["a.tar.gz"]) + 12); read.Load() != want {
		t.Errorf("read %d of %d", read.Load(), want)
	}
}

func FuzzStream(f *testing.F) {
	plain := tarOf(files{"a": "one\n"})
	for _, seed := range []string{plain, gzipOf(plain), zipOf(sample), zipOf(sample)[:90], txtarOf(sample), zstdOf(plain), "\xff\xfea\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		if strings.Contains(data, "7zXZ") {
			t.Skip("the xz library reserves as much memory as a header asks for")
		}
		w := newWalk()
		if err := w.Stream(t.Context(), "in", strings.NewReader(data)); err != nil && !Fatal(err) {
			t.Fatalf("damage must be a loss, not an error: %v", err)
		}
		for path := range w.whole {
			if strings.HasPrefix(path, "/") || strings.HasPrefix(path, "../") {
				t.Fatalf("the path %q leads out", path)
			}
		}
	})
}
