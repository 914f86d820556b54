apiVersion: firstgate/v1
kind: RulePack
name: terraform

# The reasons that no rule reports. One that repeats its condition's type, or denies it, needs no entry.
glossary:
  - terms: SecretFound
    means: The identity's Secret exists.
  - terms: [NotReady, ReadyUnknown]
    means: In CAPTF, an input of Ready is False, or is Unknown or missing. That input has the reason.
  - terms: LocalSecret
    means: The credentials come from a Secret in the object's own namespace, so there is no identity and no mirror.
  - terms: Mirrored
    means: The identity's Secret has been copied into the object's namespace, where its Jobs can mount it.
  - terms: RBACReady
    means: The ServiceAccount of the Jobs has its role.
  - terms: [ApplySucceeded, DestroySucceeded]
    means: The newest Job of that operation has succeeded. Failed Jobs from before it stay, and mean nothing.
  - terms: StateRead
    means: The Terraform state was read from its Secret.
  - terms: StateRestored
    means: A backup has been pushed into the state's Secret.
  - terms: InstancesTruncated
    means: The pool has more instances than its status lists. Nothing else is wrong with its outputs.
  - terms: [DriftChecked, NoDrift]
    means: The last drift check has run, and with NoDrift has found nothing to change.
  - terms: [DriftNotChecked, DriftJobRunning]
    means: No drift check has ended yet, or one runs now. Neither needs any action.
  - terms: NotBlocked
    means: No machine or pool would hold up the deletion of the TerraformCluster.
  - terms: ReplicasManagedByModule
    means: The module scales the pool, and its count is written back to the MachinePool.
  - terms: AutoscalingDisabled
    means: The MachinePool has no autoscaler annotations, so its spec.replicas decides. That is normal, though the status is False.
  - terms: CapacityNotDeclared
    means: The image does not say how large its machines are, so the autoscaler cannot scale from zero.
  - terms: VariablesSchemaNotDeclared
    means: The image has no schema for its variables, so they are not checked before an apply.
  - terms: Reconciled
    means: The inputs that the object has now are those that were last applied.
