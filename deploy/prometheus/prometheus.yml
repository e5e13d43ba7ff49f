# Scrapes `partwise up`, or a worker and a monitor on this machine at their usual ports.
# Elsewhere, change the targets but keep the job names: the alerts use them.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: partwise-worker
    static_configs:
      - targets: ["127.0.0.1:9464"]
  - job_name: partwise-monitor
    static_configs:
      - targets: ["127.0.0.1:9465"]
