{{- /* Generated from charts/common by `make generate`. Do not edit. */ -}}
{{- $v := include "unleash-operator.values" . | fromJson }}
{{- if and $v.running $v.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "unleash-operator.serviceAccountName" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "unleash-operator.labels" . | nindent 4 }}
  {{- with $v.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
