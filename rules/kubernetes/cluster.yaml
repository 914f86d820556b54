apiVersion: firstgate/v1
kind: RulePack
name: kubernetes

stages:
  - {id: nodes}
  - {id: workloads}

gates:
  - id: kubernetes/node
    stage: nodes
    title: Node {name}
    passes: The Node is ready and under no pressure.
    patience: 10m
  - id: kubernetes/workload
    stage: workloads
    title: the workload {name}
    passes: >-
      The Deployment, StatefulSet or DaemonSet is rolled out, the latest run of a Job has not failed, or a pod with no such owner is ready.
    patience: 15m

rules:
  - id: kubernetes/failed-earlier
    summary: A pod or Job failed some time ago, and nothing runs it again.
    explanation: It is kept for its logs, and says nothing about the cluster now.
    advice: Read its log if that run matters, and then delete it.
    severity: wait

conditions:
  - {kinds: Node, types: [MemoryPressure, DiskPressure, PIDPressure], healthy: "False", rule: kubernetes/node-pressure}
