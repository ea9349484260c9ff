{{- $v := include "NAME-operator.values" . | fromJson }}
{{- if $v.running }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "NAME-operator.serviceName" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "NAME-operator.labels" . | nindent 4 }}
spec:
  selector: {{- include "NAME-operator.selectorLabels" . | nindent 4 }}
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}
{{- if $v.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "NAME-operator.fullname" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "NAME-operator.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "NAME-operator.selectorLabels" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - {protocol: TCP, port: metrics}
        - {protocol: TCP, port: health}
{{- end }}
{{- if $v.metrics.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "NAME-operator.fullname" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "NAME-operator.labelsWith" (list . $v.metrics.serviceMonitor.labels) | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "NAME-operator.selectorLabels" . | nindent 6 }}
  endpoints:
    - port: metrics
{{- end }}
{{- end }}
