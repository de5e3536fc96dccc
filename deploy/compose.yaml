# One node on PostgreSQL, for a proxy on the host to pass requests to. In this folder of a clone:
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 16)" > .env
#   echo "TRAFNY_PUBLIC_URL=https://ads.example.com" >> .env
#   docker compose up -d && docker compose logs trafny
name: trafny

services:
  trafny:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      TRAFNY_DATABASE: postgres://trafny@db/trafny
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      TRAFNY_PUBLIC_URL: ${TRAFNY_PUBLIC_URL:-http://localhost:8080}
      # The host's proxy arrives from Docker's bridge.
      TRAFNY_TRUSTED_PROXY: 172.16.0.0/12,192.168.0.0/16
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - data:/data
    depends_on:
      db:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 1m

  db:
    image: postgres:17
    environment:
      POSTGRES_USER: trafny
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, trafny]
      interval: 2s
      retries: 30
    volumes:
      - db:/var/lib/postgresql/data
    restart: unless-stopped

volumes:
  data:
  db:
