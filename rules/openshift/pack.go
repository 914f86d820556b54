// Package openshift follows OpenShift's cluster operators down to their pods and logs.
package openshift

import (
	"embed"

	"github.com/firstgate/firstgate/analyzer"
)

//go:embed *.yaml
var data embed.FS

// Pack loads the pack.
func Pack() (*analyzer.Pack, error) { return analyzer.LoadPack(data, nil) }
