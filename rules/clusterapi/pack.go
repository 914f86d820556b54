// Package clusterapi walks the startup, rollouts and deletion of a Cluster API cluster, and follows
// its objects down to their provider's, in any of their status shapes.
package clusterapi

import (
	"embed"

	"github.com/firstgate/firstgate/analyzer"
)

//go:embed *.yaml
var data embed.FS

// Pack loads the pack.
func Pack() (*analyzer.Pack, error) { return analyzer.LoadPack(data, inspect) }
