# All of partwise on one host. docs/deployment.md explains it.
#
#     deploy/compose/make-env
#     docker compose up --build --detach --wait
name: partwise

x-service: &service
  restart: unless-stopped
  security_opt: [no-new-privileges:true]
  logging: {driver: local} # Unlike the default driver, it rotates its files.

x-checks: &checks
  interval: 30s
  timeout: 10s
  start_period: 3m
  start_interval: 2s

x-settings: &settings
  PARTWISE_KAFKA: kafka:19092
  PARTWISE_DATABASE_URL: postgresql://partwise@postgres:5432/partwise
  PGPASSWORD: ${DATABASE_PASSWORD:?run deploy/compose/make-env first}
  PARTWISE_MODEL: /var/lib/partwise/model

x-partwise: &partwise
  <<: *service
  image: partwise:local
  pull_policy: never
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  stop_grace_period: 30s
  env_file: [{path: partwise.env, required: false}]
  environment: *settings
  volumes: [models:/var/lib/partwise:ro]
  depends_on:
    seed: {condition: service_completed_successfully}

x-writer: &writer
  <<: *partwise
  volumes: [models:/var/lib/partwise]

x-once: &once
  <<: *writer
  restart: "no"
  depends_on:
    kafka: {condition: service_healthy}
    postgres: {condition: service_healthy}

x-retrain: &retrain
  <<: *writer
  command: [retrain, --every, "${RETRAIN_EVERY:-24h}"]
  healthcheck:
    <<: *checks
    test: [CMD, partwise, models, list]
    interval: 10m
    timeout: 1m

services:
  kafka:
    <<: *service
    image: apache/kafka:4.1.0
    environment:
      CLUSTER_ID: partwise-compose-kafkA
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://0.0.0.0:19092,HOST://0.0.0.0:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:${KAFKA_PORT:-9092}
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # A restored database catches up from the topics, so they must outlast a backup.
      KAFKA_LOG_RETENTION_HOURS: 720
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 1
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
    ports: ["127.0.0.1:${KAFKA_PORT:-9092}:9092"]
    volumes: [kafka:/var/lib/kafka/data]
    stop_grace_period: 1m
    healthcheck:
      <<: *checks
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/19092"]

  postgres:
    <<: *service
    image: pgvector/pgvector:0.8.7-pg18-trixie
    command: [postgres, -c, listen_addresses=0.0.0.0, -c, shared_buffers=1GB, -c, max_wal_size=4GB]
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/compose/make-env first}
      DATABASE_PASSWORD: ${DATABASE_PASSWORD:?run deploy/compose/make-env first}
      # The built-in locale sorts alike under every image, so an upgrade cannot spoil an index.
      POSTGRES_INITDB_ARGS: --auth-host=scram-sha-256 --encoding=UTF8 --locale-provider=builtin --builtin-locale=C.UTF-8
    ports: ["127.0.0.1:${POSTGRES_PORT:-5432}:5432"]
    volumes:
      - postgres:/var/lib/postgresql
      - ./deploy/compose/database.sql:/docker-entrypoint-initdb.d/database.sql:ro
    shm_size: 1gb # Parallel queries need more than the default 64 MB.
    stop_grace_period: 2m
    healthcheck:
      <<: *checks
      # Over TCP, since the server that runs database.sql answers on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]

  seed:
    <<: *once
    build: {context: ., dockerfile: deploy/image/Dockerfile}
    command: [seed]

  worker:
    <<: *partwise
    command: [worker, --metrics-host, 0.0.0.0, --metrics-port, "9464"]
    deploy:
      replicas: ${WORKERS:-2}
    healthcheck:
      <<: *checks
      test: [CMD, probe, "http://127.0.0.1:9464/readyz"]

  monitor:
    <<: *partwise
    command: [monitor, --metrics-host, 0.0.0.0, --metrics-port, "9465"]
    environment:
      <<: *settings
      PARTWISE_RETRAIN_EVERY: ${RETRAIN_EVERY:-24h}
    healthcheck:
      <<: *checks
      test: [CMD, probe, "http://127.0.0.1:9465/readyz"]

  web:
    <<: *partwise
    command: [serve, --host, 0.0.0.0, --port, "8080"]
    environment:
      <<: *settings
      PARTWISE_WEB_PASSWORD: ${WEB_PASSWORD:?run deploy/compose/make-env first}
    ports: ["127.0.0.1:${WEB_PORT:-8080}:8080"]
    healthcheck:
      <<: *checks
      test: [CMD, probe, "http://127.0.0.1:8080/healthz"]

  # COMPOSE_PROFILES in .env chooses one of these two.
  retrain:
    <<: *retrain
    profiles: [cpu]

  retrain-gpu:
    <<: *retrain
    profiles: [gpu]
    image: partwise:local-cuda
    build: {context: ., dockerfile: deploy/image/Dockerfile, args: {EXTRA: cuda}}
    environment:
      <<: *settings
      PARTWISE_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  # For commands: docker compose run --rm partwise status
  partwise:
    <<: *once
    profiles: [commands]

  prometheus:
    <<: *service
    image: prom/prometheus:v3.13.4
    command:
      - --config.file=/etc/prometheus/containers.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=90d
      - --web.listen-address=0.0.0.0:9090
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
    volumes: [prometheus:/prometheus, ./deploy/prometheus:/etc/prometheus:ro]
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]

  grafana:
    <<: *service
    image: grafana/grafana:13.2.1
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/compose/make-env first}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/quality.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      PROMETHEUS_URL: http://prometheus:9090
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    volumes:
      - grafana:/var/lib/grafana
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
    depends_on:
      prometheus: {condition: service_healthy}
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]

volumes:
  grafana:
  kafka:
  models:
  postgres:
  prometheus:
