package layout

import (
	"path"
	"strings"
)

// What a Place's Cluster can be. After Guest and Workload comes the cluster's name, where the path has it.
const (
	Guest    = "guest/"    // a hosted cluster's own objects
	Workload = "workload/" // a cluster in Cluster API's e2e artifacts
	Service  = "service"   // the service cluster in `osdctl hcp must-gather`
	Infra    = "infra"     // the external cluster that runs KubeVirt machines
	Other    = "other"     // a second cluster whose must-gather came in the same input
)

// wrappedCluster tells another cluster by the folders around a collector's output, and finds the one that holds it.
func wrappedCluster(dir string) (cluster, root string) {
	for ; dir != "" && dir != "." && dir != "/"; dir = path.Dir(dir) {
		folder, packed := strings.CutSuffix(path.Base(dir), "!")
		switch name, named := strings.CutPrefix(folder, "hostedcluster-"); {
		case named && !packed:
			if parent := path.Dir(dir); strings.HasPrefix(path.Base(parent), "hostedcluster.t") {
				dir = parent
			}
			return Guest + name, dir
		case packed && strings.HasPrefix(folder, "hostedcluster.t"):
			return Guest, dir
		case folder == "sc_infra", folder == "sc_acm":
			return Service, dir
		case folder == "external-infra-clusters":
			return Infra, dir
		}
	}
	return "", ""
}

// GuestDir returns the folder, or nested archive, that holds all of a guest.
func GuestDir(dir string) string {
	_, root := wrappedCluster(dir)
	return root
}

// Parent returns the folder that holds a path, which at the top is "".
func Parent(name string) string { return name[:max(0, strings.LastIndexByte(name, '/'))] }
