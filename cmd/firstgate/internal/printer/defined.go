package printer

import (
	"path"
	"strings"
	"time"

	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/view"
)

// columnsOf returns the columns after the name: the API server's own for a built-in kind,
// then those of the definition in the bundle, then those of the definition upstream.
func columnsOf(o *bundle.Object) []column {
	for _, builtIn := range []func(string) []column{workloadColumns, networkColumns, clusterColumns} {
		if columns := builtIn(o.Kind.String()); columns != nil {
			return columns
		}
	}
	version := path.Base(o.Get("apiVersion").String())
	columns := definedColumns(view.Definition(o), version)
	if columns == nil {
		columns = upstreamColumns(o.Kind.String(), version)
	}
	if columns == nil {
		return []column{age()}
	}
	if o.Kind == (bundle.Kind{Group: "config.openshift.io", Name: "ClusterOperator"}) {
		columns = append(columns, col("MESSAGE", operatorMessage))
	}
	return columns
}

func definedColumns(definition *bundle.Object, version string) []column {
	listed := definition.Get("spec.additionalPrinterColumns") // apiextensions.k8s.io/v1beta1
	for _, served := range definition.Get("spec.versions").Items() {
		if served.Get("name").String() == version {
			listed = served.Get("additionalPrinterColumns").Or(listed)
		}
	}
	var columns []column
	for _, entry := range listed.Items() {
		c := pathColumn(entry.Get("name").String(), entry.Get("jsonPath").Or(entry.Get("JSONPath")).String(), entry.Get("type").String() == "date")
		c.wide = entry.Get("priority").Int() > 0
		columns = append(columns, c)
	}
	return columns
}

// pathColumn shows the first value that a JSONPath selects, as the API server does for a custom resource.
func pathColumn(header, text string, date bool) column {
	path, err := parsePath(text)
	return col(strings.ToUpper(header), func(r *row) string {
		if err != nil {
			return "<invalid>"
		}
		values := r.values(path)
		if len(values) == 0 {
			return ""
		}
		if then, err := time.Parse(time.RFC3339Nano, spell(values[0])); date && err == nil {
			return Age(then, r.now)
		}
		return spell(values[0])
	})
}

// operatorMessage is a column that OpenShift's API server adds to those of the definition.
func operatorMessage(r *row) string {
	switch available, degraded, progressing := r.Condition("Available"), r.Condition("Degraded"), r.Condition("Progressing"); {
	case available.False():
		return available.Message
	case degraded.True():
		return degraded.Message
	case progressing.True():
		return progressing.Message
	}
	return ""
}
