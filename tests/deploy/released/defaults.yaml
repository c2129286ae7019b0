image:
  repository: mandel
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []
replicas: 2
gpus: 1
cpus: 4
memoryMb: 2048
cacheMb: 256
resources: {}
flags:
  log-format: json
listenHost: 0.0.0.0
shutdown:
  delaySeconds: 5
  drainSeconds: 25
tls:
  secretName: ""
  clientCaSecretName: ""
token:
  secretName: ""
  key: token
service:
  type: ClusterIP
  externalTrafficPolicy: Cluster
  annotations: {}
ingress:
  enabled: false
  host: ""
  className: ""
  tlsSecretName: ""
  annotations: {}
disruptionBudget:
  enabled: true
  maxUnavailable: 1
autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 8
  metric: mandel_queue_seconds_mean
  targetQueueMs: 50
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}
runtimeClassName: ""
priorityClassName: ""
podAnnotations: {}
nodeSelector:
  kubernetes.io/os: linux
  kubernetes.io/arch: amd64
affinity: {}
tolerations: []
