# Every value that the first release lacked, with text that YAML or a template could misread.
grpcIngress:
  enabled: true
  host: grpc.example
  className: edge
  tlsSecretName: "123"
  annotations: {a.example/backend-protocol: GRPC}
  serviceAnnotations: {a.example/scheme: h2c}
networkPolicy:
  enabled: true
  clients:
    - ipBlock: {cidr: 10.0.0.0/8}
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: edge}}
  monitors: [{podSelector: {matchLabels: {app: prometheus}}}]
  egress: [{ports: [{port: 53, protocol: UDP}]}]
serviceAccount:
  create: true
  annotations: {a.example/role: "arn:role/tiles"}
commonLabels: {team: "007"}
commonAnnotations: {a.example/note: "a: \"b\"\n- {{ c }}"}
podLabels: {team: pods, tier: ""}
extraEnv:
  - {name: MANDEL_MAX_QUEUED, value: "0512"}
  - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
extraEnvFrom: [{configMapRef: {name: settings, optional: true}}]
extraVolumes: [{name: scratch, emptyDir: {sizeLimit: 1Gi}}]
extraVolumeMounts: [{name: scratch, mountPath: /scratch}]
topologySpreadConstraints:
  - {topologyKey: zone, whenUnsatisfiable: DoNotSchedule}
  - {topologyKey: rack, maxSkew: 2, labelSelector: {matchLabels: {team: pods}}}
