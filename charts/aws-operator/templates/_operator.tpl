{{/* What the common templates need to know about this operator, as YAML. An empty variable is left out. */}}
{{- define "aws-operator.operator" -}}
{{- $v := include "aws-operator.values" . | fromJson -}}
credentialsFileEnv: AWS_SHARED_CREDENTIALS_FILE
env:
  ACK_SYSTEM_NAMESPACE: {{ .Release.Namespace | quote }}
  AWS_REGION: {{ $v.aws.region | quote }}
  AWS_ENDPOINT_URL: {{ $v.aws.endpointURL | quote }}
{{- end -}}
