// Package limit bounds what reading a bundle may cost.
package limit

import (
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize"
)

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
	UnpackedBytes: "unpacked",
	Entries:       "entries",
	Nesting:       "levels of nested archives",
	DocumentBytes: "in one document",
	Depth:         "levels of depth in a document",
	AliasNodes:    "nodes of YAML alias expansion",
}

// Error reports that input went past the limit called Name.
type Error struct {
	Name  string
	Value int64
}

func (e *Error) Error() string {
	value := strconv.FormatInt(e.Value, 10)
	switch {
	case e.Name != UnpackedBytes && e.Name != DocumentBytes:
	case e.Value%1000 == 0 && e.Value%(1<<20) != 0:
		value = humanize.Bytes(uint64(e.Value))
	default:
		value = humanize.IBytes(uint64(e.Value))
	}
	return fmt.Sprintf("exceeds the limit of %s %s (raise it with --%s)", value, units[e.Name], e.Name)
}
