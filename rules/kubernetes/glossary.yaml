apiVersion: firstgate/v1
kind: RulePack
name: kubernetes

glossary:
  - terms: CrashLoopBackOff
    means: The kubelet waits before it restarts a container that keeps ending. The log of the previous run says why it ends.
    see: [kubernetes/crash-loop, kubernetes/probe-kills]
  - terms: OOMKilled
    means: The kernel ended the container for lack of memory.
    see: kubernetes/oom-killed
  - terms: [ImagePullBackOff, ErrImagePull, InvalidImageName]
    means: The node cannot get the container's image. The pod's events hold the registry's answer.
    see: kubernetes/image-pull
  - terms: CreateContainerConfigError
    means: The kubelet cannot put the container's settings together, most often since a Secret, a ConfigMap or a key of one is missing.
    see: kubernetes/config-missing
  - terms: [FailedScheduling, Unschedulable]
    means: No node suits the pod. The message counts the nodes that each obstacle rules out.
    see: kubernetes/unschedulable
  - terms: [FailedBinding, ProvisioningFailed]
    means: A claim gets no volume, since no class or volume suits it, or its provisioner fails.
    see: kubernetes/claim-unbound
  - terms: [FailedMount, FailedAttachVolume]
    means: A volume of the pod cannot be set up. That is normal while the Secret behind it has yet to be written.
    see: [kubernetes/config-missing, kubernetes/mount-failed]
  - terms: [FailedCreatePodSandBox, NetworkNotReady]
    means: The node cannot set up the pod's sandbox, most often since its network plugin is not ready.
    see: kubernetes/sandbox-failed
  - terms: FailedCreate
    means: The API server refuses the pods that a workload's controller asks for.
    see: kubernetes/pods-refused
  - terms: SyncLoadBalancerFailed
    means: The cloud controller cannot create or update a Service's load balancer.
    see: kubernetes/load-balancer-failed
  - terms: Evicted
    means: The kubelet stopped the pod, to free memory or disk.
    see: kubernetes/pod-evicted
