# For an admin of the namespace payments:
#   helm install aws-operator oci://$REGISTRY/charts/aws-operator -n payments -f deploy/teams/payments.yaml
watchNamespaces: [payments]
crds:
  install: false
aws:
  region: eu-north-1
credentials:
  secretName: aws-credentials
