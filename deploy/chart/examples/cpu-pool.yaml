# Three to eight CPU pods, spread over zones and nodes. docs/deployment.md says how to size them.
gpus: 0
cpus: 4
memoryMb: 2048
cacheMb: 1024

# The nodes of the pool have this label, and may have it as a taint.
nodeSelector:
  pool: mandel-cpu
tolerations:
  - {key: pool, value: mandel-cpu, effect: NoSchedule}
topologySpreadConstraints:
  - topologyKey: topology.kubernetes.io/zone
  - topologyKey: kubernetes.io/hostname

# It stays at minReplicas until the cluster serves its metric.
autoscaling:
  enabled: true
  minReplicas: 3
  maxReplicas: 8

serviceAccount:
  create: true
networkPolicy:
  enabled: true
  monitors:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
