// Package tree holds a bundle in memory as text files, and edits the files and the objects in them.
package tree

import (
	"archive/tar"
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/firstgate/firstgate/bundle"
)

// Tree maps paths to files. A file never changes, so a clone shares them, and what was parsed of them.
type Tree map[string]*File

// File is the text of one file.
type File struct {
	Text    string
	objects func() []identity
}

// Put adds or replaces a file.
func (t Tree) Put(path, text string) {
	t[path] = &File{Text: text, objects: sync.OnceValue(func() []identity { return identities(text) })}
}

// Paths lists the files in order.
func (t Tree) Paths() []string { return slices.Sorted(maps.Keys(t)) }

// Read loads an input whole.
func Read(ctx context.Context, input string, options bundle.Options) (Tree, error) {
	t := Tree{}
	return t, bundle.Walk(ctx, input, options, func(path string, text io.Reader) error {
		data, err := io.ReadAll(text)
		t.Put(path, string(data))
		return err
	})
}

// Open reads the files as a bundle, by the way that an archive takes.
func (t Tree) Open(ctx context.Context, options bundle.Options) (*bundle.Bundle, error) {
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	for _, path := range t.Paths() {
		if err := archive.WriteHeader(&tar.Header{Name: path, Size: int64(len(t[path].Text)), Mode: 0o644, Format: tar.FormatGNU}); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if _, err := io.WriteString(archive, t[path].Text); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	if options.Stdin = &packed; len(t) == 0 {
		packed.Reset()
	}
	return bundle.Open(ctx, []string{"-"}, options)
}

// Txtar returns the files as one text, below a header.
func (t Tree) Txtar(header string) []byte {
	archive := &txtar.Archive{Comment: []byte(header)}
	for _, path := range t.Paths() {
		archive.Files = append(archive.Files, txtar.File{Name: path, Data: []byte(t[path].Text)})
	}
	return txtar.Format(archive)
}

// Match lists the files that a name stands for: a file, a folder, or a pattern in which * is any text.
func (t Tree) Match(name string) []string {
	matches := glob(strings.TrimSuffix(name, "/"), `(/.*)?`)
	return slices.DeleteFunc(t.Paths(), func(path string) bool { return !matches(path) })
}

func glob(pattern, suffix string) func(string) bool {
	if suffix == "" && !strings.Contains(pattern, "*") {
		return func(text string) bool { return text == pattern }
	}
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?")), `\*`, ".*") + suffix + "$").MatchString
}
