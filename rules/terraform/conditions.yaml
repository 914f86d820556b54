apiVersion: firstgate/v1
kind: RulePack
name: terraform

# `reasons` are those of the resting state. A reason from a later release falls under `rule`, by its status and polarity.
conditions:
  - kinds: &workloads [TerraformCluster, TerraformMachine, TerraformMachinePool]
    types: Ready
    reasons: [Ready, NotReady, ReadyUnknown]
  - kinds: TerraformClusterIdentity
    types: Ready
    rule: terraform/unhealthy
    reasons: [SecretFound]
    rules:
      SecretNotFound: terraform/secret-missing
      CredentialsIncomplete: terraform/credentials-incomplete
  - kinds: TerraformPlan
    types: Ready
    rule: terraform/unhealthy
    reasons: [Pending, Approved, Applied]
    rules:
      Superseded: terraform/plan-superseded
      Failed: terraform/plan-failed
  - kinds: TerraformPlan
    types: Approved
    rule: terraform/unhealthy
    reasons: [Approved]
    rules:
      Pending: terraform/plan-awaits-approval
      NotApproved: terraform/plan-superseded
      ApprovalIgnored: terraform/approval-ignored
  - kinds: *workloads
    types: DependenciesReady
    rule: terraform/unhealthy
    reasons: [DependenciesReady]
    rules:
      OwnerNotFound: terraform/owner-gone
      OwnerMismatch: terraform/owner-mismatch
      ClusterNotTerraform: terraform/cluster-not-terraform
      WaitingForOwner: terraform/owner-pending
      WaitingForOwnerMachine: terraform/owner-pending
      WaitingForOwnerMachinePool: terraform/owner-pending
      VariablesSourceNotFound: terraform/variables-missing
      VariablesInvalid: terraform/variables-invalid
      WaitingForClusterInfrastructure: terraform/cluster-pending
      WaitingForClusterExports: terraform/exports-pending
      WaitingForBootstrapData: terraform/bootstrap-pending
  - kinds: *workloads
    types: IdentityAllowed
    rule: terraform/unhealthy
    reasons: [IdentityAllowed, LocalSecret]
    rules:
      IdentityNotFound: terraform/identity-missing
      NamespaceNotAllowed: terraform/namespace-not-allowed
      SecretNotFound: terraform/secret-missing
      CredentialsIncomplete: terraform/credentials-incomplete
      IdentityCheckFailed: terraform/identity-unchecked
  - kinds: *workloads
    types: CredentialsMirrored
    rule: terraform/unhealthy
    reasons: [Mirrored]
    rules:
      MirrorFailed: terraform/mirror-refused
      MirrorPending: terraform/mirror-pending
  - kinds: *workloads
    types: RunnerRBACReady
    rule: terraform/unhealthy
    reasons: [RBACReady]
    rules:
      RBACFailed: terraform/rbac-refused
      ServiceAccountNotOptedIn: terraform/service-account-not-opted-in
  - kinds: *workloads
    types: ApplyJobSucceeded
    rule: terraform/unhealthy
    reasons: [ApplySucceeded, DestroySucceeded]
    rules:
      ApplyFailed: terraform/apply-failed
      DestroyFailed: terraform/destroy-failed
      JobDeadlineExceeded: terraform/job-deadline
      IdentityNotAllowed: terraform/job-without-identity
      ImageInvalid: terraform/image-invalid
      ImagePullFailed: terraform/image-pull
      InputsTooLarge: terraform/inputs-too-large
      JobPolicyInvalid: terraform/job-policy-invalid
      DestructivePlanBlocked: terraform/destructive-plan
      PlanAwaitingApproval: terraform/plan-awaits-approval
      PlanChanged: terraform/plan-changed
      NoApplyYet: terraform/no-apply-yet
      WaitingForRunLease: terraform/lease-held
      WaitingForClusterOperation: terraform/cluster-busy
      WaitingForMachineOperations: terraform/machines-busy
      WaitingForJobSlot: terraform/no-job-slot
  - kinds: *workloads
    types: StateReadable
    rule: terraform/unhealthy
    reasons: [StateRead]
    rules:
      StateEncrypted: terraform/state-encrypted
      StateCorrupt: terraform/state-corrupt
      StateInconsistent: terraform/state-inconsistent
      StateLost: terraform/state-lost
      StateLocked: terraform/state-locked
      RetainedStateFound: terraform/state-retained
      ApplyOutcomeUnknown: terraform/apply-outcome-unknown
      StateNotFound: terraform/no-state-yet
  - kinds: *workloads
    types: RestoreJobSucceeded
    rule: terraform/unhealthy
    reasons: [StateRestored]
    rules:
      RestoreFailed: terraform/restore-failed
      RestoreBackupNotFound: terraform/backup-missing
      ImagePullFailed: terraform/image-pull
      WaitingForRunLease: terraform/lease-held
      WaitingForClusterOperation: terraform/cluster-busy
      WaitingForMachineOperations: terraform/machines-busy
      WaitingForJobSlot: terraform/no-job-slot
  - kinds: *workloads
    types: OutputsValid
    rule: terraform/unhealthy
    reasons: [OutputsValid, InstancesTruncated]
    rules:
      OutputsMissing: terraform/outputs-missing
      OutputsInvalid: terraform/outputs-invalid
      FailureDomainMismatch: terraform/failure-domain-mismatch
      ProviderIDChanged: terraform/provider-id-changed
      OutputsPending: terraform/outputs-pending
  - kinds: *workloads
    types: InfrastructureHealthy
    rule: terraform/unhealthy
    reasons: [Healthy]
    rules:
      Provisioning: terraform/provisioning
      WaitingForProvisioning: terraform/provisioning
      InstancePending: terraform/instance-pending
      InstanceUnhealthy: terraform/instance-unhealthy
      InstanceDegraded: terraform/instance-unhealthy
      InstanceStopped: terraform/instance-stopped
      InstanceTerminated: terraform/instance-terminated
      HealthUnknown: terraform/health-unknown
      ProviderIDMissing: terraform/provider-id-missing
  - kinds: *workloads
    types: DriftJobSucceeded
    rule: terraform/unhealthy
    # Before the first check, and during one, there is nothing to report.
    reasons: [DriftChecked, DriftNotChecked, DriftJobRunning]
    rules:
      DriftJobFailed: terraform/drift-check-failed
      DriftJobDeadlineExceeded: terraform/drift-check-failed
      ImagePullFailed: terraform/image-pull
      WaitingForRunLease: terraform/lease-held
      WaitingForJobSlot: terraform/no-job-slot
      DurableInputsMissing: terraform/inputs-lost
  - kinds: *workloads
    types: DriftDetected
    healthy: "False"
    rule: terraform/drift
    reasons: [NoDrift, DriftNotChecked]
    rules:
      DriftReported: terraform/drift
      DriftPending: terraform/drift-remediation
      DriftRemediating: terraform/drift-remediation
  - kinds: TerraformCluster
    types: DeletionBlocked
    healthy: "False"
    rule: terraform/dependents-remain
    reasons: [NotBlocked]
    rules: {DependentsExist: terraform/dependents-remain}
  - kinds: TerraformCluster
    types: EndpointAvailable
    rule: terraform/unhealthy
    reasons: [EndpointAvailable]
    rules: {WaitingForEndpoint: terraform/endpoint-missing}
  - kinds: TerraformMachinePool
    types: AutoscalingActive
    reasons: [ReplicasManagedByModule, AutoscalingDisabled]
    rules:
      AutoscalingAnnotationsInvalid: terraform/autoscaling-invalid
      ReplicasManagedExternally: terraform/replicas-external
  - kinds: TerraformMachineTemplate
    types: CapacityResolved
    rule: terraform/unhealthy
    reasons: [CapacityResolved, CapacityNotDeclared]
    rules:
      ImageInspectFailed: terraform/image-unreadable
      CapacityLabelInvalid: terraform/capacity-invalid
  - kinds: TerraformMachineTemplate
    types: VariablesValid
    rule: terraform/unhealthy
    reasons: [VariablesValid, VariablesSchemaNotDeclared]
    rules:
      VariablesRejected: terraform/variables-invalid
      VariablesSourcePending: terraform/variables-unchecked
      VariablesSchemaUnavailable: terraform/variables-unchecked
  - kinds: *workloads
    types: InputsApplied
    rule: terraform/inputs-not-applied
    reasons: [InputsApplied]
    rules:
      ApplyPending: terraform/inputs-not-applied
      ApplyRunning: terraform/inputs-not-applied
      InputsApplyFailed: terraform/inputs-not-applied
      InputsUnavailable: terraform/inputs-not-applied
      AwaitingApproval: terraform/plan-awaits-approval
  - kinds: *workloads
    types: Reconciling
    healthy: "False"
    rule: terraform/inputs-not-applied
    reasons: [Reconciled]
    rules: {InputsNotApplied: terraform/inputs-not-applied}
  # The provider's own reference gives Paused the normal polarity, yet False is its resting state.
  - kinds: *workloads
    types: Paused
    healthy: "False"
    rule: clusterapi/paused
    reasons: [NotPaused]
    rules: {Paused: clusterapi/paused}
  - kinds: *workloads
    types: Deleting
    healthy: "False"
    rule: clusterapi/deleting
    reasons: [NotDeleting]
    rules:
      Deleting: clusterapi/deleting
      DeletionCompleted: clusterapi/deleting
      DeletionPolicyUnresolved: terraform/deletion-policy-unresolved
