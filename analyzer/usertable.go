package analyzer

import (
	"cmp"
	"maps"
	"slices"

	"github.com/firstgate/firstgate/bundle"
)

// declareUserTable declares a user's table of conditions, which adds to any table that already has its kind and type.
func (c *catalog) declareUserTable(f *packFile, d *conditionDef) (faults []error) {
	earlier := map[conditionKey]*conditionDef{}
	for _, kind := range d.Kinds {
		if kindOf(kind).Group != "" {
			faults = append(faults, f.errorAt(kind, "a table names a kind without its group: %s", kindOf(kind).Name))
		}
		faults = append(faults, c.load(f, kind))
		for _, name := range d.Types {
			if key := (conditionKey{kind, name}); c.condition(kind, name) != nil {
				earlier[key] = c.condition(kind, name)
				delete(c.conditions, key)
			}
		}
	}
	faults = append(faults, c.declareCondition(f, d)...)
	for key, old := range earlier {
		both := *old
		both.Healthy, both.Rule, both.Rules = cmp.Or(d.Healthy, old.Healthy), cmp.Or(d.Rule, old.Rule), map[string]string{}
		maps.Copy(both.Rules, old.Rules)
		maps.Copy(both.Rules, d.Rules)
		if len(old.Reasons) > 0 {
			both.Reasons = slices.Concat(old.Reasons, d.Reasons)
		}
		c.conditions[key] = &both
	}
	c.userTables = append(c.userTables, d)
	return faults
}

// noteConditions notes what users' tables find unhealthy, where no gate has reported it. An object is a subject's
// if a gate of the subject is about it, or else if it lies in a namespace that only that subject's gates are in.
func (c *Context) noteConditions() {
	if len(c.catalog.userTables) == 0 {
		return
	}
	type namespace struct {
		graph *bundle.Graph
		name  string
	}
	owners, tenants := map[*bundle.Object][]*Subject{}, map[namespace][]*Subject{}
	for _, s := range c.subjects {
		for _, o := range s.objects() {
			home := namespace{o.Graph(), o.Namespace}
			owners[o], tenants[home] = slices.Compact(append(owners[o], s)), slices.Compact(append(tenants[home], s))
		}
	}
	for _, table := range c.catalog.userTables {
		for _, g := range c.bundle.Graphs() {
			for _, kind := range table.Kinds {
				for _, o := range objectsOf(g, kind, bundle.AllNamespaces) {
					subjects := owners[o]
					if sharing := tenants[namespace{g, o.Namespace}]; len(subjects) == 0 && len(sharing) == 1 {
						subjects = sharing
					} else if len(subjects) == 0 && len(c.subjects) == 1 {
						subjects = c.subjects
					}
					c.noteTable(table, o, subjects)
				}
			}
		}
	}
}

func (c *Context) noteTable(table *conditionDef, o *bundle.Object, subjects []*Subject) {
	for _, condition := range o.Conditions() {
		if f := c.Unhealthy(o, condition); f != nil && slices.Contains(table.ruleIDs(), f.Rule()) {
			for _, s := range subjects {
				s.Note(f)
			}
		}
	}
}

// objects lists the subject's own object, and those that its gates are about.
func (s *Subject) objects() (all []*bundle.Object) {
	if s.object != nil {
		all = append(all, s.object)
	}
	for _, g := range s.gates {
		all = append(all, g.about...)
	}
	return all
}
