apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector:
    matchLabels: {app: partwise-web}
  template:
    metadata:
      labels: {app: partwise-web}
    spec:
      containers:
        - name: partwise
          args: [serve, --host, 0.0.0.0, --port, "8080"]
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 8Gi}
          volumeMounts:
            - {name: models, mountPath: /var/lib/partwise, readOnly: true}
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: partwise-web}
  ports:
    - {name: http, port: 8080}
