// Package shell keeps text from a bundle from being more than a word in a suggested command.
package shell

import "regexp"

var plain = regexp.MustCompile(`^[A-Za-z0-9][\w.:-]*$`)

// Word returns a name that a shell reads as one plain word, and for any other the stand-in.
func Word(name, standIn string) string {
	if plain.MatchString(name) {
		return name
	}
	return standIn
}
