package hypershift

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/rules/internal/kinds"
	"github.com/firstgate/firstgate/rules/kubernetes"
)

// endpoints is P2: the control plane's addresses are published.
func (k *cluster) endpoints() {
	ready := k.hosted("InfrastructureReady")
	k.judge(k.gate("endpoints", ready.on), ready, func() *analyzer.Fault {
		var faults []*analyzer.Fault
		for _, service := range k.list(kinds.Service) {
			faults = append(faults, kubernetes.Service(k.c, service))
		}
		return k.worst(append(faults, k.unadmittedRoute())...)
	})
	k.optional("external-dns", k.hosted("ExternalDNSReachable"), k.externalDNS)
}

// externalDNS returns the fault of the service that writes every hosted cluster's DNS records.
func (k *cluster) externalDNS() *analyzer.Fault {
	return k.down(kubernetes.Find(k.g, k.operatorHome, "external-dns"))
}

func (k *cluster) unadmittedRoute() *analyzer.Fault {
	for _, route := range k.list(routeKind) {
		for _, ingress := range route.Get("status.ingress").Items() {
			if admitted := ingress.Get("conditions").Condition("Admitted"); admitted.False() {
				return k.c.ConditionFault("hypershift/route-refused", route, admitted)
			}
		}
	}
	return nil
}

// access is Public, PublicAndPrivate or Private, and empty on a platform that has no such setting.
func (k *cluster) access() string {
	platform := k.spec("platform")
	return platform.Get("aws.endpointAccess").Or(platform.Get("azure.topology")).Or(platform.Get("azure.endpointAccess.type")).
		Or(platform.Get("gcp.endpointAccess")).String()
}

// privateEndpoints is P2 for a private cluster. The HyperShift operator makes the service, and the control plane its endpoint.
func (k *cluster) privateEndpoints() {
	switch private := strings.Contains(k.access(), "Private"); {
	case k.platform() == "AWS" && private:
		k.privateLinks(endpointServiceKind)
	case k.hc.Condition("AzurePLSCreated").Exists(), k.hc.Condition("AzureInternalLoadBalancerAvailable").Exists(), len(k.list(privateLinkKind)) > 0:
		k.privateLinks(privateLinkKind)
	case k.hc.Condition("GCPEndpointAvailable").Exists() && private:
		k.privateLinks(serviceConnectKind)
	}
	if exposed := read(k.hc, "PublicEndpointExposed"); exposed.Reason == "ConvergenceInProgress" {
		k.Note(k.c.ConditionFault("hypershift/waiting", k.hc, exposed.Condition))
	}
	if k.access() == "Private" {
		k.Note(k.c.Fault("hypershift/private-unprobed", k.root, "", k.spec("platform.type").Cite()))
	}
}

func (k *cluster) privateLinks(kind bundle.Kind) {
	switch kind {
	case endpointServiceKind:
		k.privateStep("endpoint-service", kind, "AWSEndpointServiceAvailable")
		k.privateStep("private-endpoint", kind, "AWSEndpointAvailable")
	case privateLinkKind:
		k.privateStep("endpoint-service", kind, "AzureInternalLoadBalancerAvailable", "AzurePLSCreated")
		k.privateStep("private-endpoint", kind, "AzurePrivateEndpointAvailable", "AzurePrivateDNSAvailable", "AzurePrivateLinkServiceAvailable")
	default:
		k.privateStep("endpoint-service", kind, "GCPServiceAttachmentAvailable")
		k.privateStep("private-endpoint", kind, "GCPEndpointAvailable")
	}
}

func (k *cluster) privateStep(name string, kind bundle.Kind, types ...string) {
	// The HostedCluster's summary ignores a member that has no condition yet.
	members := k.list(kind)
	if len(members) == 0 {
		members = []*bundle.Object{k.hc}
	}
	var readings []reading
	for _, member := range members {
		for _, condition := range types {
			readings = append(readings, read(member, condition))
		}
	}
	at := slices.IndexFunc(readings, reading.False)
	if at < 0 {
		at = slices.IndexFunc(readings, func(r reading) bool { return !r.True() })
	}
	r := readings[max(0, at)]
	switch g := k.gate(name, r.on); {
	case r.on == nil:
		g.Unknown(k.lacks("the HostedCluster"))
	case at < 0:
		g.Pass(r.Since)
	case !r.Exists() && r.on.Condition(types[len(types)-1]).True():
		g.Pass(time.Time{}) // the last sums up the others
	default:
		k.since(g, r.Since).Unmet(cmp.Or(k.fault(r), kubernetes.Warning(k.c, r.on)))
	}
}
