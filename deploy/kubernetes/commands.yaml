# An idle pod with the settings and a writable model store, for `kubectl exec deploy/commands`.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: commands
spec:
  replicas: 1
  selector:
    matchLabels: {app: partwise-commands}
  template:
    metadata:
      labels: {app: partwise-commands}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: partwise
          command: [sleep, infinity]
          resources:
            requests: {cpu: 10m, memory: 64Mi}
            limits: {memory: 16Gi}
          volumeMounts:
            - {name: models, mountPath: /var/lib/partwise}
