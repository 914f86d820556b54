// Package controlplane checks a control plane of any kind against Cluster API's contracts v1beta1 and v1beta2.
package controlplane

import (
	"embed"

	"github.com/firstgate/firstgate/analyzer"
)

//go:embed *.yaml
var data embed.FS

// Pack loads the pack.
func Pack() (*analyzer.Pack, error) { return analyzer.LoadPack(data, nil) }
