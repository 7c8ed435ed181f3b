# docker-compose.yml extends one of these, so that SKULLBOT_MINIAPP_URL alone starts Caddy.
services:
  caddy:
    extends: caddy-without-profile
    profiles: [webhook]

  caddy-without-profile:
    image: caddy:2-alpine
    command: [sh, /etc/caddy/caddy.sh, run]
    environment:
      SKULLBOT_WEBHOOK_URL:
      SKULLBOT_MINIAPP_URL:
    ports: ["80:80", "443:443"]
    volumes:
      - .:/etc/caddy:ro
      - certificates:/data
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2019/config/"]
      interval: 10s
