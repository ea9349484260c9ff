# Generated from charts/common by `make generate`. Do not edit.

# Each operator takes the values of its own chart under its key.
aws-operator:
  enabled: false
unleash-operator:
  enabled: false
linode-operator:
  enabled: false
cloudscale-operator:
  enabled: false
bootc-operator:
  enabled: false

# `imageRegistry` and `imagePullSecrets` apply to every operator.
global: {}
