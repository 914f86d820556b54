package hypershift

import (
	"regexp"
	"strings"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
)

// A pool's summaries join the reasons of its machines, and name them in their message.
var (
	failedReason = regexp.MustCompile(`Fail|Error|Terminated|Stopped`)
	// A newer Machine's Ready includes its Node's health.
	nodeReason     = regexp.MustCompile(`Node|ReadyUnknown`)
	unjoinedReason = regexp.MustCompile(`WaitingForNodeRef|NodeProvisioning|InspectionFailed|NodeDoesNotExist`)
	firstMachine   = regexp.MustCompile(`Machine ([a-z0-9.-]+):`)
)

// summarized judges the machines by the pool's summaries, where they were not collected.
func (p *pool) summarized() {
	k, machines, nodes, reached := p.k, p.read("AllMachinesReady"), p.read("AllNodesHealthy"), p.read("ReachedIgnitionEndpoint")
	settle := func(name string, r reading, met bool) *analyzer.Gate {
		g := p.gate(name, nil)
		switch {
		case met:
			g.Pass(r.Since)
		case !r.Exists() || r.Stale():
			g.Unknown(k.lacksControlPlane())
		default:
			f := k.fault(r)
			if failedReason.MatchString(strings.ReplaceAll(r.Reason, "InspectionFailed", "")) {
				f = k.c.ConditionFault("hypershift/machines-failing", p.Object, r.Condition)
			}
			k.Missing(k.lacksControlPlane())
			p.changed(g, r.Since).Unmet(f)
		}
		return g
	}
	instance := settle("instance", machines, machines.True() || nodeReason.MatchString(machines.Reason))
	if name := firstMachine.FindStringSubmatch(machines.Message); name != nil {
		instance.ServedBy("manager", bundle.Mention{Kind: k.platform() + "Machine", Namespace: k.home, Name: name[1]})
	}
	joined := nodes.Exists() && !unjoinedReason.MatchString(nodes.Reason)
	settle("ignition", reached, reached.True() || joined)
	settle("node-joined", nodes, joined)
	settle("node-ready", nodes, nodes.True())
}
