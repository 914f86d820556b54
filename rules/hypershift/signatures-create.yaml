apiVersion: firstgate/v1
kind: RulePack
name: hypershift

# The log of `hypershift create cluster`.
signatures:
  - id: hypershift/nat-gateway-limit
    gates: hypershift/create
    contains: NatGatewayLimitExceeded
    summary: The availability zone has no NAT gateway quota left
    explanation: The command does not retry this, and no HostedCluster exists to show it.
    advice: >-
      Check the NAT gateway quota and its use in that zone, counting gateways that are still being deleted.
      Remove what this attempt left behind before you retry.
    severity: lasting
    fires:
      - "cannot create NAT gateway: operation error EC2: CreateNatGateway, api error NatGatewayLimitExceeded: over the limit of 5"
      - "cannot create NAT gateway: NatGatewayLimitExceeded: over the limit of 5\n\tstatus code: 400"
    spares: '{"level":"info","msg":"Created NAT gateway","id":"nat-0a"}'
  - id: hypershift/create-address
    gates: hypershift/create
    contains: cannot allocate EIP for NAT gateway
    wraps: true
    summary: No Elastic IP can be allocated
    advice: Check the Elastic IP quota and the caller's permissions, and remove what this attempt left behind.
    fires: "cannot allocate EIP for NAT gateway: request failed"
    spares: Created elastic IP for NAT gateway
  - id: hypershift/create-network
    gates: hypershift/create
    contains: [failed to create VPC, cannot create internet gateway, cannot create VPC S3 endpoint, cannot create public subnet, cannot create NAT gateway]
    wraps: true
    summary: The cluster's network cannot be created
    advice: Check the quota for that resource and the caller's permissions, and remove what this attempt left behind.
    fires: "cannot create internet gateway: request failed"
    spares: Created internet gateway
  - id: hypershift/create-zone
    gates: hypershift/create
    contains: [Public zone not found, "hosted zone "]
    matches: Public zone not found|hosted zone \S+ not found
    summary: The base domain has no public hosted zone
    advice: Create a public Route 53 zone for --base-domain in this account, or name one that exists.
    fires: "failed to create infra: hosted zone example.com not found"
    spares: '{"msg":"Found existing public zone","name":"example.com"}'
  - id: hypershift/create-credentials
    gates: hypershift/create
    contains: [failed to read sts credentials file, failed to unmarshal sts credentials]
    summary: The file given to --sts-creds is unusable
    advice: Give it the JSON that `aws sts get-session-token` prints. An INI profile does not work here.
    fires: "failed to unmarshal sts credentials: invalid character 'd' looking for beginning of value"
    spares: using sts credentials

  # These four divide a log into attempts.
  - id: hypershift/create-started
    gates: hypershift/create
    contains: Creating infrastructure
    matches: '"id": ?"'
    per: '"id": ?"[^"]*'
    severity: wait
    summary: An attempt has started, under this infrastructure id
    advice: Keep the id. Every resource of the attempt is tagged with it.
    fires: '{"level":"info","msg":"Creating infrastructure","id":"alpha-x7k2p"}'
    spares: Creating infrastructure machine
  - id: hypershift/create-allocated
    gates: hypershift/create
    contains:
      - Created VPC
      - Created DHCP options
      - Created internet gateway
      - Created subnet
      - Created elastic IP for NAT gateway
      - Created NAT gateway
      - Created route table
      - Created s3 VPC endpoint
      - Created private zone
      - Created security group
      - Created OIDC provider
      - Created role
      - Created instance profile
      - Successfully created vnet
      - Successfully created network security group
      - Successfully created private DNS zone
    matches: '(?i)(Created (VPC|role|subnet|route table)|options|gateway|endpoint|zone|group|provider|profile|vnet)("|\t|$)'
    per: .+
    severity: wait
    summary: The attempt has created a cloud resource
    advice: Remove it if the attempt fails.
    fires:
      - '{"level":"info","msg":"Created VPC","id":"vpc-0a"}'
      - "2026-10-28T21:10:40Z\tINFO\tCreated role\t{\"name\": \"alpha-x7k2p-node-pool\"}"
    spares:
      - '{"level":"info","msg":"Found existing public zone","id":"Z0A"}'
      - '{"level":"info","msg":"Created role policy","name":"alpha-x7k2p-node-pool"}'
  - id: hypershift/create-failed
    gates: hypershift/create
    contains: [Failed to create cluster, Failed to create infrastructure, "failed to create infra: ", "failed to create iam: "]
    per: .+
    wraps: true
    summary: The attempt has ended
    advice: Fix what the error names, remove what the attempt left behind, and run it again.
    fires: '{"level":"error","msg":"Failed to create cluster","error":"context canceled"}'
    spares: '{"level":"info","msg":"Creating infrastructure"}'
  - id: hypershift/create-applied
    gates: hypershift/create
    contains: Applied Kube resource
    matches: '"kind": ?"HostedCluster"'
    per: .+
    severity: wait
    summary: The attempt has created its HostedCluster
    advice: From here on, the cluster's conditions tell.
    fires: '{"msg":"Applied Kube resource","kind":"HostedCluster","namespace":"clusters","name":"alpha"}'
    spares: '{"msg":"Applied Kube resource","kind":"Namespace","name":"clusters"}'
