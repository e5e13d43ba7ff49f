apiVersion: 1
providers:
  - name: partwise
    folder: partwise
    type: file
    options:
      path: /var/lib/grafana/dashboards
