package kubernetes

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"slices"
	"strings"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/rules/internal/kinds"
)

// Requests returns the certificate requests whose common name, such as "system:node:" and a node's name,
// starts with a prefix. It gives the rest of that name with each, and the newest request first.
func Requests(g *bundle.Graph, prefix string) (requests []*bundle.Object, names []string) {
	all := g.List(kinds.CSR, "")
	slices.SortStableFunc(all, func(a, b *bundle.Object) int { return b.Created().Compare(a.Created()) })
	for _, csr := range all {
		if name, found := strings.CutPrefix(commonName(csr), prefix); found {
			requests, names = append(requests, csr), append(names, name)
		}
	}
	return requests, names
}

func commonName(csr *bundle.Object) string {
	// A request that does not decode is left to its signer's name, below.
	text, _ := base64.StdEncoding.DecodeString(csr.Get("spec.request").String())
	if block, _ := pem.Decode(text); block != nil {
		if request, err := x509.ParseCertificateRequest(block.Bytes); err == nil {
			return request.Subject.CommonName
		}
	}
	user := csr.Get("spec.username").String()
	switch signer := csr.Get("spec.signerName").String(); {
	case strings.HasSuffix(signer, "kube-apiserver-client-kubelet") && !strings.HasPrefix(user, "system:node:"):
		return "system:node:"
	case strings.HasSuffix(signer, "/kube-apiserver-client"):
		// Multus and OVN ask for their first certificate with the kubelet's.
		return strings.Replace(user, "system:node:", "system:multus:", 1)
	}
	return user
}

// Certificate returns why a request has no certificate.
func Certificate(c *analyzer.Context, csr *bundle.Object) *analyzer.Fault {
	if csr == nil || csr.Get("status.certificate").String() != "" {
		return nil
	}
	for _, refusal := range []string{"Denied", "Failed"} {
		if condition := csr.Condition(refusal); condition.True() {
			return c.ConditionFault("kubernetes/csr-denied", csr, condition)
		}
	}
	if approved := csr.Condition("Approved"); approved.True() {
		f := c.ConditionFault("kubernetes/csr-not-issued", csr, approved)
		f.Detail = ""
		return f
	}
	f := c.Fault("kubernetes/csr-pending", csr, "", csr.Get("spec.signerName").Or(csr.Get("metadata.name")).Cite())
	f.State, f.Since = "Pending", csr.Created()
	return f
}
