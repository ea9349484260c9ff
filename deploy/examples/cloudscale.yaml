# A cluster on cloudscale.ch: a private network, a load balancer for the API server, a control-plane machine and a worker.
# The Machines are written out here. In a real cluster, a control plane and a MachineDeployment make them from
# templates, and a bootstrap provider writes their Secrets.
apiVersion: v1
kind: Namespace
metadata:
  name: alpine
---
apiVersion: v1
kind: Secret
metadata:
  name: cloudscale-credentials
  namespace: alpine
stringData:
  token: replace-with-a-read-write-api-token
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: rigi
  namespace: alpine
spec:
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: CloudscaleCluster
    name: rigi
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: CloudscaleCluster
metadata:
  name: rigi
  namespace: alpine
spec:
  region: rma
  credentialsRef:
    name: cloudscale-credentials
  networks:
    - name: nodes
      cidr: 10.10.0.0/24
---
apiVersion: v1
kind: Secret
metadata:
  name: rigi-bootstrap
  namespace: alpine
stringData:
  value: |
    #cloud-config
    package_update: true
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: rigi-cp-0
  namespace: alpine
  labels:
    cluster.x-k8s.io/cluster-name: rigi
    cluster.x-k8s.io/control-plane: ""
spec:
  clusterName: rigi
  bootstrap:
    dataSecretName: rigi-bootstrap
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: CloudscaleMachine
    name: rigi-cp-0
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: CloudscaleMachine
metadata:
  name: rigi-cp-0
  namespace: alpine
spec:
  flavor: flex-4-2
  image: ubuntu-24.04
  serverGroup:
    name: control-plane
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: rigi-worker-0
  namespace: alpine
  labels:
    cluster.x-k8s.io/cluster-name: rigi
spec:
  clusterName: rigi
  bootstrap:
    dataSecretName: rigi-bootstrap
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: CloudscaleMachine
    name: rigi-worker-0
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: CloudscaleMachine
metadata:
  name: rigi-worker-0
  namespace: alpine
spec:
  flavor: flex-8-4
  image: ubuntu-24.04
  rootVolumeSize: 50
  tags:
    team: platform
