apiVersion: v2
name: linode-operator
description: A Cluster API infrastructure provider for Linode
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
home: https://github.com/quintet-operators/quintet
