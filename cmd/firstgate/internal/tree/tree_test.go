package tree

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"go.yaml.in/yaml/v3"
)

func treeOf(text string) Tree {
	t := Tree{}
	for _, file := range txtar.Parse([]byte(text)).Files {
		t.Put(file.Name, string(file.Data))
	}
	return t
}

func node(t *testing.T, text string) *yaml.Node {
	t.Helper()
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		t.Fatal(err)
	}
	return Expand(document.Content[0])
}

func TestMerge(t *testing.T) {
	for _, c := range [][3]string{
		{`{a: 1, b: {c: 2, d: 3}}`, `{a: null, b: {c: "4"}, e: {f: null}}`, `{b: {c: "4", d: 3}, e: {}}`},
		{`{l: [1, 2]}`, `{l: [3]}`, `{l: [3]}`},
		{`{l: [{type: A}]}`, `{l: []}`, `{l: []}`},
		{`{l: [{type: A, x: 1}, {type: B}]}`, `{l: [{type: C}, {type: A, y: 2}]}`, `{l: [{type: A, x: 1, y: 2}, {type: B}, {type: C}]}`},
		{`{l: [{name: a}, {name: b}]}`, `{l: [{name: a, $delete: true}]}`, `{l: [{name: b}]}`},
		{`{l: [{name: a}]}`, `{l: [{$replace: true}, {name: b}]}`, `{l: [{name: b}]}`},
		{`{l: [{type: A, x: 1}]}`, `{l: [{type: A, $replace: true, y: 2}]}`, `{l: [{type: A, y: 2}]}`},
		{`{}`, `{l: [{type: IP, a: 1}, {type: IP, a: 2}]}`, `{l: [{type: IP, a: 1}, {type: IP, a: 2}]}`},
		{`{s: {running: {}}}`, `{s: {$replace: true, waiting: {}}}`, `{s: {waiting: {}}}`},
		{`{}`, `{a: &x {k: 1, m: 2}, b: {k: 3, <<: *x}}`, `{a: {k: 1, m: 2}, b: {k: 3, m: 2}}`},
	} {
		merged, err := merge(node(t, c[0]), node(t, c[1]))
		if err != nil {
			t.Fatal(err)
		}
		got, _ := YAML(merged)
		want, _ := YAML(node(t, c[2]))
		if got != want {
			t.Errorf("%s patched with %s is\n%swant\n%s", c[0], c[1], got, want)
		}
	}
}

const pods = `-- namespaces/a/core/pods.yaml --
apiVersion: v1
kind: PodList
items:
- metadata: {name: p, namespace: a}
- metadata: {name: q, namespace: a}
-- namespaces/a/pods/p/p.yaml --
kind: Pod
metadata: {name: p, namespace: a}
-- namespaces/b/core/pods/q.json --
{"kind": "Pod", "metadata": {"name": "q", "namespace": "b"}}
-- namespaces/b/x.log --
metadata: [
`

func TestEdits(t *testing.T) {
	files := treeOf(pods)
	for _, err := range []error{
		files.Patch("Pod/b/q", node(t, `{n: 1}`)),
		files.Remove("Pod/p"),
		files.Remove("*.log"),
		files.Patch("Pod/a/r", node(t, `{apiVersion: v1, kind: Pod}`)),
		files.Patch("Node/n@guest/", node(t, `{apiVersion: v1, kind: Node}`)),
		files.Patch("NetworkPolicy/a/n", node(t, `{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy}`)),
		files.Patch("Pod/*@namespaces/a", node(t, `{m: 2}`)),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	const want = `-- guest/cluster-scoped-resources/core/nodes/n.yaml --
apiVersion: v1
kind: Node
metadata:
  name: n
-- namespaces/a/core/pods.yaml --
apiVersion: v1
kind: PodList
items:
- metadata: {name: q, namespace: a}
  m: 2
- apiVersion: v1
  kind: Pod
  metadata:
    name: r
    namespace: a
  m: 2
-- namespaces/a/networking.k8s.io/networkpolicies/n.yaml --
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: n
  namespace: a
-- namespaces/b/core/pods/q.json --
{
  "kind": "Pod",
  "metadata": {
    "name": "q",
    "namespace": "b"
  },
  "n": 1
}
`
	if diff := cmp.Diff(want, string(files.Txtar(""))); diff != "" {
		t.Error(diff)
	}
}

func TestRefusedEdits(t *testing.T) {
	files := treeOf(pods)
	for want, err := range map[string]error{
		"several objects":       files.Patch("Pod/q", node(t, `{n: 1}`)),
		"no such object":        files.Patch("Pod/z", node(t, `{n: 1}`)),
		"under Kind/name":       files.Patch("pod", node(t, `{n: 1}`)),
		"cannot be deleted":     files.Patch("Pod/p", node(t, `{l: [{type: A, $delete: true}]}`)),
		"no such file, folder ": files.Remove("namespaces/c/"),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
