package bundle_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/firstgate/firstgate/bundle"
)

// texts maps the paths of a bundle to their content.
type texts = map[string]string

// kinds gives the apiVersion of each kind that the fixtures use.
var kinds = map[string]string{
	"Pod": "v1", "Node": "v1", "ConfigMap": "v1", "Secret": "v1", "Event": "v1", "Service": "v1", "ReplicationController": "v1",
	"Deployment": "apps/v1", "StatefulSet": "apps/v1", "DaemonSet": "apps/v1", "ReplicaSet": "apps/v1", "PodDisruptionBudget": "policy/v1",
	"HostedCluster": "hypershift.openshift.io/v1beta1", "NodePool": "hypershift.openshift.io/v1beta1",
	"Cluster": "cluster.x-k8s.io/v1beta2", "Machine": "cluster.x-k8s.io/v1beta2", "MachineSet": "cluster.x-k8s.io/v1beta2",
	"ClusterVersion": "config.openshift.io/v1", "ClusterOperator": "config.openshift.io/v1",
	"CustomResourceDefinition": "apiextensions.k8s.io/v1", "PodMetrics": "metrics.k8s.io/v1beta1",
}

func kindOf(name string) bundle.Kind {
	group, _, found := strings.Cut(kinds[name], "/")
	if !found {
		group = ""
	}
	return bundle.Kind{Group: group, Name: name}
}

// parseID takes "Kind namespace/name" apart. The namespace, and then the name, may be left out.
func parseID(id string) (kind, namespace, name string) {
	kind, name, _ = strings.Cut(id, " ")
	if before, after, found := strings.Cut(name, "/"); found {
		namespace, name = before, after
	}
	return kind, namespace, name
}

func asYAML(id string, rest ...string) string {
	kind, namespace, name := parseID(id)
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n  namespace: %q\n", kinds[kind], kind, name, namespace) + strings.Join(rest, "")
}

func asJSON(id string) string {
	kind, _, _ := parseID(id)
	return fmt.Sprintf(`{"apiVersion":%q,"kind":%q,`, kinds[kind], kind) + typed(id)[1:]
}

// typed is an object as a typed client prints it, with no kind.
func typed(id string) string {
	_, namespace, name := parseID(id)
	return fmt.Sprintf(`{"metadata":{"name":%q,"namespace":%q}}`, name, namespace)
}

func typedList(kind string, ids ...string) string {
	items := make([]string, len(ids))
	for i, id := range ids {
		items[i] = typed(kind + " " + id)
	}
	return fmt.Sprintf("{\n\"kind\": \"%sList\",\n\"apiVersion\": %q,\n\"items\": [%s]\n}\n", kind, kinds[kind], strings.Join(items, ","))
}

func listOf(objects ...string) string {
	text := "apiVersion: v1\nitems:\n"
	for _, object := range objects {
		text += "- " + strings.ReplaceAll(strings.TrimSuffix(object, "\n"), "\n", "\n  ") + "\n"
	}
	return text + "kind: List\nmetadata: {}\n"
}

func under(dir string, files texts) texts {
	moved := texts{}
	for name, text := range files {
		moved[dir+"/"+name] = text
	}
	return moved
}

func merged(all ...texts) texts {
	files := texts{}
	for _, more := range all {
		maps.Copy(files, more)
	}
	return files
}

// archive packs files as .tar.gz. Writing to memory cannot fail.
func archive(files texts) string {
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	w := tar.NewWriter(compressor)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name]))})
		_, _ = w.Write([]byte(files[name]))
	}
	_, _ = w.Close(), compressor.Close()
	return out.String()
}

// inventory lists all that a bundle holds, one line each, to compare with what a test expects.
func inventory(b *bundle.Bundle) (lines []string) {
	for _, g := range b.Graphs() {
		for _, kind := range g.Kinds(bundle.AllNamespaces) {
			for _, o := range g.List(kind, bundle.AllNamespaces) {
				lines = append(lines, g.Root()+" "+kind.Name+" "+strings.TrimPrefix(o.Namespace+"/"+o.Name, "/"))
			}
		}
		for _, log := range g.Logs(bundle.AllNamespaces) {
			name := strings.Trim(strings.Join([]string{log.Namespace, log.Pod + log.Host, log.Container}, "/"), "/")
			if log.Previous {
				name += " previous"
			}
			lines = append(lines, fmt.Sprintf("%s log %s: %s", g.Root(), name, log.Tail()[0].Text()))
		}
	}
	for _, problem := range b.Problems() {
		lines = append(lines, "problem "+problem.File+": "+problem.Message)
	}
	slices.Sort(lines)
	return lines
}

// checkCoverage takes keys such as "guest Pod namespace/name".
func checkCoverage(t *testing.T, b *bundle.Bundle, want map[string]bundle.Coverage) {
	t.Helper()
	for question, coverage := range want {
		g := b.Management()
		id, guest := strings.CutPrefix(question, "guest ")
		if guest {
			g = b.Guest(slices.Concat(g.List(kindOf("HostedCluster"), bundle.AllNamespaces), g.List(kindOf("Cluster"), bundle.AllNamespaces))[0])
		}
		kind, namespace, name := parseID(id)
		if got := g.Coverage(kindOf(kind), namespace, name); got != coverage {
			t.Errorf("%s is %s, want %s", question, got, coverage)
		}
	}
}

const (
	hostedClusterFile = "namespaces/clusters/hypershift.openshift.io/hostedclusters/a.yaml"
	podFile           = "namespaces/clusters-a/core/pods/etcd-0.yaml"
	operatorsFile     = "cluster-scoped-resources/config.openshift.io/clusteroperators.yaml"
)

func managementSide() texts {
	return texts{
		"timestamp":       "2026-10-28 23:11:01.123456789 +0200 CEST m=+0.1\n2026-10-28 18:58:01 -0300 -03 m=+9\n",
		hostedClusterFile: asYAML("HostedCluster clusters/a", "spec:\n  clusterID: id-a\n"),
		podFile:           asYAML("Pod clusters-a/etcd-0", "spec:\n  containers:\n  - name: etcd-metrics\nstatus:\n  phase: Running\n"),

		"namespaces/clusters-a/core/configmaps/ca.yaml":                         asYAML("ConfigMap clusters-a/ca"),
		"namespaces/clusters-a/apps/statefulsets/etcd.yaml":                     asYAML("StatefulSet clusters-a/etcd"),
		"namespaces/clusters-a/core/pods/logs/etcd-0-etcd-metrics.log":          "now\n",
		"namespaces/clusters-a/core/pods/logs/etcd-0-etcd-metrics-previous.log": "before\n",
		"aggregated-discovery-api.yaml":                                         "items:\n- metadata: {}\nkind: APIGroupDiscoveryList\n",
	}
}

var managementInventory = []string{
	"management ConfigMap clusters-a/ca", "management HostedCluster clusters/a", "management Pod clusters-a/etcd-0", "management StatefulSet clusters-a/etcd",
	"management log clusters-a/etcd-0/etcd-metrics previous: before", "management log clusters-a/etcd-0/etcd-metrics: now",
}

// gathered is a small must-gather, and the guest half of a dump.
func gathered(clusterID string) texts {
	return texts{
		"cluster-scoped-resources/config.openshift.io/clusterversions.yaml": listOf(asYAML("ClusterVersion version", "spec:\n  clusterID: "+clusterID+"\n")),
		operatorsFile:                                 listOf(asYAML("ClusterOperator dns")),
		"namespaces/dns/core/pods.yaml":               listOf(asYAML("Pod dns/d")),
		"namespaces/dns/pods/d/d.yaml":                asYAML("Pod dns/d"),
		"namespaces/dns/pods/d/c/c/logs/current.log":  "up\n",
		"namespaces/dns/pods/d/c/c/logs/previous.log": "",
	}
}

func gatheredInventory(root string) []string {
	return []string{root + " ClusterOperator dns", root + " ClusterVersion version", root + " Pod dns/d", root + " log dns/d/c: up"}
}

func hypershiftDump() texts {
	return merged(managementSide(), under("hostedcluster-a", gathered("id-a")))
}

var dumpInventory = slices.Concat(managementInventory, gatheredInventory("guest"))
