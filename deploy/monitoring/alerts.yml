# Prometheus alert rules. They expect the scrape job to be named skullbot.
groups:
  - name: skullbot
    rules:
      - alert: SkullbotDown
        expr: absent(up{job="skullbot"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No worker answers on /metrics.

      - alert: SkullbotWorkerDown
        expr: up{job="skullbot"} == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Worker {{ $labels.instance }} does not answer on /metrics.

      - alert: SkullbotUnhealthy
        expr: skullbot_healthy{job="skullbot"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Worker {{ $labels.instance }} is unhealthy. Its /healthz gives the reason.

      - alert: SkullbotFaults
        expr: sum(increase(skullbot_faults_total{job="skullbot"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A bug or a corrupt table was logged.

      - alert: SkullbotRateLimited
        expr: sum(increase(skullbot_rate_limited_total{job="skullbot"}[10m])) > 20
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Telegram often answers 429. Lower the per-minute limits.

      - alert: SkullbotSlowTaps
        expr: histogram_quantile(0.95, sum by (le) (rate(skullbot_tap_seconds_bucket{job="skullbot"}[5m]))) > 1.2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of taps take more than 1.2 s to answer.

      - alert: SkullbotSlowPrompts
        expr: histogram_quantile(0.95, sum by (le) (rate(skullbot_prompt_seconds_bucket{job="skullbot"}[5m]))) > 10
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of turn prompts take more than 10 s to deliver.

      - alert: SkullbotScheduleLag
        expr: histogram_quantile(0.95, sum by (le) (rate(skullbot_agenda_lag_seconds_bucket{job="skullbot"}[5m]))) > 4.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Due tables wait over 4.5 s. The bot is at its total limit or out of CPU.
