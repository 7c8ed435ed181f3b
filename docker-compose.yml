# Put SKULLBOT_TOKEN in .env, then: docker compose up -d
# For a webhook, add SKULLBOT_WEBHOOK_URL and COMPOSE_PROFILES=webhook. See docs/operating.md.
# For the Mini App, add SKULLBOT_MINIAPP_URL. See docs/miniapp.md.
name: skullbot

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-bot: &bot
  <<: *service
  build: .
  read_only: true
  cap_drop: [ALL]
  stop_grace_period: 10s
  depends_on:
    redis:
      condition: service_healthy

# A name with no value is passed on from .env if it is set there.
x-settings: &settings
  SKULLBOT_TOKEN:
  # deploy/token-file.yml mounts the file at this path.
  SKULLBOT_TOKEN_FILE: ${SKULLBOT_TOKEN_FILE:+/run/secrets/token}
  SKULLBOT_REDIS_URL: redis://redis:6379/0
  SKULLBOT_WEBHOOK_URL:
  SKULLBOT_MINIAPP_URL:
  SKULLBOT_API_URL:
  SKULLBOT_TURN_SECONDS:
  SKULLBOT_THINK_SECONDS:
  SKULLBOT_MATCH_SECONDS:
  SKULLBOT_GROUP_PER_MINUTE:
  SKULLBOT_PRIVATE_PER_MINUTE:
  SKULLBOT_TOTAL_PER_MINUTE:
  SKULLBOT_LOG_LEVEL:
  HTTPS_PROXY: ${HTTPS_PROXY:-${https_proxy:-}}
  HTTP_PROXY: ${HTTP_PROXY:-${http_proxy:-}}
  NO_PROXY: ${NO_PROXY:-${no_proxy:-}}

services:
  # Polls, or with SKULLBOT_WEBHOOK_URL is the first worker: one container cannot be both.
  bot:
    <<: *bot
    environment: *settings

  # A service of its own and not a replica, so that the two can be replaced one at a time.
  second-bot:
    <<: *bot
    profiles: [webhook]
    depends_on:
      redis:
        condition: service_healthy
      # So that `docker compose up` fails if deploy/caddy.sh rejects the URL.
      caddy:
        condition: service_healthy
    environment:
      <<: *settings
      # Without the URL it must refuse to start, and not poll beside the first.
      SKULLBOT_WEBHOOK_URL: ${SKULLBOT_WEBHOOK_URL:-missing}

  caddy:
    <<: *service
    extends:
      file: deploy/caddy.yml
      service: caddy${SKULLBOT_MINIAPP_URL:+-without-profile}

  redis:
    <<: *service
    image: redis:8-alpine
    command: redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    volumes:
      - games:/data
    healthcheck:
      # While it loads its data it answers too, but not with PONG.
      test: redis-cli ping | grep -q PONG
      interval: 5s
      start_period: 60s

volumes:
  games:
  certificates:
