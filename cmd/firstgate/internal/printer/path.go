package printer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/util/jsonpath"

	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/view"
)

// parsePath reads one JSONPath expression. As in kubectl, the braces and the first dot may be left out.
func parsePath(text string) (*jsonpath.JSONPath, error) {
	text = strings.TrimSuffix(strings.TrimPrefix(text, "{"), "}")
	path := jsonpath.New("").AllowMissingKeys(true)
	return path, path.Parse("{." + strings.TrimPrefix(text, ".") + "}")
}

// values returns what a path selects in the masked object. One that does not fit the object selects nothing.
func (r *row) values(path *jsonpath.JSONPath) []any {
	results, err := path.FindResults(r.content())
	if err != nil || len(results) == 0 {
		return nil
	}
	var values []any
	for _, result := range results[0] {
		if result.IsValid() && result.Interface() != nil {
			values = append(values, result.Interface())
		}
	}
	return values
}

func spell(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	text, _ := json.Marshal(value) // it came from JSON
	return string(text)
}

func customColumns(spec string) ([]column, error) {
	var columns []column
	for entry := range strings.SplitSeq(spec, ",") {
		header, text, found := strings.Cut(entry, ":")
		if !found {
			return nil, fmt.Errorf("%q is not HEADER:PATH", entry)
		}
		path, err := parsePath(text)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column{header: header, cell: func(r *row) string {
			var texts []string
			for _, value := range r.values(path) {
				texts = append(texts, spell(value))
			}
			return joined(texts)
		}})
	}
	return columns, nil
}

// sortRows sorts within each kind, and puts first the objects that lack the field.
func sortRows(rows []*row, path *jsonpath.JSONPath) {
	type key struct {
		kind   int
		number float64
		text   string
	}
	keys := map[*row]key{}
	var kinds []bundle.Kind
	for _, r := range rows {
		if !slices.Contains(kinds, r.Kind) {
			kinds = append(kinds, r.Kind)
		}
		k := key{kind: slices.Index(kinds, r.Kind)}
		if values := r.values(path); len(values) > 0 {
			switch value := values[0].(type) {
			case int64:
				k.number = float64(value)
			case float64:
				k.number = value
			}
			k.text = spell(values[0])
		} else if r.Kind == view.EventKind {
			// The newer events API leaves the timestamps empty, and such an event would seem the oldest.
			k.text = r.AsEvent().Last.Format(time.RFC3339)
		}
		keys[r] = k
	}
	slices.SortStableFunc(rows, func(x, y *row) int {
		a, b := keys[x], keys[y]
		return cmp.Or(a.kind-b.kind, cmp.Compare(a.number, b.number), cmp.Compare(a.text, b.text))
	})
}
