# A working cluster in the form in which upstream's controller stores it. The test fills in the IDs.
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
kind: LinodeVPC
metadata:
  name: legacy
  finalizers: [linodevpc.infrastructure.cluster.x-k8s.io, infrastructure.cluster.x-k8s.io/v1alpha1]
spec:
  region: us-ord
  vpcID: ${VPC}
  subnets:
    - label: default
      ipv4: 10.0.0.0/8
      subnetID: ${SUBNET}
status:
  ready: true
  failureMessage: ""
  conditions:
    - {type: Ready, status: "False", reason: CreateError, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
kind: LinodeFirewall
metadata:
  name: legacy
  finalizers: [linodefirewall.infrastructure.cluster.x-k8s.io, infrastructure.cluster.x-k8s.io/v1alpha2]
spec:
  firewallID: ${NODES}
  enabled: true
  inboundPolicy: DROP
  inboundRules:
    - {action: ACCEPT, label: api-server, protocol: TCP, ports: "6443", addresses: {ipv4: [192.168.255.0/24]}}
status:
  ready: true
  failureMessage: ""
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
kind: LinodeFirewall
metadata:
  name: legacy-nb
  finalizers: [linodefirewall.infrastructure.cluster.x-k8s.io]
spec:
  firewallID: ${FRONT}
  enabled: true
  inboundPolicy: DROP
  inboundRules:
    - {action: ACCEPT, label: api-server, protocol: TCP, ports: "6443", addresses: {ipv4: [192.168.255.0/24]}}
status:
  ready: true
  failureMessage: ""
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
kind: LinodeCluster
metadata:
  name: legacy
  finalizers: [linodecluster.infrastructure.cluster.x-k8s.io]
spec:
  region: us-ord
  controlPlaneEndpoint: {host: 192.0.2.1, port: 6443}
  vpcRef: {name: legacy}
  nodeBalancerFirewallRef: {name: legacy-nb}
  network:
    nodeBalancerID: ${BALANCER}
    apiserverNodeBalancerConfigID: ${CONFIG}
status:
  ready: true
  failureMessage: ""
  conditions:
    - {type: PreflightLinodeVPCReady, status: "True", reason: Done, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
kind: LinodeMachine
metadata:
  name: legacy-control
  finalizers: [linodemachine.infrastructure.cluster.x-k8s.io]
spec:
  region: us-ord
  type: g6-standard-2
  providerID: linode://${INSTANCE}
  instanceID: ${INSTANCE}
  tags: [prod]
  firewallRef: {name: legacy}
  dataDisks:
    sdc:
      label: etcd_disk
      size: 10240Mi
      diskID: ${DISK}
status:
  ready: true
  failureMessage: ""
  instanceState: running
  addresses:
    - {type: ExternalIP, address: "${PUBLIC}"}
    - {type: InternalIP, address: 10.0.0.2}
    - {type: InternalIP, address: "${PRIVATE}"}
  conditions:
    - {type: PreflightCreated, status: "False", reason: Stale, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}
