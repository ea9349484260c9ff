apiVersion: v2
name: aws-operator
description: Manages SQS queues, SNS topics, S3 buckets and Secrets Manager secrets from ACK manifests
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
home: https://github.com/quintet-operators/quintet
