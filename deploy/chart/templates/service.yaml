apiVersion: v1
kind: Service
metadata:
  name: {{ include "mandel.name" . }}
  {{- include "mandel.metadata" (dict "root" $ "annotations" .Values.service.annotations) | nindent 2 }}
spec:
  type: {{ .Values.service.type }}
  {{- if ne .Values.service.type "ClusterIP" }}
  externalTrafficPolicy: {{ .Values.service.externalTrafficPolicy | default "Cluster" }}
  {{- end }}
  selector: {{- include "mandel.selector" . | nindent 4 }}
  ports:
    - name: http
      port: 8080
      targetPort: http
      appProtocol: {{ if .Values.tls.secretName }}https{{ else }}http{{ end }}
    - {name: grpc, port: 50051, targetPort: grpc}
