// Package gateid reads the id of a gate's instance, which is "pack/name" or "pack/name:scope".
package gateid

import "strings"

// Family returns the id under which the gate is declared.
func Family(id string) string {
	family, _, _ := strings.Cut(id, ":")
	return family
}
