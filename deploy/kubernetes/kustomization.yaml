# kubectl apply --kustomize deploy/kubernetes
# Kafka and Postgres are yours to provide. docs/deployment.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: partwise

images:
  - {name: partwise, newName: registry.example.com/partwise, newTag: 0.1.0}
  - {name: partwise-cuda, newName: registry.example.com/partwise, newTag: 0.1.0-cuda}

configMapGenerator:
  - name: settings
    literals:
      - PARTWISE_KAFKA=kafka.example.com:9092
      - PARTWISE_PARTS_TOPIC=parts.new
      - PARTWISE_GROUP=partwise-worker
      - PARTWISE_MODEL=/var/lib/partwise/model

resources:
  - models.yaml
  - worker.yaml
  - scaling.yaml
  - monitor.yaml
  - web.yaml
  - retrain.yaml
  - commands.yaml

patches:
  - path: pod.yaml
    target: {kind: Deployment}
