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
      BUZZROOM_ADMIN_KEY: ${ADMIN_KEY:-}
      BUZZROOM_QUICK_PLAY: ${QUICK_PLAY:-}
      BUZZROOM_SITE_NAME: ${SITE_NAME:-}
      BUZZROOM_TERMS_URL: ${TERMS_URL:-}
      BUZZROOM_PRIVACY_URL: ${PRIVACY_URL:-}
    depends_on:
      redis:
        condition: service_healthy
    networks: [inside]
    read_only: true
    # Spreadsheets are written through a temporary file.
    # A zip of photos passes through here while it is read.
    tmpfs: ["/tmp:size=1400m,mode=1777"]
    cap_drop: [ALL]
    logging: &small-logs
      # The machine's own driver may be one that refuses this option, as journald does.
      driver: json-file
      options:
        max-size: 10m

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # As it nears its limit, the nodes stop journals and then new rooms, and play goes on.
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory, "${REDIS_MEMORY:-1gb}",
              --maxmemory-policy, noeviction]
    volumes: [redis:/data]
    networks: [inside]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
    logging: *small-logs

  proxy:
    image: caddy:2-alpine
    restart: unless-stopped
    environment:
      SITE: "${DOMAIN:-:80}"
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks: [outside, inside]
    depends_on: [node]
    logging: *small-logs

networks:
  # Without IPv6 here, Docker relays IPv6 guests itself, and they all share its address and its limits.
  outside:
    enable_ipv6: true
    ipam:
      config: [{subnet: "fd42:757a:7a00::/64"}]
  # Nodes listen on IPv4 alone. Being internal also makes Docker publish the proxy's ports on the other one.
  inside:
    internal: true

volumes:
  redis:
  certificates:
