# For an admin of the namespaces search and search-staging, with a cloud role in place of keys:
#   helm install aws-operator oci://$REGISTRY/charts/aws-operator -n search -f deploy/teams/search.yaml
watchNamespaces: [search, search-staging]
replicas: 2
crds:
  install: false
aws:
  region: us-east-1
serviceAccount:
  annotations:
    eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/search-aws-operator
