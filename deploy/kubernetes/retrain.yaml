# Tells the monitor of the schedule below, so that a job which never starts raises an alert.
apiVersion: v1
kind: ConfigMap
metadata:
  name: retrain
data:
  every: 24h
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: retrain
spec:
  schedule: 0 2 * * *
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      # A job that never gets a GPU must not hold up the next day's.
      activeDeadlineSeconds: 72000
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            fsGroup: 10001
            fsGroupChangePolicy: OnRootMismatch
            seccompProfile: {type: RuntimeDefault}
          tolerations:
            - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
          containers:
            - name: partwise
              image: partwise-cuda
              args: [retrain, --device, cuda, --json]
              envFrom:
                - configMapRef: {name: settings}
                - secretRef: {name: secrets}
              resources:
                requests: {cpu: "2", memory: 8Gi}
                limits: {memory: 16Gi, nvidia.com/gpu: 1}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: tmp, mountPath: /tmp}
                - {name: models, mountPath: /var/lib/partwise}
          volumes:
            - {name: tmp, emptyDir: {}}
            - {name: models, persistentVolumeClaim: {claimName: models}}
