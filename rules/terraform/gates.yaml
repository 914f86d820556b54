apiVersion: firstgate/v1
kind: RulePack
name: terraform

stages:
  - {id: terraform, title: the Terraform provider, after: topology}

# Each gate needs those before it, in the order in which the provider checks them.
gates:
  - id: terraform/owner
    stage: terraform
    title: the owner of {name}
    passes: DependenciesReady gives no reason that concerns the owner.
    patience: 10m
  - id: terraform/state
    stage: terraform
    title: the Terraform state of {name}
    passes: StateReadable is true, or there is no state because nothing was applied yet. Ready ignores it once the object is provisioned.
    patience: 15m
  - id: terraform/credentials
    stage: terraform
    title: the credentials of {name}
    passes: IdentityAllowed, CredentialsMirrored and RunnerRBACReady are true, and the identity has its Secret.
    patience: 10m
  - id: terraform/inputs
    stage: terraform
    title: the inputs of {name}
    passes: DependenciesReady is true, so the cluster's exports, the bootstrap data and the variables are there.
    patience: 15m
  - id: terraform/apply
    stage: terraform
    title: the apply of {name}
    passes: The newest apply has succeeded, and none runs. A plan that awaits approval waits without limit.
    patience: 75m # a Job's own deadline is an hour
    milestone: "{name} applied"
  - id: terraform/outputs
    stage: terraform
    title: the outputs of {name}
    passes: OutputsValid is true.
    patience: 15m
  - id: terraform/health
    stage: terraform
    title: the health of {name}
    passes: InfrastructureHealthy is true.
    patience: 20m
  - id: terraform/endpoint
    stage: terraform
    title: the endpoint of {name}
    passes: EndpointAvailable is true.
    patience: 15m
