# DOMAIN=party.example.org docker compose up -d --build [--scale node=3]
services:
  node:
    build: .
    restart: unless-stopped
    environment:
      BUZZROOM_REDIS: redis://redis:6379
      # Only the proxy and Redis share the nodes' network, and no node publishes a port.
      BUZZROOM_TRUSTED_PROXIES: "*"
      BUZZROOM_CREATE_KEY: ${CREATE_KEY:-}
      BUZZROOM_OPERATOR_KEY: ${OPERATOR_KEY:-}
    depends_on:
      redis:
        condition: service_healthy
    read_only: true
    cap_drop: [ALL]
    logging: &small-logs
      options:
        max-size: 10m

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
    volumes: [redis:/data]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
    logging: *small-logs

  proxy:
    image: caddy:2-alpine
    restart: unless-stopped
    environment:
      SITE: "${DOMAIN:-:80}"
    ports: ["80:80", "443:443"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on: [node]
    logging: *small-logs

volumes:
  redis:
  certificates:
