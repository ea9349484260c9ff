# One operator under Flux. For another, change the names and the values.
# If you pushed the charts yourself, the URL is oci://REGISTRY/charts/aws-operator.
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata:
  name: aws-operator
  namespace: flux-system
spec:
  interval: 1h
  url: oci://ghcr.io/quintet-operators/charts/aws-operator
  ref:
    tag: 0.1.0
  layerSelector:
    mediaType: application/vnd.cncf.helm.chart.content.v1.tar+gzip
    operation: copy
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: aws-operator
  namespace: flux-system
spec:
  interval: 1h
  releaseName: aws-operator
  targetNamespace: quintet-system
  storageNamespace: quintet-system
  chartRef:
    kind: OCIRepository
    name: aws-operator
  install:
    createNamespace: true
  # No automatic rollback: it would take the CRDs back too. See docs/upgrades.md.
  values:
    replicas: 2
    aws:
      region: eu-north-1
    credentials:
      secretName: aws-credentials
