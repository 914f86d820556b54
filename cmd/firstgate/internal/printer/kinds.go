package printer

import (
	"strconv"
	"strings"

	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/view"
)

// Kinds returns a table of the kinds that have objects in a namespace, in the manner of `oc api-resources`.
func Kinds(g *bundle.Graph, namespace string) string {
	lines := [][]string{{"NAME", "SHORTNAMES", "KIND", "OBJECTS"}}
	for _, kind := range g.Kinds(namespace) {
		lines = append(lines, []string{kind.Resource(), strings.Join(view.ShortNames(kind), ","), kind.Name, strconv.Itoa(len(g.List(kind, namespace)))})
	}
	return Align(lines)
}
