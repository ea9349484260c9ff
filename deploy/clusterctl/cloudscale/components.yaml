apiVersion: v1
kind: Namespace
metadata:
  name: quintet-cloudscale-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-cloudscale
    pod-security.kubernetes.io/enforce: restricted
