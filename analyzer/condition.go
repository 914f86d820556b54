package analyzer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/firstgate/firstgate/bundle"
)

type conditionKey struct{ kind, name string }

// conditionDef says how to read one or more condition types on some kinds.
type conditionDef struct {
	Kinds texts `yaml:"kinds"`
	// Types may end in "*", for a family with one prefix.
	Types texts `yaml:"types"`
	// Healthy is "True" (the default), "False", or "Any" for a condition that only informs.
	Healthy string `yaml:"healthy"`
	// Rule reports the condition when it is not healthy, unless Rules has one for its reason.
	Rule  string            `yaml:"rule"`
	Rules map[string]string `yaml:"rules"`
	// Reasons are the other known reasons. A definition that lists none knows them all.
	Reasons []string `yaml:"reasons"`
}

func (d *conditionDef) ruleIDs() []string {
	return slices.DeleteFunc(append(slices.Sorted(maps.Values(d.Rules)), d.Rule), func(id string) bool { return id == "" })
}

func (c *catalog) declareCondition(f *packFile, d *conditionDef) (faults []error) {
	if len(d.Kinds) == 0 || len(d.Types) == 0 {
		return []error{f.errorAt("conditions:", "a condition needs kinds and types")}
	}
	if !slices.Contains([]string{"", "True", "False", "Any"}, d.Healthy) {
		faults = append(faults, f.errorAt(d.Types[0], "healthy is %q, not True, False or Any", d.Healthy))
	}
	for _, kind := range d.Kinds {
		for _, name := range d.Types {
			if c.conditions[conditionKey{kind, name}] != nil {
				faults = append(faults, f.errorAt(name, "condition %s of %s is declared twice", name, kind))
			}
			c.conditions[conditionKey{kind, name}] = d
		}
	}
	return faults
}

func (c *catalog) condition(kind, name string) *conditionDef {
	if d := c.conditions[conditionKey{kind, name}]; d != nil {
		return d
	}
	for end := len(name); end > 0; end-- {
		if d := c.conditions[conditionKey{kind, name[:end] + "*"}]; d != nil {
			return d
		}
	}
	return nil
}

// Unhealthy returns the fault that the catalogue sees in a condition of an object, or nil if the condition
// is healthy, missing or not catalogued. The status Unknown is a fault only for a reason with a rule of its own.
func (c *Context) Unhealthy(o *bundle.Object, condition bundle.Condition) *Fault {
	if !condition.Exists() {
		return nil
	}
	d := c.catalog.condition(o.Kind.Name, condition.Type)
	if d == nil || d.Healthy == "Any" || condition.Status == cmp.Or(d.Healthy, "True") {
		return nil
	}
	rule, special := d.Rules[condition.Reason]
	if !special && condition.Status != "Unknown" {
		rule = d.Rule
	}
	if rule == "" {
		return nil
	}
	return c.ConditionFault(rule, o, condition)
}

// ConditionFault reports a condition under the given rule.
func (c *Context) ConditionFault(rule string, o *bundle.Object, condition bundle.Condition) *Fault {
	f := c.Fault(rule, o, "", condition.Cite())
	f.Detail, f.Since, f.State = cmp.Or(condition.Message, condition.Reason), condition.Since, describe(condition)
	return f
}

func describe(c bundle.Condition) string {
	state := c.Type + "=" + c.Status
	if !slices.Contains([]string{"", "AsExpected", "Unknown", "StatusUnknown", c.Status, "WaitingFor" + c.Type}, c.Reason) {
		state += " (" + c.Reason + ")"
	}
	return state
}

// Review notes each condition of an object whose type or reason is not in the catalogue.
func (s *Subject) Review(o *bundle.Object) {
	for _, condition := range o.Conditions() {
		what := "condition"
		if d := s.context.catalog.condition(o.Kind.Name, condition.Type); d != nil {
			_, special := d.Rules[condition.Reason]
			if special || len(d.Reasons) == 0 || slices.Contains(d.Reasons, condition.Reason) ||
				slices.Contains([]string{"", "AsExpected", "StatusUnknown"}, condition.Reason) {
				continue
			}
			what = "reason"
		}
		f := s.context.ConditionFault(ruleUnknownCondition, o, condition)
		f.Summary, f.Detail = fmt.Sprintf("%s has a %s that no pack knows, %s", o, what, f.State), strings.TrimSpace(condition.Message)
		s.Note(f)
	}
}
