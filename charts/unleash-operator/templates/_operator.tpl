{{/* What the common templates need to know about this operator, as YAML. An empty variable is left out. */}}
{{- define "unleash-operator.operator" -}}
{{- $unleash := (include "unleash-operator.values" . | fromJson).unleash -}}
{{- $federation := $unleash.federation -}}
{{- $needs := dict "publish" (list "project" "topic") "subscribe" (list "project" "subscription") -}}
{{- range get $needs $federation.mode | default list -}}
  {{- $_ := required (printf "unleash.federation.mode=%s needs unleash.federation.%s" $federation.mode .) (get $federation .) -}}
{{- end -}}
{{- if eq $federation.mode "subscribe" -}}
  {{- $_ := required "unleash.federation.mode=subscribe needs unleash.clusterName" $unleash.clusterName -}}
{{- end -}}
env:
  UNLEASH_IMAGE: {{ $unleash.image | quote }}
  CLUSTER_NAME: {{ $unleash.clusterName | quote }}
  API_TOKEN_NAME_SUFFIX: {{ $unleash.apiTokenNameSuffix | quote }}
  FEATURE_API_TOKEN_UPDATE_ENABLED: {{ $unleash.features.apiTokenUpdate | quote }}
  FEATURE_ALLOW_LEGACY_NAME_BOUND_SECRETS: {{ $unleash.features.legacyNameBoundSecrets | quote }}
  FEATURE_FEDERATION_NAMESPACE_BOUND_SECRETS: {{ $unleash.features.namespaceBoundSecrets | quote }}
  FEDERATION_PUBSUB_MODE: {{ $federation.mode | quote }}
  FEDERATION_PUBSUB_GCP_PROJECT_ID: {{ $federation.project | quote }}
  FEDERATION_PUBSUB_TOPIC: {{ $federation.topic | quote }}
  FEDERATION_PUBSUB_SUBSCRIPTION: {{ $federation.subscription | quote }}
{{- end -}}
