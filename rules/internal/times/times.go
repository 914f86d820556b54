// Package times compares the times that packs read from objects.
package times

import (
	"slices"
	"time"
)

// Latest returns the latest of one or more times.
func Latest(all ...time.Time) time.Time { return slices.MaxFunc(all, time.Time.Compare) }
