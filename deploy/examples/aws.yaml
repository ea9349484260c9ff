# A shop's order queue, with a queue for the orders that keep failing.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: sqs.services.k8s.aws/v1alpha1
kind: Queue
metadata:
  name: orders-failed
  namespace: shop
spec:
  queueName: orders-failed
  messageRetentionPeriod: "1209600"
---
apiVersion: sqs.services.k8s.aws/v1alpha1
kind: Queue
metadata:
  name: orders
  namespace: shop
spec:
  queueName: orders
  visibilityTimeout: "120"
  redrivePolicy: |
    {"deadLetterTargetArn": "arn:aws:sqs:us-west-2:123456789012:orders-failed", "maxReceiveCount": 5}
  tags:
    team: checkout
