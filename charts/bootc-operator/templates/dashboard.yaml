{{- /* Generated from charts/common by `make generate`. Do not edit. */ -}}
{{- $v := include "bootc-operator.values" . | fromJson }}
{{- if and $v.running $v.metrics.dashboard.enabled }}
{{- $name := include "bootc-operator.globalName" . }}
{{- $source := dict "type" "prometheus" "uid" "${datasource}" }}
{{- $panels := list }}
{{- range $i, $panel := concat (.Files.Get "panels.yaml" | fromYamlArray) ((include "bootc-operator.operator" . | fromYaml).panels | default list) }}
  {{- $query := $panel.query | replace "SERIES" (include "bootc-operator.series" $) | replace "FAILED" (include "bootc-operator.failedCalls" $) }}
  {{- $panels = append $panels (dict
    "id" (add1 $i) "type" "timeseries" "title" $panel.title "datasource" $source
    "gridPos" (dict "w" 12 "h" 8 "x" (mod $i 2 | mul 12) "y" (div $i 2 | mul 8))
    "fieldConfig" (dict "defaults" (dict "unit" $panel.unit "min" 0) "overrides" list)
    "targets" (list (dict "refId" "A" "datasource" $source "expr" $query "legendFormat" $panel.legend))) }}
{{- end }}
{{- $dashboard := dict
  "uid" (sha256sum $name | trunc 12 | printf "quintet-bootc-%s")
  "title" (printf "Quintet / %s / %s" .Release.Namespace (include "bootc-operator.fullname" .))
  "tags" (list "quintet" "bootc") "schemaVersion" 39 "refresh" "1m" "time" (dict "from" "now-6h" "to" "now")
  "templating" (dict "list" (list (dict "name" "datasource" "type" "datasource" "query" "prometheus")))
  "panels" $panels }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "bootc-operator.fullname" . }}-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "bootc-operator.labelsWith" (list . (merge ($v.metrics.dashboard.labels | default dict) (dict "grafana_dashboard" "1"))) | nindent 4 }}
data:
  {{ $name }}.json: {{ toJson $dashboard | toJson }}
{{- end }}
