// Package cloud knows the error codes of AWS and Azure. It has no gates, and explains text that other packs pick.
package cloud

import (
	"embed"

	"github.com/firstgate/firstgate/analyzer"
)

//go:embed *.yaml
var data embed.FS

// Pack loads the pack.
func Pack() (*analyzer.Pack, error) { return analyzer.LoadPack(data, nil) }
