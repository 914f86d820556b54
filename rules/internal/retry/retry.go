// Package retry knows the errors that every controller meets, and mends by trying again.
package retry

import "strings"

// Conflict reports whether a text is the error of two writers, or of a cache that has yet to start.
func Conflict(text string) bool {
	return strings.Contains(text, "the object has been modified") || strings.Contains(text, "the cache is not started")
}
