package render

import (
	"encoding/json"
	"io"
)

func writeJSON[T any](w io.Writer, value T, _ Options) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
