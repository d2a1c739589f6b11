# askdb with its store on PostgreSQL and its shared state in Redis. The passwords, and any other
# setting of askdb, go in .env beside this file: see docs/replicas.md.
name: askdb

services:
  askdb:
    build:
      context: ..
      dockerfile: packaging/Dockerfile
    env_file: .env
    environment:
      ASKDB_STORE: postgres://askdb:${STORE_PASSWORD:?set it in .env}@store/askdb
      REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis
      ASKDB_SECRET_KEY: ${ASKDB_SECRET_KEY:?set it in .env}
      ASKDB_PUBLIC_URL: ${ASKDB_PUBLIC_URL:-http://localhost:8000}
    # Others reach it through a proxy of yours that speaks TLS.
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - askdb:/var/lib/askdb
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    # Longer than shutdown_seconds, in which questions finish.
    stop_grace_period: 70s
    restart: unless-stopped
    depends_on:
      store:
        condition: service_healthy
      redis:
        condition: service_healthy

  store:
    image: postgres:17
    environment:
      POSTGRES_USER: askdb
      POSTGRES_PASSWORD: ${STORE_PASSWORD:?set it in .env}
    volumes:
      - store:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that makes the database listens on a socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, askdb]
      interval: 3s
      start_period: 60s
    restart: unless-stopped

  redis:
    image: redis:7.2
    # It holds sign-ins and users' connections, which should outlive a restart.
    command: [redis-server, --appendonly, "yes", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 3s
      start_period: 60s
    restart: unless-stopped

volumes:
  askdb:
  store:
  redis:
