# Two servers that share sessions through Valkey, on ports 8000 and 8001: docker compose up

x-server: &server
  build: .
  environment:
    FLIPGAMES_STORE: redis://valkey:6379/0
  depends_on:
    valkey:
      condition: service_healthy
  restart: unless-stopped

services:
  server-1:
    <<: *server
    ports: ["127.0.0.1:8000:8000"]

  server-2:
    <<: *server
    ports: ["127.0.0.1:8001:8000"]

  valkey:
    image: valkey/valkey:8-alpine
    command: valkey-server --appendonly yes --appendfsync always --maxmemory 1gb --maxmemory-policy noeviction
    volumes: ["sessions:/data"]
    healthcheck:
      test: ["CMD", "valkey-cli", "ping"]
      interval: 5s
    restart: unless-stopped

volumes:
  sessions:
