package printer_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/firstgate/firstgate/bundle"
	"github.com/firstgate/firstgate/cmd/firstgate/internal/printer"
)

var gap = regexp.MustCompile(`  +`)

// table prints one object that is an hour old, and returns its header and row with "|" between the cells that are filled.
func table(t *testing.T, output, apiVersion, kind, metadata, body string) (header, row string) {
	t.Helper()
	text := "apiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata: {name: x, creationTimestamp: '2026-10-28T20:00:00Z', " + metadata + "}\n" + body + "\n"
	b, err := bundle.Open(t.Context(), []string{"-"}, bundle.Options{Stdin: strings.NewReader(text)})
	if err != nil || len(b.Problems()) > 0 {
		t.Fatal(err, b.Problems())
	}
	p, err := printer.New(printer.Options{Output: output})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	g := b.Management()
	listing := printer.Listing{Objects: g.List(g.Kinds("")[0], ""), Now: time.Date(2026, 10, 28, 21, 0, 0, 0, time.UTC)}
	if err := p.Print(&out, listing); err != nil {
		t.Fatal(err)
	}
	header, row, _ = strings.Cut(gap.ReplaceAllString(strings.TrimSpace(out.String()), "|"), "\n")
	return header, row
}

func TestPodStatus(t *testing.T) {
	const (
		spec    = "spec: {initContainers: [{name: a}, {name: b, restartPolicy: Always}], containers: [{name: c}, {name: d}]}\nstatus: "
		started = "initContainerStatuses: [{name: a, restartCount: 5, state: {terminated: {exitCode: 0}}}, {name: b, started: true, ready: true, restartCount: 1}], "
		running = "{ready: true, state: {running: {}}}"
		done    = "{state: {terminated: {exitCode: 0, reason: Completed}}}"
		deleted = "deletionTimestamp: '2026-10-28T20:30:00Z'"
	)
	for _, c := range []struct{ metadata, status, want string }{
		{"", "phase: Pending", "0/3|Pending|0"},
		{"", "phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: SchedulingGated}]", "0/3|SchedulingGated|0"},
		{"", "phase: Failed, reason: Evicted", "0/3|Evicted|0"},
		{"", "initContainerStatuses: [{name: a, state: {terminated: {exitCode: 0}}}, {name: b, state: {waiting: {reason: PodInitializing}}}]", "0/3|Init:1/2|0"},
		{"", "initContainerStatuses: [{name: a, state: {terminated: {exitCode: 2}}}]", "0/3|Init:ExitCode:2|0"},
		{"", "initContainerStatuses: [{name: a, restartCount: 3, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {finishedAt: '2026-10-28T20:59:00Z'}}}]",
			"0/3|Init:CrashLoopBackOff|3 (60s ago)"},
		{"", started + "phase: Running, containerStatuses: [" + running + ", " + running + "]", "3/3|Running|1"},
		{"", started + "phase: Running, containerStatuses: [{state: {terminated: {exitCode: 137, signal: 9}}}, {state: {waiting: {reason: ErrImagePull}}}]", "1/3|Signal:9|1"},
		{"", started + "phase: Running, containerStatuses: [" + done + ", " + running + "]", "2/3|NotReady|1"},
		{"", started + "phase: Failed, containerStatuses: [" + done + ", {state: {terminated: {exitCode: 1, reason: Error}}}]", "1/3|Error|1"},
		{deleted, "phase: Running", "0/3|Terminating|0"},
		{deleted, "phase: Succeeded, containerStatuses: [" + done + "]", "0/3|Completed|0"},
		{deleted, "phase: Running, reason: NodeLost", "0/3|Unknown|0"},
	} {
		if _, got := table(t, "", "v1", "Pod", c.metadata, spec+"{"+c.status+"}"); got != "x|"+c.want+"|60m" {
			t.Errorf("%s: got %s, want %s", c.status, got, c.want)
		}
	}
}

func TestWideColumns(t *testing.T) {
	const (
		pods = "selector: {matchLabels: {a: b}, matchExpressions: [{key: c, operator: NotIn, values: [d, e]}]}, template: {spec: {containers: [{name: n, image: i}]}}"
		capi = "cluster.x-k8s.io/"
	)
	for _, c := range []struct{ apiVersion, kind, metadata, body, header, row string }{
		{"apps/v1", "Deployment", "", "spec: {replicas: 3, " + pods + "}\nstatus: {readyReplicas: 1, updatedReplicas: 2}",
			"READY|UP-TO-DATE|AVAILABLE|AGE|CONTAINERS|IMAGES|SELECTOR", "1/3|2|0|60m|n|i|a=b,c notin (d,e)"},
		{"apps/v1", "DaemonSet", "", "status: {desiredNumberScheduled: 5, currentNumberScheduled: 4, numberReady: 3, updatedNumberScheduled: 2, numberAvailable: 1}",
			"DESIRED|CURRENT|READY|UP-TO-DATE|AVAILABLE|NODE SELECTOR|AGE|CONTAINERS|IMAGES|SELECTOR", "5|4|3|2|1|<none>|60m|<none>|<none>|<none>"},
		{"batch/v1", "Job", "", "spec: {parallelism: 2}\nstatus: {startTime: '2026-10-28T20:50:00Z', conditions: [{type: Failed, status: 'True'}]}",
			"STATUS|COMPLETIONS|DURATION|AGE|CONTAINERS|IMAGES|SELECTOR", "Failed|0/1 of 2|10m|60m|<none>|<none>|<none>"},
		{"batch/v1", "CronJob", "", "spec: {schedule: '@daily', suspend: false}\nstatus: {active: [{}], lastScheduleTime: '2026-10-28T20:50:00Z'}",
			"SCHEDULE|TIMEZONE|SUSPEND|ACTIVE|LAST SCHEDULE|AGE|CONTAINERS|IMAGES|SELECTOR", "@daily|<none>|False|1|10m|60m|<none>|<none>|<none>"},
		{"v1", "Service", "", "spec: {type: LoadBalancer, clusterIP: 10.0.0.1, selector: {a: b}, ports: [{port: 6443, nodePort: 30001, protocol: TCP}]}",
			"TYPE|CLUSTER-IP|EXTERNAL-IP|PORT(S)|AGE|SELECTOR", "LoadBalancer|10.0.0.1|<pending>|6443:30001/TCP|60m|a=b"},
		{"v1", "Endpoints", "", "subsets: [{addresses: [{ip: 10.0.0.1}, {ip: 'fd00::1'}], ports: [{port: 1}, {port: 2}]}]",
			"ENDPOINTS|AGE", "10.0.0.1:1,[fd00::1]:1,10.0.0.1:2 + 1 more...|60m"},
		{"discovery.k8s.io/v1", "EndpointSlice", "", "addressType: IPv4\nendpoints: [{addresses: [10.0.0.1]}, {addresses: [10.0.0.2]}]",
			"ADDRESSTYPE|PORTS|ENDPOINTS|AGE", "IPv4|<unset>|10.0.0.1,10.0.0.2|60m"},
		{"networking.k8s.io/v1", "Ingress", "", "spec: {tls: [{}], rules: [{host: h}]}\nstatus: {loadBalancer: {ingress: [{hostname: lb}]}}",
			"CLASS|HOSTS|ADDRESS|PORTS|AGE", "<none>|h|lb|80, 443|60m"},
		{"route.openshift.io/v1", "Route", "", "spec: {host: h, to: {name: a, weight: 3}, alternateBackends: [{name: b, weight: 1}], tls: {termination: edge}}\n" +
			"status: {ingress: [{conditions: [{type: Admitted, status: 'False', reason: HostAlreadyClaimed}]}]}",
			"HOST/PORT|PATH|SERVICES|PORT|TERMINATION|WILDCARD", "HostAlreadyClaimed|a(75%),b(25%)|<all>|edge"},
		{"v1", "PersistentVolumeClaim", "", "spec: {volumeName: v, storageClassName: gp3}\nstatus: {phase: Bound, capacity: {storage: 8Gi}, accessModes: [ReadWriteOncePod]}",
			"STATUS|VOLUME|CAPACITY|ACCESS MODES|STORAGECLASS|VOLUMEATTRIBUTESCLASS|AGE|VOLUMEMODE", "Bound|v|8Gi|RWOP|gp3|<unset>|60m|<unset>"},
		{"v1", "Node", "labels: {node-role.kubernetes.io/worker: '', kubernetes.io/role: infra}",
			"spec: {unschedulable: true}\nstatus: {conditions: [{type: Ready, status: Unknown}], addresses: [{type: InternalIP, address: 10.0.0.1}]}",
			"STATUS|ROLES|AGE|VERSION|INTERNAL-IP|EXTERNAL-IP|OS-IMAGE|KERNEL-VERSION|CONTAINER-RUNTIME",
			"NotReady,SchedulingDisabled|infra,worker|60m|10.0.0.1|<none>|<unknown>|<unknown>|<unknown>"},
		{"certificates.k8s.io/v1", "CertificateSigningRequest", "", "spec: {signerName: s, username: u, expirationSeconds: 86400}\nstatus: {certificate: c, conditions: [{type: Approved}]}",
			"AGE|SIGNERNAME|REQUESTOR|REQUESTEDDURATION|CONDITION", "60m|s|u|24h|Approved,Issued"},
		{"rbac.authorization.k8s.io/v1", "RoleBinding", "", "roleRef: {kind: Role, name: r}\nsubjects: [{kind: User, name: u}, {kind: ServiceAccount, namespace: a, name: s}]",
			"ROLE|AGE|USERS|GROUPS|SERVICEACCOUNTS", "Role/r|60m|u|a/s"},
		{capi + "v1beta1", "Machine", "", "spec: {clusterName: c}\nstatus: {phase: Running, nodeRef: {name: node}}",
			"CLUSTER|NODENAME|PROVIDERID|PHASE|AGE|VERSION", "c|node|Running|60m"},
		{capi + "v1beta2", "MachineSet", "", "spec: {clusterName: c, replicas: 2}\nstatus: {replicas: 1, conditions: [{type: Paused, status: 'False'}]}",
			"CLUSTER|DESIRED|CURRENT|READY|AVAILABLE|UP-TO-DATE|PAUSED|AGE|VERSION", "c|2|1|False|60m"},
		{"infrastructure." + capi + "v1beta2", "AWSMachine", "labels: {cluster.x-k8s.io/cluster-name: c}, ownerReferences: [{kind: Machine, name: m}]", "status: {ready: false}",
			"CLUSTER|STATE|READY|INSTANCEID|MACHINE", "c|false|m"},
		{"config.openshift.io/v1", "ClusterVersion", "", "status: {history: [{state: Partial, version: 4.21.1}, {state: Completed, version: 4.21.0}, {state: Completed, version: 4.20.0}], " +
			`conditions: [{type: Progressing, status: 'True', lastTransitionTime: '2026-10-28T20:50:00Z', message: "two\nlines \e[31m"}]}`,
			"VERSION|AVAILABLE|PROGRESSING|SINCE|STATUS", "4.21.0|True|10m|two lines"},
		{"example.com/v1", "Widget", "", "spec: {}", "AGE", "60m"},
	} {
		if header, row := table(t, "wide", c.apiVersion, c.kind, c.metadata, c.body); header != "NAME|"+c.header || row != "x|"+c.row {
			t.Errorf("%s: got\n%s\n%s\nwant\n%s\n%s", c.kind, header, row, c.header, c.row)
		}
	}
}
