# Needs KEDA. It asks Kafka for the group's lag, so scaling does not depend on the workers' health.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker
spec:
  scaleTargetRef: {name: worker}
  # Never none: workers also deliver the review requests that verdicts and backfills change.
  minReplicaCount: 1
  maxReplicaCount: 12
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # Each change rebalances the group, so see what one step does before taking the next.
        scaleUp:
          policies: [{type: Pods, value: 2, periodSeconds: 60}]
        scaleDown:
          stabilizationWindowSeconds: 600
  triggers:
    - type: kafka
      metadata:
        bootstrapServersFromEnv: PARTWISE_KAFKA
        consumerGroupFromEnv: PARTWISE_GROUP
        topicFromEnv: PARTWISE_PARTS_TOPIC
        lagThreshold: "1000000" # For each worker.
        offsetResetPolicy: earliest
        # More workers do not help when Postgres is away, or a partition is stuck.
        excludePersistentLag: "true"
        version: 2.8.0 # The oldest broker that partwise takes. KEDA would speak to it as 1.0.
