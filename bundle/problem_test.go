package bundle_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/firstgate/firstgate/bundle"
)

func TestALossIsListedAndCostsItsScope(t *testing.T) {
	const guestOperators = "hostedcluster-a/" + operatorsFile
	pod, guest := managementSide()[podFile], archive(under("hostedcluster-a", gathered("id-a")))
	for name, c := range map[string]struct {
		files   texts
		problem string
		// lost names the questions that can no longer be answered: about pods, deployments, and the guest.
		lost string
	}{
		"broken object":            {texts{podFile: pod + "  x: \"\n"}, podFile + ": line ", "pods"},
		"cut object":               {texts{podFile: pod[:len(pod)-4]}, podFile + ": line 10: ends in mid-document", "pods"},
		"emptied object":           {texts{podFile: ""}, podFile + ": is empty", "pods"},
		"an error for an object":   {texts{podFile: "error: no route to host\n"}, podFile + ": holds no Kubernetes object", "pods"},
		"zeros for an object":      {texts{podFile: strings.Repeat("\x00", 300)}, podFile + ": line 1", "pods"},
		"an item with no name":     {texts{guestOperators: listOf("kind: ClusterOperator\n")}, "line 3: the object that starts here has no name", "guest"},
		"emptied list":             {texts{"hostedcluster-a/namespaces/dns/apps/deployments.yaml": ""}, "deployments.yaml: is empty", ""},
		"cut guest archive":        {texts{"hostedcluster.tar.gz": guest[:len(guest)/2]}, "hostedcluster.tar.gz: is truncated", "guest"},
		"guest archive of garbage": {texts{"hostedcluster.tar.gz": "\x00\x01\x02 garbage"}, "hostedcluster.tar.gz: is neither", "guest"},
		"cut archive of anything":  {texts{"more.tar.gz": guest[:len(guest)/2]}, "more.tar.gz: is truncated", "pods deployments guest"},
		"a broken list beside":     {texts{"mine.yaml": listOf(asYAML("Pod a/b"), "a: \"\n")}, "mine.yaml: line ", "pods deployments"},
		"a broken note beside":     {texts{"notes.yaml": "a: \"\n"}, "notes.yaml: line ", ""},
		"a cut log":                {texts{"x.log.gz": "\x1f\x8b\x08"}, "x.log.gz: is truncated", ""},
	} {
		t.Run(name, func(t *testing.T) {
			b := openTexts(t, merged(hypershiftDump(), c.files), bundle.Options{})
			if got := strings.Join(inventory(b), "\n"); !strings.Contains(got, c.problem) || !strings.Contains(got, "StatefulSet") {
				t.Errorf("got\n%s", got)
			}
			g := b.Management()
			guest := b.Guest(g.Get(kindOf("HostedCluster"), "clusters", "a"))
			for question, intact := range map[string]bool{
				"pods":        g.Intact("clusters-a", kindOf("Pod")) && g.Complete(kindOf("Pod"), "clusters-a"),
				"deployments": g.Intact("clusters-a", kindOf("Deployment")) && g.Complete(kindOf("Deployment"), "clusters-a"),
				"guest":       guest.Intact("", kindOf("ClusterOperator")) && guest.Complete(kindOf("ClusterOperator"), ""),
			} {
				if intact == strings.Contains(c.lost, question) {
					t.Errorf("%s: intact is %v", question, intact)
				}
			}
		})
	}
}

func TestAGuestThatWasLostWholeIsNotIntact(t *testing.T) {
	b := openTexts(t, merged(managementSide(), texts{"hostedcluster.tar.gz": "\x1f\x8b\x08"}), bundle.Options{})
	if b.Guest(b.Management().Get(kindOf("HostedCluster"), "clusters", "a")).Intact("", kindOf("Node")) {
		t.Error("the guest counts as merely not collected")
	}
}

func TestABrokenLooseFileMayHaveHeldAnything(t *testing.T) {
	for text, intact := range map[string]bool{"{{{ \"": false, "\x00\x00": false, "kind: Pod\nstatus:\n  a: b\n": false, "replicas: 3\n": true} {
		b := openTexts(t, texts{"a.yaml": asYAML("Cluster a/c"), "b.yaml": text}, bundle.Options{})
		if len(b.Problems()) != 1 || b.Management().Intact("a", kindOf("Machine")) != intact {
			t.Errorf("%q: want intact %v, with %v", text, intact, b.Problems())
		}
	}
}

func TestFilesThatAllLackTheirLastNewlineAreWhole(t *testing.T) {
	files := hypershiftDump()
	for name, text := range files {
		files[name] = strings.TrimSuffix(text, "\n")
	}
	if diff := cmp.Diff(inventory(openTexts(t, hypershiftDump(), bundle.Options{})), inventory(openTexts(t, files, bundle.Options{}))); diff != "" {
		t.Error(diff)
	}
}

func TestAThousandEmptyFilesAreNoProblem(t *testing.T) {
	files := hypershiftDump()
	for i := range 1000 {
		files[fmt.Sprintf("extra/%d:%[1]d.yaml", i)] = ""
	}
	b, err := bundle.Open(t.Context(), []string{"-"}, bundle.Options{Stdin: strings.NewReader(archive(files))})
	if err != nil || len(inventory(b)) != len(dumpInventory) {
		t.Fatal(err, b.Problems())
	}
}

func TestADocumentPastItsLimitCostsOnlyItself(t *testing.T) {
	large := asYAML("Pod a/large", "spec: ", strings.Repeat("x", 5000), "\n")
	b := openTexts(t, texts{
		"loose.yaml": large, "namespaces/a/core/pods/large.yaml": large, "small.yaml": asYAML("Pod a/small"),
		"dump.txt": typedList("Node", "n") + marked("c", strings.Repeat("a log is no document\n", 500)),
	}, bundle.Options{Limits: bundle.Limits{DocumentBytes: 1000}})
	const refusal = ": exceeds the limit of 1.0 kB in one document (raise it with --max-document)"
	want := []string{
		"management Node n", "management Pod a/small", "management log a/p/c: a log is no document",
		"problem loose.yaml" + refusal, "problem namespaces/a/core/pods/large.yaml" + refusal,
	}
	if diff := cmp.Diff(want, inventory(b)); diff != "" {
		t.Error(diff)
	}
}

// FuzzOpen puts any text where each of the readers of a single file would meet it.
func FuzzOpen(f *testing.F) {
	paths := []string{
		"loose", podFile, "namespaces/a/core/pods.yaml", "timestamp", "clusters/m/resources/a/events.log",
		"cluster-resources/pods-errors.json", "namespaces/a/core/pods/logs/p-c.log",
	}
	for i, text := range []string{
		typedList("Node", "n") + marked("c", "x"), asYAML("Secret a/s", "data:\n  k: v\n"), listOf(asYAML("Pod a/p")), managementSide()["timestamp"],
		"[New Event] a/e\n\tresource: v1/Pod/p\n\treason: R\n\tmessage: m\n", `{"a":"forbidden"}`, "E0101 10:00:00.000000 1 a.go:1] \"no\" err=\"x\"\n",
	} {
		f.Add(uint8(i), text)
	}
	f.Fuzz(func(t *testing.T, place uint8, text string) {
		input := archive(texts{paths[int(place)%len(paths)]: text})
		b, err := bundle.Open(t.Context(), []string{"-"}, bundle.Options{Stdin: strings.NewReader(input), Limits: bundle.Limits{UnpackedBytes: 1 << 20}})
		if err != nil {
			t.Skip(err)
		}
		if all := strings.Join(inventory(b), "\n"); strings.Contains(all, "a defect in firstgate") {
			t.Fatal(all)
		}
		b.CapturedAt()
		for _, g := range b.Graphs() {
			for _, kind := range g.Kinds(bundle.AllNamespaces) {
				for _, o := range g.List(kind, bundle.AllNamespaces) {
					if o.Cite().Line < 1 {
						t.Fatalf("%s cannot be cited", o)
					}
				}
			}
		}
	})
}
