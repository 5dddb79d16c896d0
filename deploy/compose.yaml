# The bot on PostgreSQL, and with `--profile gpu` a training worker. See docs/operating.md.
# Beside this file, .env holds DISCORD_TOKEN, POSTGRES_PASSWORD and any MATCHBOX_ settings.
name: matchbox

x-matchbox: &matchbox
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    args:
      EXTRAS: ${EXTRAS:-}
  init: true
  restart: unless-stopped
  # SIGTERM takes up to 10 s, which is all that Docker would allow.
  stop_grace_period: 20s
  depends_on:
    postgres:
      condition: service_healthy
  logging:
    driver: local

x-database: &database
  MATCHBOX_DATABASE_URL: postgresql://matchbox:${POSTGRES_PASSWORD:?set it in .env}@postgres/matchbox

services:
  bot:
    <<: *matchbox
    # Discord resets a token after 1,000 logins in a day, and Docker restarts within a minute.
    # So a start that comes within two minutes of the last one waits out the rest of them.
    entrypoint: [sh, -c]
    command:
      - |
        while [ -n "$$(find /data -maxdepth 1 -name started -mmin -2)" ]; do sleep 1; done
        touch /data/started
        exec matchbox run
    env_file: .env
    environment:
      <<: *database
      DISCORD_TOKEN: ${DISCORD_TOKEN:?set it in .env}
    volumes:
      - bot:/data

  worker:
    <<: *matchbox
    profiles: [gpu]
    command: [worker]
    environment: *database
    volumes:
      - worker:/data
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: matchbox
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    healthcheck:
      # Over TCP, since the socket also answers while the database is first being made.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, matchbox]
      interval: 5s
      retries: 24
    logging:
      driver: local
    volumes:
      - postgres:/var/lib/postgresql/data

volumes:
  bot:
  worker:
  postgres:
