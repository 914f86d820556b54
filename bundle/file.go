package bundle

import (
	"errors"
	"path"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/firstgate/firstgate/bundle/internal/decode"
	"github.com/firstgate/firstgate/bundle/internal/layout"
)

// file is what one file gave. Only one goroutine at a time fills it.
type file struct {
	input, path string
	place       layout.Place

	objects []*Object
	skipped []key
	logs    []*Log
	stamp   time.Time
	// listed are the scopes that it lists in full, and refused those that its collector could not.
	listed, refused []layout.Scope

	failures []error
	// open is set where the failure took an unknown number of other files with it.
	open bool
	// foreign is set for content that is no use, which is worth a word only outside a collector's output.
	foreign bool
}

// home is the folder that one run of a collector wrote.
type home struct{ input, dir string }

func (f *file) home() home { return home{f.input, f.place.Dir} }

func (f *file) fail(err error) { f.failures = append(f.failures, err) }

// guess tells a file's role by its content, where its path does not.
func (f *file) guess(head string) layout.Role {
	switch decode.Sniff(head) {
	case decode.Objects:
		return layout.Objects
	case decode.Table:
		f.fail(errors.New("is a table, which leaves out the conditions: run the same `oc get` again with `-o yaml`"))
	case decode.Description:
		f.fail(errors.New("is the output of `oc describe`, which cannot be read back: run `oc get KIND NAME -n NAMESPACE -o yaml` instead"))
	case decode.Binary:
		f.fail(errors.New("is neither text nor an archive of a known kind"))
	case decode.Text:
		if strings.HasPrefix(head, startMarker) {
			return layout.Marked
		}
		if ext := path.Ext(f.path); (ext != ".yaml" && ext != ".yml") || strings.TrimSpace(head) == "" {
			return layout.Log
		}
		f.fail(errors.New("holds no Kubernetes object"))
	}
	f.foreign = true
	return layout.Ignored
}

var secretKind = Kind{Name: "Secret"}

// adopt turns documents into objects.
func (l *loader) adopt(f *file, split decode.File) {
	f.failures = append(f.failures, split.Errors...)
	matchesPath := len(split.Lists) > 0
	for _, doc := range split.Docs {
		outline := gjson.Parse(doc.Outline)
		metadata := outline.Get("metadata")
		id := key{f.kindOf(doc, outline), metadata.Get("namespace").Str, strings.Clone(scalar(metadata.Get("name")))}
		if id.kind.Name == "" || id.name == "" {
			continue
		}
		id.namespace = strings.Clone(id.namespace)
		matchesPath = matchesPath && id.kind.resource() == f.place.Resource
		if l.options.Keep != nil && !l.options.Keep(id.kind) {
			f.skipped = append(f.skipped, id)
			continue
		}
		if id.kind == secretKind {
			doc = doc.WithoutValues()
		}
		f.objects = append(f.objects, &Object{
			Kind: id.kind, Namespace: id.namespace, Name: id.name, UID: strings.Clone(metadata.Get("uid").Str),
			doc: doc, file: f, home: f.home(), version: metadata.Get("resourceVersion").Uint(),
		})
	}
	switch {
	case len(f.failures) > 0:
	case f.place.Complete && matchesPath:
		f.listed = append(f.listed, f.place.Scope)
	case f.place.Role == layout.Objects && !f.place.Complete && f.place.Resource != "" && len(f.objects)+len(f.skipped)+len(split.Lists) == 0:
		f.fail(errors.New("holds no Kubernetes object"))
	}
}

// kindOf falls back from the object to its list to its path, since typed clients leave the kind out.
func (f *file) kindOf(doc *decode.Doc, outline gjson.Result) Kind {
	if kind := outline.Get("kind").Str; kind != "" {
		return kindFrom(outline.Get("apiVersion").Str, kind)
	}
	if kind := strings.TrimSuffix(doc.List.Kind, "List"); kind != "" {
		return kindFrom(doc.List.APIVersion, kind)
	}
	group, kind := layout.KindOf(f.place.Resource)
	return Kind{group, kind}
}

// collectorFailed reads a troubleshoot.sh error file, which turns "absent" into "not collected".
func (f *file) collectorFailed(text string) {
	failures := gjson.Parse(text)
	failures.ForEach(func(key, message gjson.Result) bool {
		scope := layout.Scope{Resource: f.place.Resource, Namespace: layout.Any}
		if scope.Resource == "" {
			if scope.Resource, _, _ = strings.Cut(key.Str, "/"); !strings.Contains(scope.Resource, ".") {
				scope.Resource = layout.Any
			}
		} else if key.Str != "" {
			scope.Namespace = key.Str
		}
		f.refused = append(f.refused, scope)
		f.fail(errors.New("the collector failed: " + message.String()))
		return true
	})
}

// latestStamp reads the lines that `oc` adds to its timestamp file, in Go's default format.
func latestStamp(text string) (latest time.Time) {
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		// The zone's name is left out: it can be anything, and the offset says it all.
		t, err := time.Parse("2006-01-02 15:04:05.999999999 -0700", strings.Join(words[:min(3, len(words))], " "))
		if err != nil {
			t, err = time.Parse(time.RFC3339, words[0])
		}
		if err == nil && t.After(latest) {
			latest = t.UTC()
		}
	}
	return latest
}
