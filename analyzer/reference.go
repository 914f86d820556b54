package analyzer

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
)

// Entry describes a gate, a rule, a signature, a condition or a term, with overrides applied.
type Entry struct {
	// Class is "gate", "rule", "signature", "condition" or "term". A gate of a user's pack is also a rule, under the same id.
	Class string `json:"class"`
	// ID is, for a condition, its kind and type, as in "Node/Ready", and for a term the word itself.
	ID   string `json:"id"`
	Pack string `json:"pack"`
	// Source is the file and line of an entry in a user's pack.
	Source      string `json:"source,omitempty"`
	Stage       string `json:"stage,omitempty"`
	Summary     string `json:"summary"`
	Explanation string `json:"explanation,omitempty"`
	Advice      string `json:"advice,omitempty"`
	// Details are its other settings, under their keys in the pack.
	Details []Fact `json:"details,omitempty"`
	// Reasons maps a condition's known reasons to the rule that reports each, if one does. "*" is any other reason.
	Reasons map[string]string `json:"reasons,omitempty"`
	// See lists the gates and rules that deal with a term.
	See []string `json:"see,omitempty"`
	// Contains, Fires and Spares are a signature's texts and examples.
	Contains []string `json:"contains,omitempty"`
	Fires    []string `json:"fires,omitempty"`
	Spares   []string `json:"spares,omitempty"`
}

// Reference lists what the packs declare: gates in the order of their stages, rules and signatures by id, conditions, and terms.
func (a *Analyzer) Reference() []Entry {
	c := a.catalog
	var entries []Entry
	for _, gate := range slices.SortedFunc(maps.Values(c.gates), func(a, b *gateDef) int { return cmp.Or(a.stage.order-b.stage.order, a.order-b.order) }) {
		e := c.entry("gate", gate.ID)
		e.Stage, e.Summary, e.Explanation = gate.Stage, gate.Title, gate.Passes
		e.detail("needs", gate.Needs...)
		e.detail("patience", duration(gate.Patience))
		e.flag("once", gate.Once)
		e.flag("transient", gate.Transient)
		e.detail("subject", gate.Subject)
		if gate.Objects != nil {
			e.detail("objects", gate.Objects.Kind)
		}
		entries = append(entries, e)
	}
	for _, id := range slices.Sorted(maps.Keys(c.rules)) {
		entries = append(entries, c.ruleEntry(c.rules[id]))
	}
	seen := map[conditionKey]bool{}
	for _, f := range c.files {
		for _, table := range f.Conditions {
			for _, kind := range table.Kinds {
				for _, name := range table.Types {
					if key := (conditionKey{kind, name}); !seen[key] {
						seen[key], entries = true, append(entries, c.conditionEntry(f, key))
					}
				}
			}
		}
	}
	return append(entries, c.terms()...)
}

func (c *catalog) terms() (entries []Entry) {
	for _, f := range c.files {
		for _, t := range f.Glossary {
			for _, word := range t.Terms {
				e := Entry{Class: "term", ID: word, Pack: f.Name, Summary: t.Means, See: slices.Clone(t.See)}
				if f.user {
					e.Source = f.position(word)
				}
				entries = append(entries, e)
			}
		}
	}
	return entries
}

func (c *catalog) entry(class, id string) Entry {
	e, origin := Entry{Class: class, ID: id}, c.origins[id]
	if e.Pack = origin.Name; origin.user {
		e.Source = origin.position("id")
	}
	return e
}

func (c *catalog) ruleEntry(rule *ruleDef) Entry {
	e := c.entry("rule", rule.ID)
	e.Summary, e.Explanation, e.Advice = rule.Summary, rule.Explanation, rule.Advice
	e.detail("severity", map[Severity]string{Wait: "wait", Error: "error", Lasting: "lasting"}[cmp.Or(rule.Severity, Error)])
	e.detail("grace", duration(rule.Grace))
	e.flag("symptom", rule.Symptom)
	e.flag("standalone", rule.Standalone)
	if s := c.byID[rule.ID]; s != nil {
		e.Class, e.Stage, e.Contains, e.Fires, e.Spares = "signature", s.Stage, slices.Clone(s.Contains), slices.Clone(s.Fires), slices.Clone(s.Spares)
		e.detail("container", s.Container...)
		e.detail("gates", s.Gates...)
		e.detail("closedBy", s.ClosedBy...)
		e.pattern("matches", s.Matches)
		e.pattern("unless", s.Unless)
		e.pattern("when", s.When)
	}
	return e
}

func (c *catalog) conditionEntry(f *packFile, key conditionKey) Entry {
	table := c.conditions[key]
	e := Entry{Class: "condition", ID: key.kind + "/" + key.name, Pack: f.Name, Reasons: map[string]string{}}
	if e.Summary = "Healthy at " + cmp.Or(table.Healthy, "True") + "."; table.Healthy == "Any" {
		e.Summary = "Only informs."
	}
	if f.user {
		e.Source = f.position(key.name)
	}
	for _, reason := range table.Reasons {
		e.Reasons[reason] = table.Rule
	}
	if maps.Copy(e.Reasons, table.Rules); table.Rule != "" {
		e.Reasons["*"] = table.Rule
	}
	return e
}

func (e *Entry) detail(key string, values ...string) {
	if value := strings.Join(values, ", "); value != "" {
		e.Details = append(e.Details, Fact{Name: key, Value: value})
	}
}

func (e *Entry) flag(key string, set bool) {
	if set {
		e.detail(key, "true")
	}
}

func (e *Entry) pattern(key string, p pattern) {
	if p.Regexp != nil {
		e.detail(key, p.String())
	}
}

// duration writes 1h30m and 10m, and nothing for zero.
func duration(d time.Duration) string {
	if d == 0 {
		return ""
	}
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}
