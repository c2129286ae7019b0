---
# Source: mandel/templates/disruption-budget.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mandel
  labels:
    app.kubernetes.io/name: mandel
    app.kubernetes.io/instance: "mandel"
    app.kubernetes.io/version: "0.1.0"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: mandel-0.1.0
spec:
  maxUnavailable: 25%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: mandel
      app.kubernetes.io/instance: "mandel"

---
# Source: mandel/templates/headless-service.yaml
apiVersion: v1
kind: Service
metadata:
  name: mandel-grpc
  labels:
    app.kubernetes.io/name: mandel
    app.kubernetes.io/instance: "mandel"
    app.kubernetes.io/version: "0.1.0"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: mandel-0.1.0
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: mandel
    app.kubernetes.io/instance: "mandel"
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: admin, port: 8081, targetPort: admin}

---
# Source: mandel/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: mandel
  labels:
    app.kubernetes.io/name: mandel
    app.kubernetes.io/instance: "mandel"
    app.kubernetes.io/version: "0.1.0"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: mandel-0.1.0
  annotations: {"a.example/empty":"","a.example/note":"a: b"}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector:
    app.kubernetes.io/name: mandel
    app.kubernetes.io/instance: "mandel"
  ports:
    - name: http
      port: 8080
      targetPort: http
      appProtocol: https
    - {name: grpc, port: 50051, targetPort: grpc}

---
# Source: mandel/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mandel
  labels:
    app.kubernetes.io/name: mandel
    app.kubernetes.io/instance: "mandel"
    app.kubernetes.io/version: "0.1.0"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: mandel-0.1.0
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: mandel
      app.kubernetes.io/instance: "mandel"
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: mandel
        app.kubernetes.io/instance: "mandel"
        app.kubernetes.io/version: "0.1.0"
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: mandel-0.1.0
      annotations: {"a.example/scrape":"true"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 75
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: "registry.example/mandel:v7"
          imagePullPolicy: Always
          args:
            - "--admin-listen=[::]:8081"
            - "--cache-mb=512"
            - "--devices=cpu"
            - "--drain-timeout=60"
            - "--grpc-listen=[::]:50051"
            - "--http-listen=[::]:8080"
            - "--log-format=json"
            - "--max-iterations=5000000"
            - "--memory-mb=4096"
            - "--proxy-hops=1"
            - "--shutdown-delay=10"
            - "--threads=6"
            - "--tls-cert=/etc/mandel/tls.crt"
            - "--tls-client-ca=/etc/mandel/client-ca.crt"
            - "--tls-key=/etc/mandel/tls.key"
            - "--token-file=/etc/mandel/token"
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
            - {name: admin, containerPort: 8081}
          startupProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 5
            timeoutSeconds: 3
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            limits:
              cpu: 8
              memory: 5632Mi
            requests:
              cpu: 6
              memory: 5632Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secrets, mountPath: /etc/mandel, readOnly: true}
      volumes:
        - name: secrets
          projected:
            defaultMode: 0440
            sources:
              - secret:
                  name: "tls"
                  items: [{key: tls.crt, path: tls.crt}, {key: tls.key, path: tls.key}]
              - secret:
                  name: "ca"
                  items: [{key: ca.crt, path: client-ca.crt}]
              - secret:
                  name: "token"
                  items: [{key: "value", path: token}]
      imagePullSecrets:
        - name: "registry"
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: mandel
              app.kubernetes.io/instance: "mandel"
      tolerations: [{"key":"pool","operator":"Exists"}]
      affinity: {"podAntiAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":[{"topologyKey":"rack"}]}}
      nodeSelector: {"kubernetes.io/arch":"amd64","kubernetes.io/os":"linux","pool":"tiles"}
      priorityClassName: "high"
      runtimeClassName: "nvidia"

---
# Source: mandel/templates/autoscaler.yaml
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: mandel
  labels:
    app.kubernetes.io/name: mandel
    app.kubernetes.io/instance: "mandel"
    app.kubernetes.io/version: "0.1.0"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: mandel-0.1.0
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: mandel}
  minReplicas: 3
  maxReplicas: 9
  metrics:
    - type: Pods
      pods:
        metric: {name: "wait"}
        target: {type: AverageValue, averageValue: 20m}
  behavior:
    scaleUp:
      policies: [{type: Percent, value: 50, periodSeconds: 60}]
    scaleDown:
      policies: [{type: Pods, value: 1, periodSeconds: 300}]

---
# Source: mandel/templates/ingress.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: mandel
  labels:
    app.kubernetes.io/name: mandel
    app.kubernetes.io/instance: "mandel"
    app.kubernetes.io/version: "0.1.0"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: mandel-0.1.0
  annotations: {"a.example/size":"0"}
spec:
  ingressClassName: "edge"
  tls:
    - {hosts: ["tiles.example"], secretName: "edge"}
  rules:
    - host: "tiles.example"
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: mandel, port: {name: http}}

---
# Source: mandel/templates/service-monitor.yaml
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: mandel
  labels:
    app.kubernetes.io/name: mandel
    app.kubernetes.io/instance: "mandel"
    app.kubernetes.io/version: "0.1.0"
    app.kubernetes.io/managed-by: Helm
    helm.sh/chart: mandel-0.1.0
    release: metrics
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: mandel
      app.kubernetes.io/instance: "mandel"
  endpoints:
    - port: admin
      interval: 1m
      relabelings:
        - {action: replace, targetLabel: job, replacement: mandel}
