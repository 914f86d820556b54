apiVersion: firstgate/v1
kind: RulePack
name: stored
stages:
  - {id: serving, title: replicas}
rules:
  - {id: stored/not-issued, summary: "Certificate {name} is not issued.", advice: Look at its issuer., severity: lasting, grace: 1m}
conditions:
  - {kinds: Certificate, types: Ready, rule: stored/not-issued}
signatures:
  - id: stored/proxy-refused
    stage: P4
    container: kube-apiserver
    contains: proxyconnect tcp
    closedBy: proxy connected
    summary: The proxy refuses the API server's connections.
    advice: Add the service network to noProxy.
    fires: "proxyconnect tcp: connection refused"
    spares: using the proxy
gates:
  - id: stored/replicas
    subject: Database.stored.example
    stage: serving
    title: its replicas
    require: [{path: status.readyReplicas, sameAs: spec.replicas}]
    patience: 10m
    advice: Look at its pods.
overrides:
  - {id: hypershift/etcd, patience: 45m}
