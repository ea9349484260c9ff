# The infrastructure of a cluster on cloudscale.ch: a private network, and a load balancer for its API servers.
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
