apiVersion: v2
name: quintet
description: Any of the five Quintet operators in one release
version: 0.1.0
kubeVersion: ">=1.30.0-0"
home: https://github.com/quintet-operators/quintet
dependencies:
  - name: aws-operator
    version: 0.1.0
    repository: file://../aws-operator
    condition: aws-operator.enabled
  - name: unleash-operator
    version: 0.1.0
    repository: file://../unleash-operator
    condition: unleash-operator.enabled
  - name: linode-operator
    version: 0.1.0
    repository: file://../linode-operator
    condition: linode-operator.enabled
  - name: cloudscale-operator
    version: 0.1.0
    repository: file://../cloudscale-operator
    condition: cloudscale-operator.enabled
  - name: bootc-operator
    version: 0.1.0
    repository: file://../bootc-operator
    condition: bootc-operator.enabled
