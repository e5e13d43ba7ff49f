# For Docker Compose, and for a Prometheus in partwise's Kubernetes namespace. In both, a service's
# name resolves to the address of each of its replicas.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: partwise-worker
    dns_sd_configs:
      - {names: [worker], type: A, port: 9464}
  - job_name: partwise-monitor
    dns_sd_configs:
      - {names: [monitor], type: A, port: 9465}
