package clusterapi

import (
	"slices"
	"time"

	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/rules/internal/capi"
)

// Condition returns a condition in its new style where the object has that, and otherwise in its old.
func Condition(o *bundle.Object, name string) bundle.Condition { return capi.Condition(o, name) }

// unmet reports whether a condition is there and not true.
func unmet(condition bundle.Condition) bool { return condition.Exists() && !condition.True() }

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }
