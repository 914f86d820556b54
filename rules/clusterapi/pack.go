// Package clusterapi follows Cluster API's objects down to their provider's, in any of their status shapes.
package clusterapi

import (
	"embed"

	"github.com/firstgate/firstgate/analyzer"
)

//go:embed *.yaml
var data embed.FS

// Pack loads the pack.
func Pack() (*analyzer.Pack, error) { return analyzer.LoadPack(data, nil) }
