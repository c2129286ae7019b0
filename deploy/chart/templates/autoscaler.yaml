{{- $autoscaling := .Values.autoscaling }}
{{- if $autoscaling.enabled }}
{{- if gt (int $autoscaling.minReplicas) (int $autoscaling.maxReplicas) }}
{{- fail "autoscaling.minReplicas must not exceed autoscaling.maxReplicas" }}
{{- end }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {{ include "mandel.name" . }}
  {{- include "mandel.metadata" (dict "root" $) | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "mandel.name" . }}}
  minReplicas: {{ $autoscaling.minReplicas }}
  maxReplicas: {{ $autoscaling.maxReplicas }}
  metrics:
    - type: Pods
      pods:
        metric: {name: {{ quote $autoscaling.metric }}}
        target: {type: AverageValue, averageValue: {{ $autoscaling.targetQueueMs }}m}
  {{- /* Queue time is near zero until a pod is full and then soars, so a step in proportion to it
  would overshoot both ways. */}}
  behavior:
    scaleUp:
      policies: [{type: Percent, value: 50, periodSeconds: 60}]
    scaleDown:
      policies: [{type: Pods, value: 1, periodSeconds: 300}]
{{- end }}
