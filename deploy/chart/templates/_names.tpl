{{/* Short enough for a Service's name with "-grpc" or "-edge" after it. */}}
{{- define "mandel.name" -}}
{{- $name := ternary .Release.Name (print .Release.Name "-mandel") (contains "mandel" .Release.Name) }}
{{- $name | trunc 58 | trimSuffix "-" }}
{{- end }}

{{- define "mandel.selector" -}}
app.kubernetes.io/name: mandel
app.kubernetes.io/instance: {{ quote .Release.Name }}
{{- end }}

{{- define "mandel.labels" -}}
{{ include "mandel.selector" . }}
app.kubernetes.io/version: {{ quote .Chart.AppVersion }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* An object's labels and annotations. It takes `root`, and the object's own `labels` and
`annotations`, which win over the common ones. */}}
{{- define "mandel.metadata" -}}
{{- $values := .root.Values }}
{{- range $key, $_ := include "mandel.labels" .root | fromYaml }}
  {{- range $name, $labels := pick $values "commonLabels" "podLabels" }}
    {{- if hasKey ($labels | default dict) $key }}
      {{- fail (printf "%s must not have %s, which the chart sets" $name $key) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- $labels := include "mandel.labels" .root | fromYaml -}}
labels: {{ mergeOverwrite $labels ($values.commonLabels | default dict) (.labels | default dict) | toJson }}
{{- with mergeOverwrite dict ($values.commonAnnotations | default dict) (.annotations | default dict) }}
annotations: {{ toJson . }}
{{- end }}
{{- end }}

{{/* Empty for the namespace's default account. */}}
{{- define "mandel.serviceAccountName" -}}
{{- with .Values.serviceAccount }}
{{- .name | default (ternary (include "mandel.name" $) "" (.create | default false)) }}
{{- end }}
{{- end }}
