apiVersion: v2
name: linode-operator
version: 0.1.0
appVersion: 0.1.0
