package decode

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestSectionsReadAsTheWhole(t *testing.T) {
	const text = `apiVersion: v1
kind: Pod
metadata:
  managedFields:
  - manager: kubelet
  name: web
spec:
  containers:
  - name: main
  nodeName: one
  x-y: 1
status:
  conditions:
  - message: 'two
      lines'
    type: Ready
  phase: Running
`
	doc := Split(text, Options{Limits: limits}).Docs[0]
	for path, spared := range map[string]bool{
		"metadata.name": true, "metadata": true, "spec.nodeName": true, "spec.containers.0.name": true, "spec.none": true,
		"status.phase": true, `status.conditions.#(type=="Ready").message`: true,
		"kind": false, "spec": false, "spec.x-y": false, "spec.node*": false, "stat*.phase": false, "status|phase": false,
	} {
		section := doc.For(path)
		got, want := gjson.Get(section.JSON(), path), gjson.Get(doc.JSON(), path)
		if got.Raw != want.Raw || got.Index > 0 && section.LineAt(got.Index) != doc.LineAt(want.Index) {
			t.Errorf("%s is %s on line %d, want %s on line %d", path, got.Raw, section.LineAt(got.Index), want.Raw, doc.LineAt(want.Index))
		}
		if (section != doc) != spared || doc.For(path) != section {
			t.Errorf("%s: read on its own and once is %v, want %v", path, section != doc, spared)
		}
	}
}
