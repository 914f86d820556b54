package decode

import (
	"fmt"
	"strings"
	"testing"

	sigs "sigs.k8s.io/yaml"
)

func benchList() string {
	var items []string
	for i := range 1000 {
		items = append(items, item(podYAML(fmt.Sprint("pod-", i))+"  conditions:\n"+strings.Repeat(
			"  - lastTransitionTime: \"2026-10-28T21:11:01Z\"\n    message: 'containers with unready status: [kube-apiserver\n      konnectivity-server]'\n"+
				"    reason: ContainersNotReady\n    status: \"False\"\n    type: Ready\n", 10)))
	}
	return listYAML(items...)
}

func BenchmarkSplit(b *testing.B) {
	list := benchList()
	json, err := sigs.YAMLToJSON([]byte(list))
	if err != nil {
		b.Fatal(err)
	}
	for _, c := range []struct {
		name, text string
		decode     bool
	}{
		{"YAML", list, false},
		{"YAML and every object", list, true},
		{"YAML by the library", strings.ReplaceAll(list, "kind: Pod", "kind: Pod # a comment"), false},
		{"JSON", pretty(string(json)), false},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(c.text)))
			for b.Loop() {
				for _, doc := range Split(c.text, Options{Limits: limits, Printed: true}).Docs {
					if c.decode {
						doc.JSON()
					}
				}
			}
		})
	}
}
