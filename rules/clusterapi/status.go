package clusterapi

import (
	"github.com/firstgate/firstgate/bundle"
)

// unmet reports whether a condition is there and not true.
func unmet(condition bundle.Condition) bool { return condition.Exists() && !condition.True() }
