package hypershift

import (
	"slices"
	"strings"

	"github.com/firstgate/firstgate/analyzer"
)

// awsIdentity opens P6 on AWS: only a verified identity gets the workers their security group.
func (k *cluster) awsIdentity() {
	if k.platform() != "AWS" {
		return
	}
	identity, created := k.hosted("ValidAWSIdentityProvider"), k.hosted("AWSDefaultSecurityGroupCreated")
	published := k.root.Get("status.platform.aws.defaultWorkerSecurityGroupID").Exists()
	// Releases from before the default group have machines without it.
	unneeded := published || created.True() || k.installed() || (len(k.pools) == 0 && k.poolsKnown()) ||
		slices.ContainsFunc(k.pools, func(p *pool) bool { return p.workload != nil })

	switch g, f := k.gate("aws-identity", identity.on), k.identityFault(identity); {
	case identity.True():
		g.Pass(identity.Since)
	case unneeded && (f == nil || f.Severity == analyzer.Wait):
		g.Skip("Nothing waits for the identity check.")
	case f == nil && !k.silent() && !k.hc.Condition("ValidAWSIdentityProvider").Exists() && k.hcp == nil:
		g.Unknown(k.lacksControlPlane())
	default:
		k.since(g, identity.Since).Unmet(f)
	}

	switch g := k.gate("security-group", created.on); {
	case created.False():
		k.since(g, created.Since).Unmet(k.fault(created))
	case published, created.True():
		g.Pass(created.Since)
	case unneeded:
		g.Skip("No pool waits for it.")
	default:
		g.Unmet()
	}
}

// identityFault tells the four meanings of Unknown apart.
func (k *cluster) identityFault(r reading) *analyzer.Fault {
	rule := "hypershift/identity-unchecked"
	switch {
	case !r.Exists(), r.True(), r.Message == "" && !r.False():
		return nil
	case r.False(), r.Reason == "AWSError":
		rule = "hypershift/identity-refused"
	case strings.Contains(r.Message, "KubeAPIServer is not available"):
		rule = "hypershift/identity-wait"
	case strings.Contains(r.Message, "EC2 client is not available"):
		rule = "hypershift/identity-no-client"
	}
	f := k.c.ConditionFault(rule, r.on, r.Condition)
	if rule == "hypershift/identity-wait" {
		f.Detail = "" // it blames an API server that may have been up for minutes
	}
	return f
}
