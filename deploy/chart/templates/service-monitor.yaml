{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "mandel.name" . }}
  {{- include "mandel.metadata" (dict "root" $ "labels" .Values.serviceMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "mandel.selector" . | nindent 6 }}
  endpoints:
    - port: admin
      interval: {{ .Values.serviceMonitor.interval }}
      {{- /* The dashboard and the alerts look for this job. */}}
      relabelings:
        - {action: replace, targetLabel: job, replacement: mandel}
{{- end }}
