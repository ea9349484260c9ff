apiVersion: v2
name: bootc-operator
description: Rolls bootc operating system images out to a cluster's nodes
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
home: https://github.com/quintet-operators/quintet
