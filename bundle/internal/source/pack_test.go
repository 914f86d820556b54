package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/firstgate/firstgate/bundle/internal/limit"
)

// files maps paths to their content.
type files map[string]string

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func closed(out *bytes.Buffer, w io.Closer) string {
	must(0, w.Close())
	return out.String()
}

func tarOf(content files, extra ...*tar.Header) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, header := range extra {
		must(0, w.WriteHeader(header))
	}
	for _, name := range slices.Sorted(maps.Keys(content)) {
		must(0, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content[name])), Mode: 0o644}))
		must(io.WriteString(w, content[name]))
	}
	return closed(&out, w)
}

func zipOf(content files) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(content)) {
		must(io.WriteString(must(w.Create(name)), content[name]))
	}
	return closed(&out, w)
}

func txtarOf(content files) (text string) {
	for _, name := range slices.Sorted(maps.Keys(content)) {
		text += "-- " + name + " --\n" + content[name]
	}
	return text
}

func compressed(text string, open func(io.Writer) io.WriteCloser) string {
	var out bytes.Buffer
	w := open(&out)
	must(io.WriteString(w, text))
	return closed(&out, w)
}

func gzipOf(text string) string {
	return compressed(text, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
}

func xzOf(text string) string {
	return compressed(text, func(w io.Writer) io.WriteCloser { return must(xz.WriterConfig{DictCap: 1 << 16}.NewWriter(w)) })
}

func zstdOf(text string) string {
	return compressed(text, func(w io.Writer) io.WriteCloser { return must(zstd.NewWriter(w)) })
}

func folderOf(t *testing.T, content files) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range content {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir
}

// walk is what a Walker reported. whole holds the files that were read to their end.
type walk struct {
	*Walker
	whole files
	lost  []Loss
}

func newWalk() *walk {
	w := &walk{whole: files{}}
	w.Walker = &Walker{
		Limits: limit.Set{UnpackedBytes: 16 << 20, Entries: 1000, Nesting: 4, DocumentBytes: 4 << 20},
		Skip:   func(path string) bool { return strings.HasSuffix(path, ".skip") },
		Lost:   func(loss Loss) { w.lost = append(w.lost, loss) },
		Read:   func(int64) {},
		Visit: func(f File) error {
			text, err := io.ReadAll(f.Body)
			if err == nil {
				w.whole[f.Path] = string(text)
			}
			return err
		},
	}
	return w
}

func (w *walk) losses() (text string) {
	for _, loss := range w.lost {
		text += loss.Path + ": " + loss.Err.Error() + "\n"
	}
	return text
}

func (w *walk) open() bool { return slices.ContainsFunc(w.lost, func(l Loss) bool { return l.Open }) }

// bothWays runs check on data that was read as a file, and as a stream.
func bothWays(t *testing.T, name, data string, check func(*testing.T, *walk)) {
	t.Helper()
	file, stream := newWalk(), newWalk()
	must(0, file.Path(t.Context(), filepath.Join(folderOf(t, files{name: data}), name)))
	must(0, stream.Stream(t.Context(), name, strings.NewReader(data)))
	t.Run("file", func(t *testing.T) { check(t, file) })
	t.Run("stream", func(t *testing.T) { check(t, stream) })
}
