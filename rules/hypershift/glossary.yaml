apiVersion: firstgate/v1
kind: RulePack
name: hypershift

glossary:
  - terms: KubeconfigWaitingForCreate
    means: >-
      A reason of Available, until the API server's component has written the kubeconfig. That component waits for etcd and
      featuregate-generator, so a start that is stuck at P3 says this too.
    see: [hypershift/etcd, hypershift/featuregate, hypershift/kubeconfig]
  - terms: KASLoadBalancerNotReachable
    means: A reason of Available. The API server runs, and the control-plane operator cannot reach it at its published endpoint.
    see: [hypershift/api-endpoint, hypershift/endpoint-unreachable]
  - terms: [ComponentsNotAvailable, ControlPlaneComponentsNotAvailable]
    means: A reason of Available, whose message lists the components. It is checked only until Available has first turned true.
    see: hypershift/component
  - terms: WaitingForDependencies
    means: A ControlPlaneComponent is not deployed until those in its message are ready. The fault, if there is one, is theirs.
    see: hypershift/component
  - terms: [WaitingForAvailable, WaitingForRolloutComplete]
    means: A ControlPlaneComponent's workload exists, and lacks ready replicas. Its pods show why.
    see: hypershift/component
  - terms: WaitingForOperands
    means: A ControlPlaneComponent is an operator, and the Deployments that it makes are missing, not ready, or on another image.
    see: hypershift/component
  - terms: [JobActive, JobFailed]
    means: A ControlPlaneComponent's Job runs, or has given up. One that keeps failing and retrying is still active, and even Available.
    see: [hypershift/featuregate, kubernetes/job-failed]
  - terms: StatusUnknown
    means: The controller has not checked yet, or has nothing to check. ValidAWSIdentityProvider may stay so for five minutes after the API server is up.
    see: hypershift/aws-identity
  - terms: InvalidIdentityProvider
    means: A reason of ValidAWSIdentityProvider. AWS does not trust the tokens that the cluster signs.
    see: [hypershift/aws-identity, hypershift/identity-refused]
  - terms: ReconciliationPaused
    means: A reason of ReconciliationActive, while spec.pausedUntil holds the controller back.
    see: hypershift/paused
  - terms: ReconcileError
    means: The reason of a NodePool's warning events. A pool has no condition for its controller's errors, so they show only there and in the operator's log.
    see: hypershift/pool-valid
  - terms: DefaultSGNotReady
    means: >-
      A reason of a NodePool's AWSSecurityGroupAvailable. The pool makes no Machine until the HostedCluster publishes the workers'
      default security group, which is created only once AWS accepts the cluster's identity. Healthy starts show it too, for some minutes.
    see: [hypershift/aws-identity, hypershift/security-group, hypershift/security-group-failed]
  - terms: [IgnitionEndpointMissing, IgnitionCACertMissing]
    means: A reason of a NodePool's IgnitionEndpointAvailable, which is expected until the endpoints are published. A healthy pool does not have the condition.
    see: [hypershift/endpoints, hypershift/pool-endpoint]
  - terms: ignitionNotReached
    means: >-
      A reason of ReachedIgnitionEndpoint. No machine has fetched the pool's present configuration, which is also so early in a
      rollout, and on a pool that never had a machine.
    see: [hypershift/ignition, hypershift/ignition-not-reached]
  - terms: UnsupportedSkew
    means: A reason of SupportedVersionSkew. The pool is newer than its cluster, or more than three minor versions older. Its controller goes on.
    see: hypershift/pool-supported
  - terms: InvalidArchPlatform
    means: A reason of ValidArchPlatform. The platform or the release does not offer the pool's CPU architecture.
    see: hypershift/pool-supported
  - terms: WaitingForAvailableMachines
    means: A reason of a NodePool's Ready. Too few of its Machines have a ready Node, and each Machine shows how far it has come.
    see: [hypershift/instance, hypershift/node-joined, hypershift/node-ready]
  - terms: InplaceUpgradeFailed
    means: A reason of UpdatingVersion or UpdatingConfig. Their status is then False, which otherwise means that all is well.
    see: hypershift/inplace-upgrade-failed
  - terms: [PrivateEndpointGetFailed, PrivateEndpointCreationFailed, PrivateEndpointConnectionNotApproved]
    means: A reason of AzurePrivateEndpointAvailable. The workers' network has no working endpoint for the private control plane.
    see: [hypershift/private-endpoint, hypershift/private-link-failed]
