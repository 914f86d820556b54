package decode

import (
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
	sigs "sigs.k8s.io/yaml"

	"github.com/firstgate/firstgate/bundle/internal/limit"
	"github.com/firstgate/firstgate/bundle/internal/source"
)

// agree fails where the shortcut accepts a text, and the library reads other values or other lines in it.
func agree(t interface{ Fatalf(string, ...any) }, text string, item bool) (accepted bool) {
	fast := &writer{}
	_, ok := readBlock(fast, span{text, 1}, item, whole, int(limits.Depth))
	id, outlined := readBlock(&writer{}, span{text, 1}, item, outline, int(limits.Depth))
	if outlined != ok {
		t.Fatalf("%q: the outline and the whole differ on whether to fall back", text)
	}
	if !ok {
		return false
	}
	for _, selected := range []selection{whole, only("status", ""), only("metadata", "managedFields"), only("c", "e")} {
		first, again := &writer{}, &writer{}
		readBlock(first, span{text, 1}, item, selected, int(limits.Depth))
		if rereadBlock(again, span{text, 1}, item, selected); !reflect.DeepEqual(first, again) {
			t.Fatalf("%q:\nfirst %s\nagain %s", text, first.json, again.json)
		}
	}
	slow, err := readLibrary(span{text, 1}, item, whole, limit.Set{Depth: limits.Depth, DocumentBytes: 1 << 30}, new(int64))
	switch {
	case err != nil:
		t.Fatalf("%q: the shortcut reads %s, and the library fails: %v", text, fast.json, err)
	case string(fast.json) != string(slow.json):
		t.Fatalf("%q:\nshortcut %s\nlibrary  %s", text, fast.json, slow.json)
	case id != identityOf(string(slow.json)):
		t.Fatalf("%q: the outline gives %+v, and the library %+v", text, id, identityOf(string(slow.json)))
	case !slices.Equal(fast.marks, slow.marks):
		t.Fatalf("%q:\nshortcut's lines %v\nlibrary's lines  %v", text, fast.marks, slow.marks)
	}
	return true
}

// The properties are checked on the same cases each time, unless -rapid.seed names others.
func init() { _ = flag.Set("rapid.seed", "1") }

var printed = []string{
	"a: b\nc:\n  d: 1\n  e:\n  - f\n  - g: h\n    i: null\n  - - j\n    - k\nl: {}\nm: []\n",
	"a: one two\n  three\n\n  four\nb: 'it''s\n  folded\n\n  '\nc: \"x\\ty\\u00e9\\\n  \\ z\"\n",
	"a: |\n  x\n\n   y\nb: |-\n  x\nc: |+\n  x\n\nd: |2\n    x\n  y\n",
	"a: 'ends in a break\n\n'\nb: =\nc: -1.5e3\nd: 0x1F\n\"e f\": ~\n'g': http://x/#y\n",
	"a: :5000\nb:\n- |2\n\n  x\n",
	"spec:\n- a: 'b\n\n'\n  c: |\n    d\n\nstatus: e\n",
	"spec:\n  a: b\n  c:\n  - d: \"e\"\n    f: g\n      h\n  - - i\n  j: {}\nkind: Example\n",
	"involvedObject:\n  kind: Pod\n  name: 12\n  uid: null\nkind: Event\nmetadata:\n  name: True\n  namespace:\n    a: b\n",
	"metadata:\n  managedFields:\n  - f:spec: {}\n    .: {}\n  name: x\n",
}

func TestShortcutReadsWhatPrintersWrite(t *testing.T) {
	for _, text := range printed {
		if !agree(t, text, false) || !agree(t, strings.ReplaceAll(item(text), "  \n", "\n"), true) {
			t.Errorf("%q falls back to the library", text)
		}
	}
}

// An object's outline leaves most of its lines to skim, which must accept and refuse the same as the full reader.
func TestSkimAgrees(t *testing.T) {
	line := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(" ", rapid.SampledFrom([]int{0, 2, 2, 2, 3, 4, 4, 6}).Draw(t, "indent")) +
			rapid.SampledFrom([]string{"", "", "", "- ", "- - ", "-  "}).Draw(t, "dash") +
			rapid.SampledFrom([]string{"k:", "k:", "k: ", "k: ", "k: ", "", `"q": `, "two words: "}).Draw(t, "key") +
			rapid.SampledFrom([]string{"", "", "v", "v", "v:", "{}", `"v"`, `"`, `"a"b"`, `"\q"`, "'v", "a b", "a #b", "|"}).Draw(t, "value") + "\n"
	})
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			agree(t, "spec:\n"+strings.Join(rapid.SliceOfN(line, 1, 4).Draw(t, "lines"), "")+"kind: Example\n", false)
		}
	})
}

func TestShortcutFallsBack(t *testing.T) {
	for _, text := range []string{
		"a: b # c\n", "a: [b]\n", "a: &x b\n", "a: *x\n", "a: !!str 1\n", "a:\tb\n", "a: >\n  b\n", "? a\n: b\n",
		"<<: {}\n", "a: b: c\n", "a: \"b\n", "a: b\n c: d\n", "a: b\u2028c\n", "a: \"\\q\"\n",
	} {
		if agree(t, text, false) {
			t.Errorf("%q is read without the library", text)
		}
	}
}

// Whatever the printer of Kubernetes makes of a value, it is read back as that value.
func TestPrintedValuesComeBack(t *testing.T) {
	words := rapid.SampledFrom([]string{"a", "error:", "-", "#", "'", `"`, `\`, "\n", "\t", " ", "  ", "é", "1", "null", "{}", "|", "*", "---", strings.Repeat("word ", 9)})
	text := rapid.Map(rapid.SliceOfN(words, 0, 12), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		want := map[string]any{"kind": "X", "status": map[string]any{"k" + text.Draw(t, "key"): text.Draw(t, "value"), "list": []any{text.Draw(t, "entry")}}}
		out, err := sigs.Marshal(want)
		if err != nil {
			t.Fatal(err)
		}
		agree(t, string(out), false)
		var got map[string]any
		f := Split(string(out), Options{Limits: limits, Printed: true})
		if len(f.Docs) != 1 || json.Unmarshal([]byte(f.Docs[0].JSON()), &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\nis read as %v, with %v", out, got, f.Errors)
		}
	})
}

func FuzzShortcutAgreesWithLibrary(f *testing.F) {
	for _, text := range printed {
		f.Add(text, false)
		f.Add(item(text), true)
	}
	f.Fuzz(func(t *testing.T, text string, item bool) {
		// The library refuses control characters, broken UTF-8 and redaction marks, where the shortcut keeps the object.
		refused := func(r rune) bool {
			return unicode.IsControl(r) && !unicode.IsSpace(r) || r == '\v' || r == '\f' || r == 0xfffe || r == 0xffff
		}
		if !utf8.ValidString(text) || strings.ContainsFunc(text, refused) || strings.Contains(text, redactionMark) {
			t.Skip()
		}
		agree(t, text, item)
	})
}

// TestShortcutAgreesOnRealBundles reads every object of the labelled bundles both ways. It takes the library a while.
func TestShortcutAgreesOnRealBundles(t *testing.T) {
	bundles := filepath.Join("..", "..", "..", "..", "shared", "bundles")
	if _, err := os.Stat(bundles); err != nil || testing.Short() {
		t.Skip("needs the labelled bundles beside the checkout")
	}
	var objects, accepted int
	seen := map[string]bool{}
	check := func(text string, item bool) {
		if !seen[text] && !strings.Contains(text, redactionMark) {
			seen[text] = true
			if objects++; agree(t, text, item) {
				accepted++
			}
		}
	}
	walker := source.Walker{
		Limits: limit.Set{UnpackedBytes: 1 << 40, Entries: 1 << 20, Nesting: 4, DocumentBytes: 1 << 30},
		Skip:   func(path string) bool { return !strings.HasSuffix(path, ".yaml") && !source.ArchiveName(path) },
		Lost:   func(loss source.Loss) { t.Errorf("%s: %v", loss.Path, loss.Err) },
		Read:   func(int64) {},
		Visit: func(f source.File) error {
			text, err := io.ReadAll(f.Body)
			for rest := (span{string(text), 1}); rest.text != ""; {
				var d *document
				if d, rest = nextDocument(rest); len(d.items) == 0 {
					check(d.text, false)
				}
				for _, item := range d.items {
					check(item.text, true)
				}
			}
			return err
		},
	}
	if err := walker.Path(t.Context(), bundles); err != nil {
		t.Fatal(err)
	}
	if t.Logf("the shortcut read %d of %d distinct documents", accepted, objects); accepted*100 < objects*95 {
		t.Error("that is too few to be worth its code")
	}
}
