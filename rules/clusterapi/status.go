package clusterapi

import (
	"github.com/firstgate/firstgate/bundle"
)

// Condition returns a condition in its new style where the object has that, and otherwise in its old.
func Condition(o *bundle.Object, name string) bundle.Condition {
	for _, list := range []string{"status.v1beta2.conditions", "status.conditions", "status.deprecated.v1beta1.conditions"} {
		if condition := o.Get(list).Condition(name); condition.Exists() {
			return condition
		}
	}
	return bundle.Condition{}
}

func conditions(o *bundle.Object) []bundle.Condition {
	return o.Get("status.v1beta2.conditions").Or(o.Get("status.conditions")).Conditions()
}
