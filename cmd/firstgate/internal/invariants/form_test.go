package invariants

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/firstgate/firstgate/bundle"
)

func utf16(text string) string {
	return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func TestPackingOrderAndLineEndingsNeverChangeTheReport(t *testing.T) {
	newFolder := t.TempDir
	rapid.Check(t, func(t *rapid.T) {
		s := drawScene(t)
		wrapper := rapid.SampledFrom([]string{"", "./", "wrapped/", "wrapped/must-gather.local.1/image/"}).Draw(t, "wrapper")
		encoding := rapid.IntRange(0, 3).Draw(t, "encoding")
		saved := files{"__MACOSX/._timestamp": "\x00\x05\x16\x07"}
		for path, text := range s.files {
			saved[wrapper+path] = []func(string) string{
				strings.Clone, crlf, func(text string) string { return "\ufeff" + text }, func(text string) string { return utf16(crlf(text)) },
			}[encoding](text)
		}
		order := rapid.Permutation(saved.paths()).Draw(t, "order")
		input, stdin := "-", ""
		switch packing := rapid.SampledFrom([]string{"tar", "gzip", "zstd", "xz", "zip", "folder"}).Draw(t, "packing"); packing {
		case "folder":
			input = saved.write(newFolder())
		case "zip":
			stdin = saved.zip(order)
		default:
			stdin = compress(packing, saved.tar(order))
		}
		got := string(must(json.MarshalIndent(open(stdin, input), "", " ")))
		if wrapper != "./" {
			got = strings.ReplaceAll(got, wrapper, "")
		}
		if diff := cmp.Diff(string(must(json.MarshalIndent(s.report, "", " "))), got); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestPartsOfOneCaptureGiveTheSameDiagnosis(t *testing.T) {
	for _, s := range scenes() {
		management, guest := files{}, files{}
		for path, text := range s.files {
			if strings.HasPrefix(path, "hostedcluster-") {
				guest[path] = text
			} else {
				management[path] = text
			}
		}
		if len(guest) == 0 {
			continue
		}
		apart := open(guest.tar(guest.paths()), "-", management.write(t.TempDir()))
		management["hostedcluster.tar.gz"] = compress("gzip", guest.tar(guest.paths()))
		management["hypershift-dump.tar.gz"] = compress("gzip", management.tar(management.paths()))
		for name, got := range map[string][]string{"two inputs": diagnosis(apart), "nested": diagnosis(management.analyze())} {
			if diff := cmp.Diff(diagnosis(s.report), got); diff != "" {
				t.Errorf("%s as %s: %s", s.name, name, diff)
			}
		}
	}
}

func TestEverySavedFormGivesTheSameDiagnosis(t *testing.T) {
	for _, s := range scenes() {
		var objects, documents []string
		g := must(bundle.Open(t.Context(), []string{"-"}, bundle.Options{Stdin: strings.NewReader(s.files.tar(s.files.paths()))})).Management()
		for _, kind := range g.Kinds(bundle.AllNamespaces) {
			for _, o := range g.List(kind, bundle.AllNamespaces) {
				objects = append(objects, string(must(json.Marshal(json.RawMessage(o.JSON())))))
				documents = append(documents, string(must(yaml.JSONToYAML([]byte(o.JSON())))))
			}
		}
		array := "[" + strings.Join(objects, ",") + "]"
		listJSON := `{"apiVersion":"v1","items":` + array + `,"kind":"List"}`
		list := string(must(yaml.JSONToYAML([]byte(listJSON))))
		want := diagnosis(open(list, "-"))
		for form, text := range map[string]string{
			"documents":  strings.Join(documents, "---\n"),
			"JSON list":  string(must(json.MarshalIndent(json.RawMessage(listJSON), "", "    "))),
			"JSON array": array,
			"JSON Lines": strings.Join(objects, "\n"),
			"joined":     strings.Join(objects, ""),
			"PowerShell": utf16(crlf("PS C:\\> oc get all -o yaml\n" + list)),
			"terminal":   "$ oc get all -o yaml\nWarning: apps.openshift.io/v1 DeploymentConfig is deprecated\n" + list + "$ ",
			"ticket":     "It does not start:\n\n```yaml\n" + list + "```\nAny idea?\n",
			"redacted":   strings.ReplaceAll(list, "\n  metadata:\n", "\n  metadata:\n    selfLink: ***HIDDEN***\n"),
		} {
			if diff := cmp.Diff(want, diagnosis(open(text, "-"))); diff != "" && len(objects) > 0 {
				t.Errorf("%s as %s: %s", s.name, form, diff)
			}
		}
	}
}
