package hypershift

import "github.com/firstgate/firstgate/rules/internal/kinds"

// loose judges a part of a cluster whose HostedCluster and control plane are not in the bundle.
// The first component or private endpoint of a namespace stands for all in it.
func (k *cluster) loose() {
	switch k.root.Kind {
	case kinds.NodePool:
		k.workers()
	case componentKind:
		for _, record := range k.list(componentKind) {
			p := k.component(record.Name)
			if early := earlyGate(p.name); early == "" {
				k.componentGate(p, true)
			} else {
				k.settle(k.gate(early, record), p, k.unrolled(p))
			}
		}
	default:
		k.privateLinks(k.root.Kind)
	}
	k.Missing(k.lacks("the HostedCluster"))
}
