package rules_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/rules"
	"github.com/firstgate/firstgate/rules/kubernetes"
)

// Open a bundle, analyze it, and read the Report.
func Example() {
	packs, err := rules.Builtin()
	if err != nil {
		log.Fatal(err)
	}
	a, err := analyzer.New(packs...)
	if err != nil {
		log.Fatal(err)
	}
	b, err := bundle.Open(context.Background(), []string{"../testdata/example.txtar"}, a.Wants())
	if err != nil {
		log.Fatal(err)
	}
	for _, cluster := range a.Analyze(b, analyzer.Options{}).Clusters {
		fmt.Println(cluster.Name, "is", cluster.Verdict, "at", cluster.FirstUnmet)
		if cause := cluster.Lead(); cause != nil {
			fmt.Printf("%s, see %s:%d\n", cause.Rule, cause.Evidence[0].File, cause.Evidence[0].Line)
		}
	}
	// Output:
	// alpha is failing at P3
	// kubernetes/claim-unbound, see namespaces/clusters-alpha/core/events/data-etcd-0.18a4.yaml:7
}

// Define a pack whose gate reuses the walk from a workload to its fault.
func Example_pack() {
	tables := fstest.MapFS{"stores.yaml": {Data: []byte(`
apiVersion: firstgate/v1
kind: RulePack
name: stores
stages: [{id: storage}]
gates:
  - {id: stores/ready, stage: storage, title: "the store {name}", passes: Its StatefulSet is rolled out., patience: 10m}
`)}}
	stores, err := analyzer.LoadPack(tables, func(c *analyzer.Context) {
		for _, store := range c.Bundle().Management().List(bundle.Kind{Group: "apps", Name: "StatefulSet"}, bundle.AllNamespaces) {
			gate := c.Subject(store).Gate("stores/ready", store)
			if fault := kubernetes.Workload(c, store); fault != nil {
				gate.Unmet(fault)
			} else {
				gate.Pass(store.Created())
			}
		}
	})
	if err != nil {
		log.Fatal(err)
	}
	walk, err := kubernetes.Pack()
	if err != nil {
		log.Fatal(err)
	}
	a, err := analyzer.New(stores, walk)
	if err != nil {
		log.Fatal(err)
	}
	b, err := bundle.Open(context.Background(), []string{"../testdata/example.txtar"}, a.Wants())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(a.Analyze(b, analyzer.Options{}).Clusters[0].Summary)
	// Output: etcd-0 cannot start: its volume claim has no storage class.
}
