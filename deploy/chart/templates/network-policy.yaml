{{- $policy := .Values.networkPolicy | default dict }}
{{- if $policy.enabled }}
{{- /* To Kubernetes, an empty list would mean everyone. */}}
{{- $namespace := list (dict "podSelector" dict) }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "mandel.name" . }}
  {{- include "mandel.metadata" (dict "root" $) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "mandel.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: {{ $policy.clients | default $namespace | toJson }}
      ports: [{port: grpc}, {port: http}]
    - from: {{ $policy.monitors | default $namespace | toJson }}
      ports: [{port: admin}]
  {{- with $policy.egress }}
  egress: {{ toJson . }}
  {{- end }}
{{- end }}
