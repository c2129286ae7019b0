{{- /* Its name resolves to every ready pod, so that gRPC clients can balance their calls. The admin
port is here because this Service never leaves the cluster. */ -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "mandel.name" . }}-grpc
  {{- include "mandel.metadata" (dict "root" $) | nindent 2 }}
spec:
  clusterIP: None
  selector: {{- include "mandel.selector" . | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: admin, port: 8081, targetPort: admin}
