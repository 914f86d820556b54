package bundle

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
)

// Target returns the kind, namespace and name that a reference such as spec.infrastructureRef names.
func (f Field) Target() (kind Kind, namespace, name string) {
	if !f.Exists() {
		return Kind{}, "", ""
	}
	kind = kindFrom(f.Get("apiVersion").String(), f.Get("kind").String())
	kind.Group = cmp.Or(f.Get("apiGroup").String(), kind.Group)
	return kind, cmp.Or(f.Get("namespace").String(), f.object.Namespace), f.Get("name").String()
}

// Follow returns the object that a reference names, or nil. A namesake with another UID is not that object.
func (f Field) Follow() *Object {
	if !f.Exists() {
		return nil
	}
	kind, namespace, name := f.Target()
	target := cmp.Or(f.object.graph.Get(kind, namespace, name), f.object.graph.Get(kind, "", name))
	if target == nil || !sameUID(f.Get("uid").String(), target.UID) {
		return nil
	}
	return target
}

// sameUID takes a missing or redacted UID to match.
func sameUID(a, b string) bool {
	return a == b || a == "" || b == "" || strings.HasPrefix(a, "***") || strings.HasPrefix(b, "***")
}

// Owners returns those of the object's owners that are in the bundle.
func (o *Object) Owners() []*Object {
	var owners []*Object
	for _, reference := range o.Get("metadata.ownerReferences").Items() {
		if owner := reference.Follow(); owner != nil {
			owners = append(owners, owner)
		}
	}
	return owners
}

// Owned returns the objects of a kind that this one owns.
func (o *Object) Owned(kind Kind) []*Object {
	return slices.DeleteFunc(o.graph.List(kind, o.Namespace), func(candidate *Object) bool {
		// Most candidates can be turned down without being decoded.
		source := candidate.doc.Source
		return (source != "" && !strings.Contains(source, o.Name)) || !slices.Contains(candidate.Owners(), o)
	})
}

var operators = map[string]selection.Operator{
	"In": selection.In, "NotIn": selection.NotIn, "Exists": selection.Exists, "DoesNotExist": selection.DoesNotExist,
}

// Select returns the objects of a kind, in the same namespace, that a label selector matches.
// It reads both a LabelSelector and a Service's plain map. An empty or invalid one matches nothing.
func (f Field) Select(kind Kind) []*Object {
	equal := f
	if f.Get("matchLabels").Exists() || f.Get("matchExpressions").Exists() {
		equal = f.Get("matchLabels")
	}
	selector := labels.SelectorFromValidatedSet(equal.labelSet())
	for _, expression := range f.Get("matchExpressions").Items() {
		var values []string
		for _, value := range expression.Get("values").Items() {
			values = append(values, value.String())
		}
		requirement, err := labels.NewRequirement(expression.Get("key").String(), operators[expression.Get("operator").String()], values)
		if err != nil {
			return nil
		}
		selector = selector.Add(*requirement)
	}
	if selector.Empty() {
		return nil
	}
	return slices.DeleteFunc(f.object.graph.List(kind, f.object.Namespace), func(candidate *Object) bool {
		return !selector.Matches(candidate.Get("metadata.labels").labelSet())
	})
}

func (f Field) labelSet() labels.Set {
	set := labels.Set{}
	for _, name := range f.Keys() {
		set[name] = f.Key(name).String()
	}
	return set
}
