# For a cluster admin, once: the CRDs, and the roles that let a namespace's admin install the operator.
#   helm install aws-crds oci://$REGISTRY/charts/aws-operator -n quintet-system --create-namespace -f deploy/teams/crds.yaml
crds:
  only: true
