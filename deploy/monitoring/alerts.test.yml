# Run with: promtool test rules alerts.test.yml
rule_files: [alerts.yml]
tests:
  - name: no alert fires for a healthy bot
    interval: 1m
    input_series:
      - {series: 'up{job="skullbot"}', values: 1x30}
      - {series: 'skullbot_healthy{job="skullbot"}', values: 1x30}
      - {series: 'skullbot_faults_total{job="skullbot"}', values: 0x30}
      - {series: 'skullbot_rate_limited_total{job="skullbot"}', values: 0x30}
      - {series: 'skullbot_tap_seconds_bucket{job="skullbot", le="1.2"}', values: 0+10x30}
      - {series: 'skullbot_tap_seconds_bucket{job="skullbot", le="30.0"}', values: 0+10x30}
      - {series: 'skullbot_tap_seconds_bucket{job="skullbot", le="+Inf"}', values: 0+10x30}
      - {series: 'skullbot_prompt_seconds_bucket{job="skullbot", le="10.0"}', values: 0+10x30}
      - {series: 'skullbot_prompt_seconds_bucket{job="skullbot", le="30.0"}', values: 0+10x30}
      - {series: 'skullbot_prompt_seconds_bucket{job="skullbot", le="+Inf"}', values: 0+10x30}
      - {series: 'skullbot_agenda_lag_seconds_bucket{job="skullbot", le="4.5"}', values: 0+10x30}
      - {series: 'skullbot_agenda_lag_seconds_bucket{job="skullbot", le="30.0"}', values: 0+10x30}
      - {series: 'skullbot_agenda_lag_seconds_bucket{job="skullbot", le="+Inf"}', values: 0+10x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 25m, exp_samples: []}

  - name: every alert fires for a failing bot
    interval: 1m
    input_series:
      - {series: 'up{job="skullbot"}', values: 1 0x30}
      - {series: 'skullbot_healthy{job="skullbot"}', values: 1 0x30}
      - {series: 'skullbot_faults_total{job="skullbot"}', values: 0x20 1x10}
      - {series: 'skullbot_rate_limited_total{job="skullbot"}', values: 0+5x30}
      - {series: 'skullbot_tap_seconds_bucket{job="skullbot", le="1.2"}', values: 0+5x30}
      - {series: 'skullbot_tap_seconds_bucket{job="skullbot", le="30.0"}', values: 0+10x30}
      - {series: 'skullbot_tap_seconds_bucket{job="skullbot", le="+Inf"}', values: 0+10x30}
      - {series: 'skullbot_prompt_seconds_bucket{job="skullbot", le="10.0"}', values: 0+5x30}
      - {series: 'skullbot_prompt_seconds_bucket{job="skullbot", le="30.0"}', values: 0+10x30}
      - {series: 'skullbot_prompt_seconds_bucket{job="skullbot", le="+Inf"}', values: 0+10x30}
      - {series: 'skullbot_agenda_lag_seconds_bucket{job="skullbot", le="4.5"}', values: 0+5x30}
      - {series: 'skullbot_agenda_lag_seconds_bucket{job="skullbot", le="30.0"}', values: 0+10x30}
      - {series: 'skullbot_agenda_lag_seconds_bucket{job="skullbot", le="+Inf"}', values: 0+10x30}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="SkullbotDown"}', value: 1}
          - {labels: '{alertname="SkullbotWorkerDown"}', value: 1}
          - {labels: '{alertname="SkullbotUnhealthy"}', value: 1}
          - {labels: '{alertname="SkullbotFaults"}', value: 1}
          - {labels: '{alertname="SkullbotRateLimited"}', value: 1}
          - {labels: '{alertname="SkullbotSlowTaps"}', value: 1}
          - {labels: '{alertname="SkullbotSlowPrompts"}', value: 1}
          - {labels: '{alertname="SkullbotScheduleLag"}', value: 1}
