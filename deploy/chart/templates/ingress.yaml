{{- if .Values.ingress.enabled }}
{{- include "mandel.ingress" (dict "root" $ "values" .Values.ingress "name" (include "mandel.name" .) "port" "http") }}
{{- end }}
