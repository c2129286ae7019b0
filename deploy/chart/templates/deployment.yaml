{{- $volumes := .Values.extraVolumes | default list }}
{{- $mounts := .Values.extraVolumeMounts | default list }}
{{- with include "mandel.secrets" . | fromYamlArray }}
{{- $volumes = prepend $volumes (dict "name" "secrets" "projected" (dict "defaultMode" 0440 "sources" .)) }}
{{- $mounts = prepend $mounts (dict "name" "secrets" "mountPath" "/etc/mandel" "readOnly" true) }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "mandel.name" . }}
  {{- include "mandel.metadata" (dict "root" $) | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "mandel.selector" . | nindent 6 }}
  strategy:
    rollingUpdate:
      maxSurge: 1
      {{- /* With no spare GPU, a new pod cannot start until an old one has gone. */}}
      maxUnavailable: {{ if .Values.gpus }}1{{ else }}0{{ end }}
  template:
    metadata:
      {{- include "mandel.metadata" (dict "root" $ "labels" .Values.podLabels "annotations" .Values.podAnnotations) | nindent 6 }}
    spec:
      {{- with include "mandel.serviceAccountName" . }}
      serviceAccountName: {{ quote . }}
      {{- end }}
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.shutdown.delaySeconds .Values.shutdown.drainSeconds 5 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: {{- include "mandel.args" . | trim | nindent 12 }}
          {{- with .Values.extraEnv }}
          env: {{ toJson . }}
          {{- end }}
          {{- with .Values.extraEnvFrom }}
          envFrom: {{ toJson . }}
          {{- end }}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
            - {name: admin, containerPort: 8081}
          {{- /* Each GPU checks itself against the CPU before the ports open. */}}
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
          resources: {{- include "mandel.resources" . | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          {{- with $mounts }}
          volumeMounts: {{ toJson . }}
          {{- end }}
      {{- with $volumes }}
      volumes: {{ toJson . }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      topologySpreadConstraints:
        {{- $pods := dict "matchLabels" (include "mandel.selector" . | fromYaml) }}
        {{- range .Values.topologySpreadConstraints | default (list (dict "topologyKey" "kubernetes.io/hostname")) }}
        {{- $constraint := dict "maxSkew" 1 "whenUnsatisfiable" "ScheduleAnyway" "labelSelector" $pods }}
        {{- range $key, $value := . }}{{ $_ := set $constraint $key $value }}{{ end }}
        - {{ toJson $constraint }}
        {{- end }}
      {{- $tolerations := .Values.tolerations | default list }}
      {{- if .Values.gpus }}
      {{- $tolerations = append $tolerations (dict "key" "nvidia.com/gpu" "operator" "Exists" "effect" "NoSchedule") }}
      {{- end }}
      tolerations: {{ toJson $tolerations }}
      {{- range $key, $value := pick .Values "runtimeClassName" "priorityClassName" "nodeSelector" "affinity" }}
      {{- if $value }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
