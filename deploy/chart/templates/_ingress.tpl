{{/* It takes `root`, an Ingress's `values`, and the `name` and `port` of its Service. */}}
{{- define "mandel.ingress" -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ .name }}
  {{- include "mandel.metadata" (dict "root" .root "annotations" .values.annotations) | nindent 2 }}
spec:
  {{- with .values.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .values.tlsSecretName }}
  tls:
    - {hosts: [{{ quote .values.host }}], secretName: {{ quote .values.tlsSecretName }}}
  {{- end }}
  rules:
    - host: {{ quote .values.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ .name }}, port: {name: {{ .port }}}}
{{- end }}
