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
  maxUnavailable: 1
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
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: mandel
    app.kubernetes.io/instance: "mandel"
  ports:
    - name: http
      port: 8080
      targetPort: http
      appProtocol: http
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
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: mandel
      app.kubernetes.io/instance: "mandel"
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 1
  template:
    metadata:
      labels:
        app.kubernetes.io/name: mandel
        app.kubernetes.io/instance: "mandel"
        app.kubernetes.io/version: "0.1.0"
        app.kubernetes.io/managed-by: Helm
        helm.sh/chart: mandel-0.1.0
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: "mandel:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - "--admin-listen=0.0.0.0:8081"
            - "--cache-mb=256"
            - "--devices=cuda"
            - "--drain-timeout=25"
            - "--grpc-listen=0.0.0.0:50051"
            - "--http-listen=0.0.0.0:8080"
            - "--log-format=json"
            - "--memory-mb=2048"
            - "--shutdown-delay=5"
            - "--threads=4"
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
              memory: 4352Mi
              nvidia.com/gpu: 1
            requests:
              cpu: 4
              memory: 4352Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: mandel
              app.kubernetes.io/instance: "mandel"
      tolerations: [{"effect":"NoSchedule","key":"nvidia.com/gpu","operator":"Exists"}]
      nodeSelector: {"kubernetes.io/arch":"amd64","kubernetes.io/os":"linux"}
