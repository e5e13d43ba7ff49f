# scaling.yaml sets the number of replicas.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  selector:
    matchLabels: {app: partwise-worker}
  template:
    metadata:
      labels: {app: partwise-worker}
    spec:
      containers:
        - name: partwise
          args: [worker, --metrics-host, 0.0.0.0, --metrics-port, "9464"]
          ports:
            - {name: metrics, containerPort: 9464}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          volumeMounts:
            - {name: models, mountPath: /var/lib/partwise, readOnly: true}
---
# Prometheus finds each pod by this name. One that is not ready has the most to tell.
apiVersion: v1
kind: Service
metadata:
  name: worker
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: partwise-worker}
  ports:
    - {name: metrics, port: 9464}
