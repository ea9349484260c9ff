apiVersion: v2
name: cloudscale-operator
description: A Cluster API infrastructure provider for cloudscale.ch
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.31.0-0"
home: https://github.com/quintet-operators/quintet
