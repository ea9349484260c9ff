# The cluster for `make e2e`:
#   export KUBECONFIG=/tmp/kind.kubeconfig
#   kind create cluster --config deploy/kind/cluster.yaml
#   make e2e OPERATOR=aws LOAD='kind load image-archive --name quintet'
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
name: quintet
nodes:
  - role: control-plane
