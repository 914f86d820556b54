// Package hypershift walks the startup of a hosted cluster, from the create command to teardown.
package hypershift

import (
	"embed"

	"github.com/firstgate/firstgate/analyzer"
)

//go:embed *.yaml
var data embed.FS

// Pack loads the pack.
func Pack() (*analyzer.Pack, error) { return analyzer.LoadPack(data, inspect) }
