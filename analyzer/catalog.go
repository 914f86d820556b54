package analyzer

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// catalog is the data of all packs, checked and linked.
type catalog struct {
	kinds      []string
	stages     map[string]*stageDef
	gates      map[string]*gateDef
	rules      map[string]*ruleDef
	conditions map[conditionKey]*conditionDef
	signatures []*signature
	byID       map[string]*signature
}

// newCatalog checks everything before anything runs, and returns every fault that it finds.
func newCatalog(packs []*Pack) (*catalog, error) {
	c := &catalog{
		stages: map[string]*stageDef{"": {}}, gates: map[string]*gateDef{}, rules: map[string]*ruleDef{},
		conditions: map[conditionKey]*conditionDef{}, byID: map[string]*signature{},
	}
	var files []*packFile
	for _, pack := range packs {
		files = append(files, pack.files...)
	}
	for _, step := range []func(*packFile) []error{c.declare, c.link, c.findCycles} {
		var faults []error
		for _, file := range files {
			faults = append(faults, step(file)...)
		}
		if len(faults) > 0 {
			return nil, errors.Join(faults...)
		}
	}
	return c, nil
}

func (c *catalog) declare(f *packFile) (faults []error) {
	if slices.Contains(f.Stages, nil) || slices.Contains(f.Gates, nil) || slices.Contains(f.Rules, nil) ||
		slices.Contains(f.Conditions, nil) || slices.Contains(f.Signatures, nil) {
		return []error{f.errorAt("-", "a list has an empty entry")}
	}
	check := func(id string, taken bool, fields ...[2]string) {
		if name, ok := strings.CutPrefix(id, f.Name+"/"); !ok || !packName.MatchString(name) {
			faults = append(faults, f.errorAt("id: "+id, "id %q is not of the form %s/lower-case-name", id, f.Name))
		} else if taken {
			faults = append(faults, f.errorAt("id: "+id, "id %s is used twice", id))
		}
		for _, field := range fields {
			if field[1] == "" {
				faults = append(faults, f.errorAt("id: "+id, "%s has no %s", id, field[0]))
			}
		}
	}
	for _, kind := range f.Kinds {
		if _, err := path.Match(kind, ""); err != nil {
			faults = append(faults, f.errorAt(kind, "kind pattern %q: %v", kind, err))
		}
	}
	c.kinds = append(c.kinds, f.Kinds...)
	for _, stage := range f.Stages {
		if c.stages[stage.ID] != nil {
			faults = append(faults, f.errorAt("id: "+stage.ID, "stage %q is declared twice", stage.ID))
		}
		c.stages[stage.ID] = &stageDef{ID: stage.ID, Title: stage.Title, order: len(c.stages)}
	}
	for _, gate := range f.Gates {
		check(gate.ID, c.gates[gate.ID] != nil, [2]string{"title", gate.Title}, [2]string{"passes", gate.Passes})
		own := *gate // a Pack may serve several Analyzers
		own.order = len(c.gates)
		c.gates[gate.ID] = &own
	}
	rules := slices.Clone(f.Rules)
	for _, declared := range f.Signatures {
		s := *declared
		s.order = len(c.signatures)
		c.signatures, c.byID[s.ID], rules = append(c.signatures, &s), &s, append(rules, &s.ruleDef)
	}
	for _, rule := range rules {
		check(rule.ID, c.rules[rule.ID] != nil, [2]string{"summary", rule.Summary}, [2]string{"advice", rule.Advice})
		c.rules[rule.ID] = rule
	}
	for _, condition := range f.Conditions {
		faults = append(faults, c.declareCondition(f, condition)...)
	}
	return faults
}

func (c *catalog) link(f *packFile) (faults []error) {
	for _, declared := range f.Gates {
		gate := c.gates[declared.ID]
		if gate.stage = c.stages[gate.Stage]; gate.stage == nil {
			faults = append(faults, f.errorAt("id: "+gate.ID, "%s is in stage %q, which no pack declares", gate.ID, gate.Stage))
		}
		for _, need := range gate.Needs {
			if id, _, _ := strings.Cut(need, ":"); c.gates[id] == nil {
				faults = append(faults, f.errorAt("id: "+gate.ID, "%s needs %s, which no pack declares", gate.ID, need))
			}
		}
	}
	for _, condition := range f.Conditions {
		for _, rule := range condition.ruleIDs() {
			if c.rules[rule] == nil {
				faults = append(faults, f.errorAt(rule, "a condition names the rule %s, which no pack declares", rule))
			}
		}
	}
	for _, s := range f.Signatures {
		if fault := s.check(c); fault != "" {
			faults = append(faults, f.errorAt("id: "+s.ID, "%s %s", s.ID, fault))
		}
	}
	return faults
}

func (c *catalog) findCycles(f *packFile) []error {
	done := map[string]bool{}
	var walk func(trail []string) []string
	walk = func(trail []string) []string {
		id := trail[len(trail)-1]
		if first := slices.Index(trail, id); first < len(trail)-1 {
			return trail[first:]
		}
		for _, need := range c.gates[id].Needs {
			if next, _, _ := strings.Cut(need, ":"); !done[next] {
				if cycle := walk(append(trail, next)); cycle != nil {
					return cycle
				}
			}
		}
		done[id] = true
		return nil
	}
	for _, gate := range f.Gates {
		if cycle := walk([]string{gate.ID}); cycle != nil {
			return []error{f.errorAt("id: "+cycle[0], "gates need each other: %s", strings.Join(cycle, " → "))}
		}
	}
	return nil
}
