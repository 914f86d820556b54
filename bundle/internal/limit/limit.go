// Package limit bounds what reading a bundle may cost.
package limit

import "fmt"

// Set holds every limit. See bundle.Limits for their meaning.
type Set struct {
	UnpackedBytes int64
	Entries       int64
	Nesting       int64
	DocumentBytes int64
	Depth         int64
	AliasNodes    int64
}

// The names of the limits, which are also the flags that raise them.
const (
	UnpackedBytes = "max-unpacked"
	Entries       = "max-entries"
	Nesting       = "max-nesting"
	DocumentBytes = "max-document"
	Depth         = "max-depth"
	AliasNodes    = "max-alias-nodes"
)

var units = map[string]string{
	UnpackedBytes: "unpacked bytes",
	Entries:       "entries",
	Nesting:       "levels of nested archives",
	DocumentBytes: "bytes in one document",
	Depth:         "levels of depth in a document",
	AliasNodes:    "nodes of YAML alias expansion",
}

// Error reports that input went past the limit called Name.
type Error struct {
	Name  string
	Value int64
}

func (e *Error) Error() string {
	return fmt.Sprintf("exceeds the limit of %d %s (raise it with --%s)", e.Value, units[e.Name], e.Name)
}
