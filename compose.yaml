# docs/deployment.md says how to use this.
x-termweave: &termweave
  build: .
  restart: unless-stopped
  volumes: [data:/data]
  environment:
    DATABASE_URL: postgres://termweave:${POSTGRES_PASSWORD:?Set it to letters and digits}@postgres/termweave
    REDIS_URL: redis://redis:6379/0
    TERMWEAVE_HOSTS: ${TERMWEAVE_HOSTS:-}
    TERMWEAVE_HTTPS: ${TERMWEAVE_HTTPS:-0}
    TERMWEAVE_TIME_ZONE: ${TERMWEAVE_TIME_ZONE:-UTC}

services:
  web:
    <<: *termweave
    command: [serve, --host, 0.0.0.0, --no-workers]
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 10s

  worker:
    <<: *termweave
    command: [worker, --queue, runs]
    depends_on:
      web: { condition: service_healthy } # it migrates the database

  short-jobs:
    <<: *termweave
    command: [worker, --queue, short-jobs]
    depends_on:
      web: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    volumes: [postgres:/var/lib/postgresql/data]
    environment:
      POSTGRES_USER: termweave
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, termweave]
      interval: 3s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # the database is the truth, so it need keep nothing

volumes:
  data:
  postgres:
