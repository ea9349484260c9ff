{{/* What the common templates need to know about this operator, as YAML. An empty variable is left out. */}}
{{- define "cloudscale-operator.operator" -}}
notes: Cluster API's core must be installed too. Until it is, the operator waits.
{{- end -}}
