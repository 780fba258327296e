# The service on PostgreSQL. See docs/deployment.md.
x-dst: &dst
  build: .
  environment:
    DST_DB: postgresql://dst@postgres/dst
    # Apart from the URL, in which some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a new secret}
    DST_TRACK_TOKEN: ${DST_TRACK_TOKEN:?set it to a new secret}
    DST_EDIT_TOKEN: ${DST_EDIT_TOKEN:?set it to a new secret}

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: dst
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a new secret}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=dst]
      interval: 2s
      retries: 30

  migrate:
    <<: *dst
    command: [migrate]
    depends_on:
      postgres:
        condition: service_healthy

  dst:
    <<: *dst
    command: [serve, --host=0.0.0.0, "--workers=${DST_WORKERS:-2}"]
    restart: unless-stopped
    stop_grace_period: 30s
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      migrate:
        condition: service_completed_successfully

volumes:
  postgres:
