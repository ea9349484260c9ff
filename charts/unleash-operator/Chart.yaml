apiVersion: v2
name: unleash-operator
version: 0.1.0
appVersion: 0.1.0
