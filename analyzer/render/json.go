package render

import (
	"encoding/json"
	"io"

	"github.com/firstgate/firstgate/analyzer"
)

func writeJSON(w io.Writer, report *analyzer.Report, _ Options) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}
