# Values for the umbrella chart that run all five operators from the archives of `make images`:
#   for archive in dist/*.tar; do kind load image-archive --name quintet "$archive"; done
#   helm install quintet dist/quintet-*.tgz -n quintet-system --create-namespace -f deploy/kind/values.yaml
aws-operator:
  enabled: true
  image: {pullPolicy: Never}
unleash-operator:
  enabled: true
  image: {pullPolicy: Never}
linode-operator:
  enabled: true
  image: {pullPolicy: Never}
cloudscale-operator:
  enabled: true
  image: {pullPolicy: Never}
bootc-operator:
  enabled: true
  image: {pullPolicy: Never}
