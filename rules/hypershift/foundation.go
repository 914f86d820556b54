package hypershift

import (
	"cmp"
	"strings"
	"time"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/rules/internal/kinds"
	"github.com/firstgate/firstgate/rules/kubernetes"
)

const (
	apiServer    = "kube-apiserver"
	featureGates = "featuregate-generator"
)

// foundation is P3: what the API server waits for.
func (k *cluster) foundation() {
	if k.spec("etcd.managementType").String() == "Unmanaged" {
		k.gate("etcd", nil).Skip("etcd is not managed.")
		k.optional("external-etcd", read(k.hc, "UnmanagedEtcdAvailable"), nil)
		if k.hosted("KubeAPIServerAvailable").False() {
			k.Note(k.c.Fault("hypershift/external-etcd-unchecked", k.root, "", k.spec("etcd.managementType").Cite()))
		}
	} else {
		k.etcd()
	}
	p := k.component(featureGates)
	switch g, logged := k.gate("featuregate", p.object()), k.restarted(featureGates); {
	case p.object() != nil:
		k.settle(g, p, k.unrolled(p))
	case logged != nil && k.hosted("KubeAPIServerAvailable").Reason == "NotFound":
		g.Unmet(logged)
	default:
		g.Skip("The bundle holds no such component, as for a release before 4.20.")
	}
}

// etcd needs more than quorum: one member that does not roll out holds up the API server.
func (k *cluster) etcd() {
	quorum, p := k.hosted("EtcdAvailable"), k.component("etcd")
	g := k.gate("etcd", cmp.Or(p.object(), quorum.on))
	f := k.unrolled(p)
	for _, shard := range k.list(componentKind) {
		if strings.HasPrefix(shard.Name, "etcd-") {
			f = k.worst(f, k.unrolled(k.component(shard.Name)))
		}
	}
	if f == nil {
		k.judge(g, quorum, func() *analyzer.Fault { return k.restarted("etcd") })
	} else {
		k.settle(g, p, f)
	}
	if recovery := read(k.hc, "EtcdRecoveryActive"); recovery.Reason == "EtcdRecoveryJobFailed" {
		k.Note(k.c.ConditionFault("hypershift/etcd-recovery-failed", k.hc, recovery.Condition))
	}
}

// apiServer is P4: it runs, its kubeconfig is published, and its endpoint answers.
func (k *cluster) apiServer() {
	available, p := k.hosted("KubeAPIServerAvailable"), k.component(apiServer)
	g := k.gate("kube-apiserver", cmp.Or(p.object(), available.on))
	if f := k.unrolled(p); f != nil && k.apiServerDown() {
		k.settle(g, p, f)
	} else {
		k.judge(g, available, func() *analyzer.Fault { return k.restarted(apiServer) })
	}

	published := k.hc.Get("status.kubeconfig").Exists() || (k.hc == nil && k.hcp.Get("status.kubeConfig").Exists())
	if g := k.gate("kubeconfig", nil); published || k.established() {
		g.Pass(time.Time{})
	} else {
		g.Unmet()
	}
	k.apiEndpoint()
}

// apiServerDown trusts the Deployment over the condition, which lags it and outlives its writer.
func (k *cluster) apiServerDown() bool {
	deployment := k.get(kinds.Deployment, apiServer)
	return !k.hosted("KubeAPIServerAvailable").True() || (deployment != nil && deployment.Get("status.readyReplicas").Int() == 0)
}

// apiEndpoint reads the probe's result from Available, whose reason names the first of its checks that failed.
func (k *cluster) apiEndpoint() {
	r := k.available()
	g := k.gate("api-endpoint", r.on)
	routed := k.publishing("APIServer").Get("type").String() == "Route"
	switch {
	case r.Exists() && r.Stale(), !r.Exists() && !k.silent():
		k.judge(g, r, nil)
	case r.True(), strings.HasSuffix(r.Reason, "ComponentsNotAvailable"):
		g.Pass(time.Time{})
	case r.Reason == "KASLoadBalancerNotReachable":
		f := k.fault(r)
		if strings.Contains(r.Message, "no such host") && routed {
			f = k.c.Follow(f, k.externalDNS())
		}
		if routed {
			g.Needs(needsOf("router")...)
		}
		k.since(g, r.Since).Unmet(k.c.Follow(f, k.worst(k.unadmittedRoute(), k.loadBalancer(r.Message))))
	default:
		k.since(g, r.Since).Unmet()
	}
}

func (k *cluster) loadBalancer(message string) *analyzer.Fault {
	name, _, found := strings.Cut(message, " load balancer is not provisioned")
	if !found {
		return nil
	}
	return kubernetes.Service(k.c, cmp.Or(k.get(kinds.Service, name), k.get(kinds.Service, apiServer)))
}

// available reads Available. Until the control plane has one, the HostedCluster's is the operator's own.
func (k *cluster) available() reading {
	if k.silent() {
		return reading{bundle.Condition{}, k.root}
	}
	return k.hosted("Available")
}
