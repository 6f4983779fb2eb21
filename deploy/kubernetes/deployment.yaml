apiVersion: apps/v1
kind: Deployment
metadata:
  name: headwater
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      # Otherwise the service would add variables that start with HEADWATER_.
      enableServiceLinks: false
      # The delay below, 15 seconds for requests, 5 for traces, and the rest for background work.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: headwater }
      containers:
        - name: headwater
          image: headwater
          args: [serve]
          # Variables and not flags, so that `headwater doctor` in the container has the same settings.
          env:
            - { name: HEADWATER_LISTEN, value: "0.0.0.0:8080" }
            # It cannot be written. So a replica without the record's URL or the admin token fails, rather than makes its own.
            - { name: HEADWATER_DATA_DIR, value: /nonexistent }
            # Requests go on arriving until every node has heard that the pod is leaving.
            - { name: HEADWATER_SHUTDOWN_DELAY, value: 5s }
            - { name: HEADWATER_LOG_FORMAT, value: json }
          envFrom:
            - configMapRef: { name: headwater }
            - secretRef: { name: headwater }
          ports:
            - { name: http, containerPort: 8080 }
          # A replica answers only once it has migrated the record, or waited for another to.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 450
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          resources:
            requests: { cpu: 500m, memory: 384Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: tmp
          emptyDir: { sizeLimit: 1Gi }
