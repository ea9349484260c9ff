# One operator under Argo CD. For another, change the names and the values.
# If you pushed the charts yourself, repoURL is REGISTRY/charts.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: aws-operator
  namespace: argocd
spec:
  project: default
  source:
    repoURL: ghcr.io/quintet-operators/charts
    chart: aws-operator
    targetRevision: 0.1.0
    helm:
      valuesObject:
        replicas: 2
        aws:
          region: eu-north-1
        credentials:
          secretName: aws-credentials
  destination:
    server: https://kubernetes.default.svc
    namespace: quintet-system
  syncPolicy:
    # The CRDs are marked so that Argo CD never prunes or deletes them.
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
