package hypershift

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/firstgate/firstgate/rules/internal/kinds"
)

var releaseTag = regexp.MustCompile(`:(\d+\.\d+[\w.-]*?)(-(x86_64|aarch64|ppc64le|s390x|multi))?$`)

// describe records what a bug report should say about the cluster.
func (k *cluster) describe() {
	const image = "spec.template.spec.containers.0.image"
	platform := k.spec("platform")
	k.Describe("platform", k.platform())
	k.Describe("region", platform.Get("aws.region").Or(platform.Get("azure.location")).Or(platform.Get("gcp.region")).Or(platform.Get("powervs.region")).String())
	requested := k.spec("release.image").Or(k.spec("releaseImage")).String()
	release := k.root.Get("status.controlPlaneVersion.desired.version").Or(k.version().Get("desired.version")).String()
	if tag := releaseTag.FindStringSubmatch(requested); release == "" && tag != nil {
		release = tag[1]
	}
	k.Describe("release", release)
	k.Describe("release image", requested)
	k.Describe("infrastructure id", k.spec("infraID").String())
	k.Describe("topology", k.spec("controllerAvailabilityPolicy").String())
	k.Describe("endpoint access", k.access())
	k.Describe("HyperShift operator", k.g.Get(kinds.Deployment, k.operatorHome, hypershiftOperator).Get(image).String())
	k.Describe("control-plane operator", k.get(kinds.Deployment, controlPlaneOperator).Get(image).String())
	if nodes := k.g.List(kinds.Node, ""); len(nodes) > 0 {
		k.Describe("management nodes", fmt.Sprint(len(nodes)))
	}
	var sizes []string
	for _, p := range k.pools {
		wanted, _ := p.wanted()
		sizes = append(sizes, fmt.Sprintf("%s (%d of %d)", p.Name, p.Get("status.replicas").Int(), wanted))
	}
	k.Describe("pools", strings.Join(sizes, ", "))
}
