apiVersion: v2
name: unleash-operator
description: Runs Unleash feature flag servers and manages their API tokens
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
home: https://github.com/quintet-operators/quintet
