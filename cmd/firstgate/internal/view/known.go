package view

import (
	"strings"

	"github.com/firstgate/firstgate/bundle"
)

const (
	hypershift     = "hypershift.openshift.io"
	clusterAPI     = "cluster.x-k8s.io"
	infrastructure = "infrastructure." + clusterAPI
)

// knownKind is what discovery would say of a kind, for bundles that hold no definition of it.
type knownKind struct {
	bundle.Kind
	short  []string
	global bool
}

// group reads entries of the form "Kind", or "Kind=short,short". A leading "/" marks a kind outside namespaces.
func group(name, entries string) []knownKind {
	var kinds []knownKind
	for entry := range strings.FieldsSeq(entries) {
		entry, global := strings.CutPrefix(entry, "/")
		words := strings.FieldsFunc(entry, func(r rune) bool { return r == '=' || r == ',' })
		kinds = append(kinds, knownKind{bundle.Kind{Group: name, Name: words[0]}, words[1:], global})
	}
	return kinds
}

// knownKinds are in order of preference, where two have one name.
func knownKinds() []knownKind {
	var all []knownKind
	for _, g := range [][2]string{
		{"", "Pod=po Service=svc Endpoints=ep ConfigMap=cm Secret Event=ev PersistentVolumeClaim=pvc ServiceAccount=sa " +
			"ReplicationController=rc ResourceQuota=quota LimitRange=limits /Node=no /Namespace=ns /PersistentVolume=pv"},
		{"apps", "Deployment=deploy StatefulSet=sts DaemonSet=ds ReplicaSet=rs"},
		{"batch", "Job CronJob=cj"},
		{"policy", "PodDisruptionBudget=pdb"},
		{"autoscaling", "HorizontalPodAutoscaler=hpa"},
		{"networking.k8s.io", "Ingress=ing NetworkPolicy=netpol"},
		{"discovery.k8s.io", "EndpointSlice"},
		{"coordination.k8s.io", "Lease"},
		{"storage.k8s.io", "/StorageClass=sc /VolumeAttachment"},
		{"scheduling.k8s.io", "/PriorityClass=pc"},
		{"certificates.k8s.io", "/CertificateSigningRequest=csr"},
		{"rbac.authorization.k8s.io", "Role RoleBinding /ClusterRole /ClusterRoleBinding"},
		{"admissionregistration.k8s.io", "/ValidatingWebhookConfiguration /MutatingWebhookConfiguration"},
		{"apiregistration.k8s.io", "/APIService"},
		{definitionKind.Group, "/CustomResourceDefinition=crd,crds"},
		{hypershift, "HostedCluster=hc,hcs HostedControlPlane=hcp,hcps ControlPlaneComponent=cpc,cpcs NodePool=np,nps " +
			"AWSEndpointService AzurePrivateLinkService=azpls"},
		{clusterAPI, "Cluster=cl ClusterClass=cc MachineDeployment=md MachineSet=ms Machine=ma MachinePool=mp MachineHealthCheck=mhc,mhcs"},
		{"controlplane." + clusterAPI, "KubeadmControlPlane=kcp"},
		{"bootstrap." + clusterAPI, "KubeadmConfig"},
		{infrastructure, "AWSCluster=awsc AWSMachine=awsm AWSMachineTemplate=awsmt AzureCluster AzureClusterIdentity AzureMachine"},
		{"config.openshift.io", "/ClusterOperator=co /ClusterVersion /Infrastructure"},
		{"route.openshift.io", "Route"},
		{"apps.openshift.io", "DeploymentConfig=dc"},
		{"build.openshift.io", "BuildConfig=bc"},
		{"image.openshift.io", "ImageStream=is"},
		{"security.openshift.io", "/SecurityContextConstraints=scc"},
		{"machine.openshift.io", "Machine MachineSet MachineHealthCheck=mhc,mhcs"},
		{"machineconfiguration.openshift.io", "/MachineConfig=mc /MachineConfigPool=mcp"},
		{"operators.coreos.com", "ClusterServiceVersion=csv,csvs Subscription=sub,subs InstallPlan=ip CatalogSource=catsrc OperatorGroup=og"},
		{"monitoring.coreos.com", "ServiceMonitor=smon PodMonitor=pmon"},
	} {
		all = append(all, group(g[0], g[1])...)
	}
	return all
}

// allKinds are those that `oc get all` lists.
const allKinds = "pods,replicationcontrollers,services,daemonsets,deployments,replicasets,statefulsets,horizontalpodautoscalers,cronjobs,jobs,routes.route.openshift.io"
