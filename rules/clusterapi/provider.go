package clusterapi

import (
	"regexp"
	"slices"

	"github.com/firstgate/firstgate/analyzer"
	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/rules/kubernetes"
)

var (
	// Reasons are an open set, and new-style conditions have no severity.
	failedReason = regexp.MustCompile(`Fail|Error|Invalid|Denied|Unauthorized|Missing|NoSuitable|Terminated|Stopped`)
	stepCounter  = regexp.MustCompile(`^\d+ of \d+ completed$`)
	// restsAtFalse are the conditions of negative polarity.
	restsAtFalse = []string{"Deleting", "Paused", "RollingOut", "ScalingUp", "ScalingDown", "Remediating", "Updating"}
)

// unready reports a condition that is not true, as an error or as a wait.
func unready(c *analyzer.Context, o *bundle.Object, condition bundle.Condition) *analyzer.Fault {
	rule := "clusterapi/provider-waiting"
	if severity := condition.Field.Get("severity").String(); severity == "Error" || (severity != "Info" && failedReason.MatchString(condition.Reason)) {
		rule = "clusterapi/provider-error"
	}
	f := c.ConditionFault(rule, o, condition)
	if stepCounter.MatchString(f.Detail) {
		f.Detail, f.Evidence = condition.Reason, []bundle.Citation{condition.Field.Get("reason").Or(condition.Field.Get("type")).Cite()}
	}
	return f
}

func terminal(c *analyzer.Context, o *bundle.Object) *analyzer.Fault {
	why := o.Get("status.failureMessage").Or(o.Get("status.deprecated.v1beta1.failureMessage")).Or(o.Get("status.failureReason"))
	if why.String() == "" {
		return nil
	}
	f := c.Fault("clusterapi/terminal-failure", o, "", why.Cite())
	f.Detail, f.State = why.String(), "failed"
	return f
}

// provider returns the best of what a provider's object says about itself.
func provider(c *analyzer.Context, o *bundle.Object) *analyzer.Fault {
	if o == nil {
		return nil
	}
	best := terminal(c, o)
	// Ready only sums up the others.
	parts := slices.DeleteFunc(conditions(o), func(condition bundle.Condition) bool { return condition.Type == "Ready" })
	for _, condition := range append(parts, Condition(o, "Ready")) {
		if !condition.Exists() || condition.True() || slices.Contains(restsAtFalse, condition.Type) {
			continue
		}
		if f := unready(c, o, condition); best == nil || f.Severity > best.Severity {
			best = f
		}
	}
	return c.Follow(kubernetes.Warning(c, o), best)
}
