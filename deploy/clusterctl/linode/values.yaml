# The values with which the chart becomes infrastructure-components.yaml.
rbac:
  aggregate: false
credentials:
  secretName: linode-credentials
