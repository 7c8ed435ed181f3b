#!/bin/sh
# Runs a Caddy command on the Caddyfile, for SKULLBOT_WEBHOOK_URL, SKULLBOT_MINIAPP_URL or both.
set -eu

fail() {
    echo "$1" >&2
    exit 1
}

# parse_url NAME URL: sets host and path
parse_url() {
    case $2 in
    https://?*) ;;
    *) fail "$1 should start with https://." ;;
    esac
    address=${2#https://}
    address=${address%%\?*}
    host=${address%%/*}
    path=${address#"$host"}
    host=${host%:443}
    # deploy/caddy.yml publishes only port 443 for HTTPS.
    case ${host##*]} in
    *:*) fail "$1 has port ${host##*:}, but docker-compose.yml serves only 443." ;;
    esac
}

# No request has this host, so a matcher whose setting is empty matches nothing.
export WEBHOOK_HOST=unused.invalid WEBHOOK_PATH=/ MINIAPP_HOST=unused.invalid
export SITE_HOSTS= WORKERS=bot:8080

if [ -n "${SKULLBOT_WEBHOOK_URL:-}" ]; then
    parse_url SKULLBOT_WEBHOOK_URL "$SKULLBOT_WEBHOOK_URL"
    WEBHOOK_HOST=$host WEBHOOK_PATH=${path:-/} SITE_HOSTS=$host
    WORKERS="bot:8080 second-bot:8080"
fi
if [ -n "${SKULLBOT_MINIAPP_URL:-}" ]; then
    parse_url SKULLBOT_MINIAPP_URL "$SKULLBOT_MINIAPP_URL"
    case ${path%/} in
    "" | /app) ;;
    *) fail "SKULLBOT_MINIAPP_URL should end with /app/." ;;
    esac
    MINIAPP_HOST=$host
    [ "$host" = "$SITE_HOSTS" ] || SITE_HOSTS="$SITE_HOSTS $host"
fi
[ -n "$SITE_HOSTS" ] ||
    fail "Set SKULLBOT_WEBHOOK_URL in .env, such as https://skull.example.org/telegram."

exec caddy "$@" --config "$(dirname "$0")/Caddyfile"
