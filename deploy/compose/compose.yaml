# A trial of the whole hosted system on one machine. Start it with ./up, which makes the secrets. See docs/hosting.md.
name: roomy

x-roomy: &roomy
  image: ${IMAGE:-roomy:local}
  pull_policy: never
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: { driver: local }

x-service: &service
  <<: *roomy
  restart: unless-stopped
  stop_grace_period: 40s
  depends_on:
    migrate: { condition: service_completed_successfully }
    rabbitmq: { condition: service_healthy }
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9464/readyz')"]
    interval: 5s
    timeout: 10s
    start_period: 2m

x-database: &database
  ROOMY_DATABASE_URL: postgresql://roomy:${POSTGRES_PASSWORD:?start with deploy/compose/up}@postgres/roomy

x-shared: &shared
  <<: *database
  ROOMY_SERVICE_TOKEN: ${ROOMY_SERVICE_TOKEN:?}
  ROOMY_ORCHESTRATOR_ADDRESS: dns:///orchestrator:50051
  ROOMY_ROUTER_ADDRESS: dns:///llm-router:50052
  ROOMY_START_WAIT_SECONDS: "120"
  OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318

x-queued: &queued
  <<: *shared
  ROOMY_AMQP_URL: amqp://roomy:${RABBITMQ_PASSWORD:?}@rabbitmq/

services:
  migrate:
    <<: *roomy
    build:
      context: ../..
      args: [NODE_IMAGE, PYTHON_IMAGE]
    command: [migrate]
    environment: *database
    depends_on:
      postgres: { condition: service_healthy }

  gateway:
    <<: *service
    command: [serve, gateway]
    ports: ["127.0.0.1:${GATEWAY_PORT:-8000}:8000"]
    environment:
      <<: *shared
      ROOMY_BOOTSTRAP_TOKEN: ${ROOMY_BOOTSTRAP_TOKEN:?}

  orchestrator:
    <<: *service
    command: [serve, orchestrator]
    environment: *queued

  specialist-worker:
    <<: *service
    command: [serve, specialist-worker]
    environment: *queued

  llm-router:
    <<: *service
    command: [serve, llm-router]
    volumes: ["${ROUTES_FILE:-./routes.toml}:/etc/roomy/routes.toml:ro"]
    extra_hosts: ["host.docker.internal:host-gateway"]
    environment:
      <<: *shared
      ROOMY_ROUTES: /etc/roomy/routes.toml
      # Each is passed on if the shell or .env has it.
      ANTHROPIC_API_KEY:
      OPENAI_API_KEY:
      GEMINI_API_KEY:
      GOOGLE_API_KEY:
      MISTRAL_API_KEY:
      DEEPSEEK_API_KEY:
      GROQ_API_KEY:
      OPENROUTER_API_KEY:

  postgres:
    image: ${POSTGRES_IMAGE:-postgres:17.6}
    restart: unless-stopped
    volumes: ["postgres:/var/lib/postgresql"]
    environment:
      POSTGRES_USER: roomy
      POSTGRES_DB: roomy
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
      # The image's default folder moves between major versions, and is an unnamed volume in some.
      PGDATA: /var/lib/postgresql/roomy
    healthcheck:
      # Over TCP, because the first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --quiet, --host=127.0.0.1, --username=roomy]
      interval: 3s
      start_period: 2m

  # No named volume: jobs are rows in PostgreSQL, and their messages are published again if lost.
  rabbitmq:
    image: ${RABBITMQ_IMAGE:-rabbitmq:4.2.5}
    hostname: rabbitmq
    restart: unless-stopped
    environment:
      RABBITMQ_DEFAULT_USER: roomy
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD:?}
    healthcheck:
      # The listener opens last. rabbitmq-diagnostics would start an Erlang VM each time.
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/5672"]
      interval: 3s
      start_period: 3m

  jaeger:
    image: ${JAEGER_IMAGE:-jaegertracing/all-in-one:1.74.0}
    restart: unless-stopped
    command: [--memory.max-traces=20000]
    ports: ["127.0.0.1:${JAEGER_PORT:-16686}:16686"]
    environment:
      COLLECTOR_OTLP_HTTP_HOST_PORT: 0.0.0.0:4318

volumes:
  postgres:
