image:
  # Build deploy/Containerfile, and push it where the cluster can pull it.
  repository: mandel
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# Ignored while autoscaling is on.
replicas: 2

# GPUs for each pod. 0 makes CPU pods.
gpus: 1
# The CPU request, and --threads.
cpus: 4
# --memory-mb and --cache-mb. A pod asks for their sum, 1 GiB for connections and the program, and
# 1 GiB for each GPU's driver. Raise `resources` if you raise max-connections or max-queued.
memoryMb: 2048
cacheMb: 256
# Merged over the requests and limits that follow from the above.
resources: {}

# Further flags of mandel-server, without the dashes, such as {max-iterations: 1000000}.
flags:
  log-format: json

# "[::]" in an IPv6 cluster.
listenHost: 0.0.0.0

# A stopping pod serves on for `delaySeconds`, while clients and proxies drop it, and then finishes
# its work for up to `drainSeconds`. The pod's grace period is their sum and 5 seconds.
shutdown:
  delaySeconds: 5
  drainSeconds: 25

# TLS on the gRPC and HTTP ports. Probes and metrics stay plaintext.
tls:
  # A Secret with tls.crt and tls.key.
  secretName: ""
  # A Secret with ca.crt. Clients must then show a certificate that it signed.
  clientCaSecretName: ""

# A Secret with the token that clients must send.
token:
  secretName: ""
  key: token

# The Service for HTTP. It carries gRPC too, but balances connections and not calls; clients in the
# cluster use the headless one.
service:
  type: ClusterIP
  # For NodePort and LoadBalancer. With Cluster the server sees the nodes' addresses, and shares its
  # capacity among those. Local keeps the clients' addresses, but only nodes with a pod then answer.
  externalTrafficPolicy: Cluster
  annotations: {}

# For HTTP. Also set flags.trusted-proxies, so that the server can tell its clients apart.
ingress:
  enabled: false
  host: ""
  className: ""
  # A Secret with the certificate of `host`.
  tlsSecretName: ""
  annotations: {}

# The same for gRPC, on another host. Most controllers need TLS for HTTP/2, and an annotation here or
# on its Service to speak gRPC to the pods.
grpcIngress:
  enabled: false
  host: ""
  className: ""
  tlsSecretName: ""
  annotations: {}
  serviceAnnotations: {}

# Lets in only the peers listed. An empty list means the pods of this namespace.
networkPolicy:
  enabled: false
  # For gRPC and HTTP, such as [{ipBlock: {cidr: 10.0.0.0/8}}]. Include any Ingress controller.
  clients: []
  # For the admin port, such as Prometheus's namespace.
  monitors: []
  # Rules for what the pods may call. The server calls nothing, but an injected sidecar may.
  egress: []

# The server never calls Kubernetes, so the account's token is not mounted.
serviceAccount:
  create: false
  # If empty: the Deployment's name with `create`, and otherwise the namespace's default account.
  name: ""
  annotations: {}

disruptionBudget:
  enabled: true
  # A number, or a share such as 25%.
  maxUnavailable: 1

# Needs an adapter that serves `metric` for each pod. deploy/prometheus-adapter.yaml has the rule.
autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 8
  metric: mandel_queue_seconds_mean
  # The mean time that a tile may wait for a device.
  targetQueueMs: 50

# Needs the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}

# For every object, and the pods.
commonLabels: {}
commonAnnotations: {}
podLabels: {}
podAnnotations: {}

# The container's `env`, `envFrom` and `volumeMounts`, and the pod's `volumes`, as Kubernetes spells
# them. A flag wins over its MANDEL_ variable.
extraEnv: []
extraEnvFrom: []
extraVolumeMounts: []
extraVolumes: []

runtimeClassName: ""
priorityClassName: ""
# The image runs on nothing else.
nodeSelector:
  kubernetes.io/os: linux
  kubernetes.io/arch: amd64
affinity: {}
# GPU pods also tolerate the taint nvidia.com/gpu.
tolerations: []
# Each needs only its topologyKey. The rest defaults to maxSkew 1, ScheduleAnyway and this release's
# pods. An empty list means [{topologyKey: kubernetes.io/hostname}].
topologySpreadConstraints: []
