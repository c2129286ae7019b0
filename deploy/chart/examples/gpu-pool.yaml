# Two pods with a GPU each, on different nodes if there are any. docs/deployment.md says how to size
# them.
replicas: 2
gpus: 1
# They encode what the GPU computes.
cpus: 8
memoryMb: 8192
cacheMb: 2048

# The nodes of the pool have this label, and may have it as a taint.
nodeSelector:
  pool: mandel-gpu
tolerations:
  - {key: pool, value: mandel-gpu, effect: NoSchedule}

# Long frames get time to finish when a pod stops.
shutdown:
  drainSeconds: 120

serviceAccount:
  create: true
networkPolicy:
  enabled: true
  monitors:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
