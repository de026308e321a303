# cp .env.example .env, fill it in, then: docker compose up --build --detach
name: dietchat

services:
  bot:
    build: .
    env_file: .env
    environment:
      DIETCHAT_DATA_DIR: /data
      DIETCHAT_REDIS_URL: redis://redis:6379
      DIETCHAT_DATABASE_URL: postgresql://dietchat@postgres/dietchat
      # For a Prometheus in this network. The port is not published.
      DIETCHAT_METRICS_HOST: 0.0.0.0
      DIETCHAT_METRICS_PORT: 9100
      # Outside the URL, a password may hold any character.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    ports:
      # For a TLS proxy on this machine. Redis and PostgreSQL publish no port.
      - 127.0.0.1:8000:8000
    volumes:
      - bot:/data
      # It holds study.toml, which the browser edits. Add :ro to lock the study there.
      - ./programme:/programme
    working_dir: /programme
    depends_on:
      permissions:
        condition: service_completed_successfully
      redis:
        condition: service_healthy
      postgres:
        condition: service_healthy
    stop_grace_period: 30s
    restart: unless-stopped

  # The folder belongs to you or to root, and the bot runs as neither. This lets the bot's group write the study.
  permissions:
    build: .
    user: root
    network_mode: none
    volumes:
      - ./programme:/programme
    working_dir: /programme
    command:
      - sh
      - -ec
      - for path in . study.toml; do if [ -e $$path ]; then chgrp dietchat $$path; chmod g+rwX $$path; fi; done

  redis:
    image: redis:7-alpine
    # A message is acknowledged only once it is on disk, and nothing is evicted.
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      retries: 12
    restart: unless-stopped

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: dietchat
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which stays shut while a new database is being set up.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, dietchat]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  bot:
  redis:
  postgres:
