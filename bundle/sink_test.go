package bundle_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/firstgate/firstgate/bundle"
)

type sunkLog struct {
	strings.Builder
	closed bool
}

func (s *sunkLog) Close() error {
	s.closed = true
	return nil
}

func openTexts(t *testing.T, texts map[string]string, options bundle.Options) *bundle.Bundle {
	t.Helper()
	dir, files := t.TempDir(), fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	b, err := bundle.Open(t.Context(), []string{dir}, options)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestLogSinkGetsEveryLogWhole(t *testing.T) {
	long := strings.Repeat("a log too large to hand to a worker\n", 150_000)
	var mu sync.Mutex
	sunk := map[*bundle.Log]*sunkLog{}
	openTexts(t, map[string]string{
		"namespaces/a/core/pods/logs/etcd-0-etcd-metrics.log": long,
		"namespaces/a/pods/p/c/c/logs/previous.log":           "",
		"b/q/logs.txt": "==== START logs for container one of pod b/q ====\nfirst\n==== END logs for container one of pod b/q ====\n" +
			"==== START logs for container two of pod b/q ====\nsecond==== END logs for container two of pod b/q ====\n",
	}, bundle.Options{LogSink: func(log *bundle.Log) io.WriteCloser {
		mu.Lock()
		defer mu.Unlock()
		sunk[log] = &sunkLog{}
		return sunk[log]
	}})
	got := map[string]string{}
	for log, sink := range sunk {
		if !sink.closed {
			t.Errorf("%s was not closed", log.Origin().File)
		}
		got[fmt.Sprintf("%s/%s:%d", log.Pod, log.Container, log.Origin().Line)] = sink.String()
	}
	want := map[string]string{"etcd-0/etcd-metrics:1": long, "p/c:1": "", "q/one:2": "first\n", "q/two:5": "second"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestJSONNamesTheKindOfATypedItem(t *testing.T) {
	g := openTexts(t, map[string]string{
		"cluster-resources/deployments/a.json": `{"kind":"DeploymentList","apiVersion":"apps/v1","items":[{"metadata":{"name":"d","namespace":"a"}}]}`,
		"cluster-resources/jobs/a.json":        `{"kind":"JobList","apiVersion":"batch/v1","items":[]}`,
	}, bundle.Options{}).Management()
	got := g.Get(bundle.Kind{Group: "apps", Name: "Deployment"}, "a", "d").JSON()
	if want := `{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"d","namespace":"a"}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if diff := cmp.Diff(map[string][]string{"deployments.apps": {"a"}, "jobs.batch": {"a"}}, g.Listed()); diff != "" {
		t.Error(diff)
	}
}

func TestHostTellsNamesakesApart(t *testing.T) {
	texts := map[string]string{}
	for _, team := range []string{"a", "b"} {
		texts[team+"/namespaces/"+team+"/hypershift.openshift.io/hostedclusters/x.yaml"] =
			"apiVersion: hypershift.openshift.io/v1beta1\nkind: HostedCluster\nmetadata:\n  name: x\n  namespace: " + team + "\n"
		texts[team+"/hostedcluster-x/cluster-scoped-resources/core/nodes/n.yaml"] = "apiVersion: v1\nkind: Node\nmetadata:\n  name: " + team + "\n"
	}
	var got []string
	for _, g := range openTexts(t, texts, bundle.Options{}).Graphs() {
		if host := g.Host(); host != nil {
			got = append(got, host.Namespace+" holds "+g.List(bundle.Kind{Name: "Node"}, "")[0].Name)
		}
	}
	if diff := cmp.Diff([]string{"a holds a", "b holds b"}, got); diff != "" {
		t.Error(diff)
	}
}
