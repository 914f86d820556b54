package analyzer

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/firstgate/firstgate/analyzer/internal/gateid"
)

// catalog is the data of all packs, checked and linked. It holds copies, since a Pack may serve several Analyzers.
type catalog struct {
	kinds      []string
	stages     map[string]*stageDef
	gates      map[string]*gateDef
	rules      map[string]*ruleDef
	conditions map[conditionKey]*conditionDef
	signatures []*signature
	byID       map[string]*signature

	files []*packFile
	// origins holds the entry that declares each gate and rule.
	origins    map[string]*packFile
	fieldGates []*gateDef
	// userTables are the tables of conditions that no pack's code knows of.
	userTables []*conditionDef
}

// newCatalog checks everything before anything runs, and returns every fault that it finds.
func newCatalog(packs []*Pack) (*catalog, error) {
	c := &catalog{
		stages: map[string]*stageDef{"": {}}, gates: map[string]*gateDef{}, rules: map[string]*ruleDef{},
		conditions: map[conditionKey]*conditionDef{}, byID: map[string]*signature{}, origins: map[string]*packFile{},
	}
	for _, user := range []bool{false, true} {
		for _, pack := range packs {
			c.files = append(c.files, slices.DeleteFunc(slices.Clone(pack.files), func(f *packFile) bool { return f.user != user })...)
		}
	}
	for _, step := range []func(*packFile) []error{c.checkFile, c.declare, c.link, c.linkGlossary, c.findCycles, c.override} {
		var faults []error
		for _, file := range c.files {
			faults = append(faults, step(file)...)
		}
		if err := errors.Join(faults...); err != nil {
			return nil, err
		}
	}
	builtin := slices.IndexFunc(c.signatures, func(s *signature) bool { return c.origins[s.ID].user })
	if builtin > 0 {
		c.signatures = slices.Concat(c.signatures[builtin:], c.signatures[:builtin])
	}
	for i, s := range c.signatures {
		s.order = i
	}
	return c, nil
}

func (c *catalog) checkFile(f *packFile) (faults []error) {
	if f.user && slices.ContainsFunc(c.files, func(other *packFile) bool { return !other.user && other.Name == f.Name }) {
		faults = append(faults, f.errorAt("name", "the name %s is a built-in pack's: choose another, and change built-in rules under overrides", f.Name))
	}
	for pair := range slices.Chunk(f.node.Content, 2) {
		for i, entry := range pair[1].Content {
			if entry.ShortTag() == "!!null" {
				faults = append(faults, f.entry(pair[0].Value, i).errorAt("", "%s has an empty entry", pair[0].Value))
			}
		}
	}
	for _, kind := range f.Kinds {
		if _, err := path.Match(kind, ""); err != nil {
			faults = append(faults, f.errorAt(kind, "kind pattern %q: %v", kind, err))
		}
	}
	return faults
}

func (c *catalog) declare(f *packFile) (faults []error) {
	c.kinds = append(c.kinds, f.Kinds...)
	for i, stage := range f.Stages {
		faults = append(faults, c.declareStage(f.entry("stages", i), *stage))
	}
	for i, gate := range f.Gates {
		faults = append(faults, c.declareGate(f.entry("gates", i), *gate)...)
	}
	for i, rule := range f.Rules {
		own := *rule
		faults = append(faults, c.declareRule(f.entry("rules", i), &own)...)
	}
	for i, declared := range f.Signatures {
		s := *declared
		c.signatures, c.byID[s.ID] = append(c.signatures, &s), &s
		faults = append(faults, c.declareRule(f.entry("signatures", i), &s.ruleDef)...)
	}
	for i, condition := range f.Conditions {
		if f.user {
			faults = append(faults, c.declareUserTable(f.entry("conditions", i), condition)...)
		} else {
			faults = append(faults, c.declareCondition(f.entry("conditions", i), condition)...)
		}
	}
	return faults
}

func (c *catalog) declareStage(f *packFile, stage stageDef) error {
	switch {
	case stage.ID == "":
		return f.errorAt("", "a stage has no id")
	case c.stages[stage.ID] != nil:
		return f.errorAt("id", "stage %q is declared twice", stage.ID)
	case c.stages[stage.After] == nil:
		return f.errorAt("after", "stage %s comes after %s, which is not declared before it", stage.ID, stage.After)
	}
	if stage.order = len(c.stages); stage.After != "" {
		stage.order = c.stages[stage.After].order + 1
	}
	for _, other := range c.stages {
		if other.order >= stage.order {
			other.order++
		}
	}
	c.stages[stage.ID] = &stage
	return nil
}

// checkID checks an entry's id, and that it has the given texts, which come as key and value.
func (c *catalog) checkID(f *packFile, id string, taken bool, required ...[2]string) (faults []error) {
	switch name, ok := strings.CutPrefix(id, f.Name+"/"); {
	case !ok || !packName.MatchString(name):
		faults = append(faults, f.errorAt("id", "id %q is not of the form %s/lower-case-name", id, f.Name))
	case taken:
		faults = append(faults, f.errorAt("id", "id %s is used twice, first at %s", id, c.origins[id].position("id")))
	}
	for _, field := range required {
		if strings.TrimSpace(field[1]) == "" {
			faults = append(faults, f.errorAt("id", "%s has no %s", cmp.Or(id, "the entry"), field[0]))
		}
	}
	c.origins[id] = f
	return faults
}

func (c *catalog) declareGate(f *packFile, gate gateDef) (faults []error) {
	if f.user || len(gate.Require) > 0 {
		faults = c.declareFieldGate(f, &gate)
	}
	faults = append(faults, c.checkID(f, gate.ID, c.gates[gate.ID] != nil, [2]string{"title", gate.Title}, [2]string{"passes", gate.Passes})...)
	if gate.Patience < 0 {
		faults = append(faults, f.errorAt("patience", "%s has a negative patience", gate.ID))
	}
	gate.order = len(c.gates)
	c.gates[gate.ID] = &gate
	return faults
}

func (c *catalog) declareRule(f *packFile, rule *ruleDef) []error {
	faults := c.checkID(f, rule.ID, c.rules[rule.ID] != nil, [2]string{"summary", rule.Summary}, [2]string{"advice", rule.Advice})
	c.rules[rule.ID] = rule
	return faults
}

func (c *catalog) link(f *packFile) (faults []error) {
	for i, declared := range f.Gates {
		gate, at := c.gates[declared.ID], f.entry("gates", i)
		if gate.stage = c.stages[gate.Stage]; gate.stage == nil {
			faults = append(faults, at.errorAt("stage", "%s is in stage %s, which no pack declares%s", gate.ID, gate.Stage, c.stageHint()))
		} else if len(gate.Require) > 0 {
			faults = append(faults, c.linkFieldGate(at, gate))
		}
		for _, need := range gate.Needs {
			if c.gates[gateid.Family(need)] == nil {
				faults = append(faults, at.errorAt(need, "%s needs %s, which no pack declares", gate.ID, need))
			}
		}
	}
	for i, condition := range f.Conditions {
		for _, rule := range condition.ruleIDs() {
			if c.rules[rule] == nil {
				faults = append(faults, f.entry("conditions", i).errorAt(rule, "a condition names the rule %s, which no pack declares", rule))
			}
		}
	}
	for i, s := range f.Signatures {
		if fault := s.check(c); fault != "" {
			faults = append(faults, c.signatureError(f.entry("signatures", i), s, fault))
		}
	}
	return faults
}

func (c *catalog) linkGlossary(f *packFile) (faults []error) {
	for i, t := range f.Glossary {
		if len(t.Terms) == 0 || t.Means == "" {
			faults = append(faults, f.entry("glossary", i).errorAt("", "an entry of the glossary needs terms and means"))
		}
		for _, id := range t.See {
			if c.origins[id] == nil {
				faults = append(faults, f.entry("glossary", i).errorAt(id, "the glossary points to %s, which no pack declares", id))
			}
		}
	}
	return faults
}

// signatureError places a fault on the value that it names.
func (c *catalog) signatureError(f *packFile, s *signature, fault string) error {
	words := strings.Fields(strings.ReplaceAll(fault, ",", " "))
	culprit := "contains"
	for _, value := range slices.Concat([]string{s.Stage}, s.Gates, s.Container) {
		if slices.Contains(words, value) {
			culprit = value
		}
	}
	if culprit == s.Stage {
		fault += c.stageHint()
	}
	return f.errorAt(culprit, "%s %s", s.ID, fault)
}

func (c *catalog) stageHint() string {
	ids := make([]string, len(c.stages))
	for id, stage := range c.stages {
		ids[stage.order] = id
	}
	if len(ids) == 1 {
		return ""
	}
	return "; the stages are " + strings.Join(ids[1:], ", ")
}

func (c *catalog) override(f *packFile) (faults []error) {
	for i, o := range f.Overrides {
		gate, rule, at := c.gates[o.ID], c.rules[o.ID], f.entry("overrides", i)
		switch {
		case gate == nil && rule == nil:
			faults = append(faults, at.errorAt("id", "no pack declares a gate or rule %q (see `firstgate rules list`)", o.ID))
		case o.Patience == nil && o.Grace == nil && o.Advice == "":
			faults = append(faults, at.errorAt("id", "the override of %s needs patience, grace or advice", o.ID))
		case o.Patience != nil && gate == nil:
			faults = append(faults, at.errorAt("patience", "%s is a rule, which has a grace; only a gate has patience", o.ID))
		case (o.Grace != nil || o.Advice != "") && rule == nil:
			faults = append(faults, at.errorAt("id", "%s is a gate; only a rule has advice and a grace", o.ID))
		case o.Patience != nil && *o.Patience < 0, o.Grace != nil && *o.Grace < 0:
			faults = append(faults, at.errorAt("id", "the override of %s has a negative duration", o.ID))
		default:
			if gate != nil {
				gate.Patience = *cmp.Or(o.Patience, &gate.Patience)
			}
			if rule != nil {
				rule.Grace, rule.Advice = *cmp.Or(o.Grace, &rule.Grace), cmp.Or(o.Advice, rule.Advice)
			}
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
			if next := gateid.Family(need); !done[next] {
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
			return []error{c.origins[cycle[0]].errorAt("needs", "gates need each other: %s", strings.Join(cycle, " → "))}
		}
	}
	return nil
}
