{{- $ingress := .Values.grpcIngress | default dict }}
{{- if $ingress.enabled }}
{{- if and .Values.ingress.enabled (eq $ingress.host .Values.ingress.host) }}
{{- fail "grpcIngress.host must differ from ingress.host" }}
{{- end }}
{{- $name := print (include "mandel.name" .) "-edge" }}
{{- include "mandel.ingress" (dict "root" $ "values" $ingress "name" $name "port" "grpc") }}
---
{{- /* Some controllers take a backend's protocol from its whole Service, so gRPC has its own. */}}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  {{- include "mandel.metadata" (dict "root" $ "annotations" $ingress.serviceAnnotations) | nindent 2 }}
spec:
  selector: {{- include "mandel.selector" . | nindent 4 }}
  ports:
    - name: grpc
      port: 50051
      targetPort: grpc
      appProtocol: {{ if .Values.tls.secretName }}https{{ else }}kubernetes.io/h2c{{ end }}
{{- end }}
