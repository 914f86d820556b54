apiVersion: firstgate/v1
kind: RulePack
name: clusterapi

glossary:
  - terms: [WaitingForInfrastructure, WaitingForClusterInfrastructureReady]
    means: The provider's object is not ready. It has the reason, and this only points at it.
    see: [clusterapi/provider-waiting, clusterapi/provider-error]
  - terms: [WaitingForControlPlaneAvailable, WaitingForControlPlaneInitialized, WaitingForControlPlaneProviderInitialized, WaitingForKubeadmInit, NotInitialized]
    means: The API server has not answered yet. Look at the first machine of the control plane, for which all others wait.
    see: clusterapi/not-initialized
  - terms: [WaitingForNodeRef, NodeProvisioning, InspectionFailed]
    means: No Node with the Machine's providerID has been seen. That is normal until the instance has booted.
    see: [clusterapi/node-missing, clusterapi/node-uninitialized]
  - terms: [ConnectionDown, ProbeFailed]
    means: The management cluster does not reach the cluster's API server, so what it says of Nodes is unknown and not bad.
    see: clusterapi/connection-down
  - terms: [NodeStartupTimeout, UnhealthyNode]
    means: A MachineHealthCheck has given up on the Machine, which is to be replaced.
    see: [clusterapi/health-check-failed, clusterapi/machines-churn]
  - terms: TooManyUnhealthy
    means: So many machines are unhealthy that the MachineHealthCheck replaces none.
    see: clusterapi/remediation-stopped
  - terms: [ObjectDoesNotExist, ObjectDeleted, IncorrectExternalRef]
    means: A reference names an object that is not there. That is normal during a deletion.
    see: clusterapi/reference-missing
  - terms: [DrainingNode, WaitingForVolumeDetach, WaitingForPreDrainHook, WaitingForPreTerminateHook]
    means: A step of a Machine's deletion. None of them has a time limit unless one is set.
    see: [clusterapi/drain-blocked, clusterapi/volume-attached, clusterapi/deletion-hook]
