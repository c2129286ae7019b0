# Every value of the first release, away from its default.
image: {repository: registry.example/mandel, tag: v7, pullPolicy: Always, pullSecrets: [registry]}
replicas: 5
gpus: 0
cpus: 6
memoryMb: 4096
cacheMb: 512
resources: {limits: {cpu: 8}}
flags: {max-iterations: 5000000, proxy-hops: 1}
listenHost: "[::]"
shutdown: {delaySeconds: 10, drainSeconds: 60}
tls: {secretName: tls, clientCaSecretName: ca}
token: {secretName: token, key: value}
service: {type: LoadBalancer, externalTrafficPolicy: Local, annotations: {a.example/note: "a: b", a.example/empty: ""}}
ingress: {enabled: true, host: tiles.example, className: edge, tlsSecretName: edge, annotations: {a.example/size: "0"}}
disruptionBudget: {maxUnavailable: 25%}
autoscaling: {enabled: true, minReplicas: 3, maxReplicas: 9, metric: wait, targetQueueMs: 20}
serviceMonitor: {enabled: true, interval: 1m, labels: {release: metrics}}
runtimeClassName: nvidia
priorityClassName: high
podAnnotations: {a.example/scrape: "true"}
nodeSelector: {pool: tiles}
affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack}]}}
tolerations: [{key: pool, operator: Exists}]
