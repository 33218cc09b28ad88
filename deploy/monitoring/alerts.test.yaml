# Each alert fires when it should, and the first case shows that none does on a healthy system.
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: healthy, with a few misses and a pod that waits for its migration
    interval: 1m
    input_series:
      - { series: 'roomy_build_info{job="roomy-gateway", instance="a"}', values: 1x400 }
      - { series: 'roomy_build_info{job="roomy-orchestrator"}', values: 1x400 }
      - { series: 'roomy_build_info{job="roomy-specialist-worker"}', values: 1x400 }
      - { series: 'roomy_build_info{job="roomy-llm-router"}', values: 1x400 }
      - { series: 'roomy_database_up{job="roomy-gateway", instance="a"}', values: 1x400 }
      - { series: 'roomy_database_up{job="roomy-gateway", instance="new"}', values: 0x400 }
      - { series: 'roomy_broker_connected{job="roomy-orchestrator"}', values: 1x385 0 0 1x15 }
      - { series: 'roomy_http_request_duration_seconds_count{method="POST", status="202"}', values: 0+6000x400 }
      - { series: 'roomy_http_request_duration_seconds_count{method="POST", status="429"}', values: 0+6000x400 }
      - { series: 'roomy_http_request_duration_seconds_count{method="POST", status="503"}', values: 0+1x400 }
      - { series: 'roomy_http_request_duration_seconds_count{method="GET", route="/novels/{n}/export"}', values: 0+60x400 }
      - { series: 'roomy_http_request_duration_seconds_bucket{method="GET", route="/novels/{n}/export", le="0.25"}', values: 0x400 }
      - { series: 'roomy_runs_ended_total{kind="chat", status="cancelled"}', values: 0+50x400 }
      - { series: 'roomy_runs_ended_total{kind="chat", status="failed"}', values: 0x385 1x15 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 389m, exp_samples: [] }

  - name: every objective is missed badly, and then met again
    interval: 1m
    input_series:
      - { series: 'roomy_http_request_duration_seconds_count{method="GET", status="200"}', values: 0+90x40 }
      - { series: 'roomy_http_request_duration_seconds_count{method="GET", status="500"}', values: 0+10x20 200x20 }
      - { series: 'roomy_http_request_duration_seconds_bucket{method="GET", le="0.25"}', values: 0+50x20 1090+90x19 }
      - { series: 'roomy_runs_ended_total{kind="chat", status="completed"}', values: 0+8x40 }
      - { series: 'roomy_runs_ended_total{kind="chat", status="failed"}', values: 0+2x20 40x20 }
      - { series: 'roomy_first_word_seconds_count{kind="chat", path="direct"}', values: 0+10x40 }
      - { series: 'roomy_first_word_seconds_bucket{kind="chat", path="direct", le="5.0"}', values: 0+1x20 30+10x19 }
    promql_expr_test:
      - expr: count by (objective) (ALERTS{alertname="RoomyBudgetBurningFast", alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - { labels: '{objective="api"}', value: 1 }
          - { labels: '{objective="reads"}', value: 1 }
          - { labels: '{objective="turns"}', value: 1 }
          - { labels: '{objective="first_word"}', value: 1 }
      - { expr: 'ALERTS{alertname="RoomyBudgetBurningFast"}', eval_time: 30m, exp_samples: [] }

  - name: one turn in twenty fails for hours
    interval: 1m
    input_series:
      - { series: 'roomy_runs_ended_total{kind="chat", status="completed"}', values: 0+19x120 }
      - { series: 'roomy_runs_ended_total{kind="chat", status="failed"}', values: 0+1x120 }
    alert_rule_test:
      - { alertname: RoomyBudgetBurningFast, eval_time: 2h, exp_alerts: [] }
      - alertname: RoomyBudgetBurningSlowly
        eval_time: 2h
        exp_alerts:
          - exp_labels: { objective: turns, severity: warning }
            exp_annotations:
              summary: The turns objective would spend its month's budget in ten days
              runbook: docs/runbook.md#roomybudgetburningslowly

  - name: the broker takes no jobs for a minute, and later for good
    interval: 1m
    input_series:
      - { series: roomy_broker_connected, values: 1x50 }
      - { series: roomy_jobs_unconfirmed_total, values: 0 0 40x28 41+1x19 }
    promql_expr_test:
      - { expr: 'ALERTS{alertname="RoomyBrokerRefusingJobs", alertstate="firing"}', eval_time: 13m, exp_samples: [] }
      - expr: count(ALERTS{alertname="RoomyBrokerRefusingJobs", alertstate="firing"})
        eval_time: 45m
        exp_samples: [{ labels: "{}", value: 1 }]

  - name: every cause at once
    interval: 1m
    input_series:
      - { series: 'roomy_build_info{job="roomy-gateway", instance="a"}', values: 1x40 }
      - { series: 'roomy_build_info{job="roomy-orchestrator"}', values: 1x40 }
      - { series: 'roomy_build_info{job="roomy-specialist-worker"}', values: 1x40 }
      - { series: 'roomy_build_info{job="roomy-llm-router"}', values: 1x10 stale }
      - { series: 'roomy_database_up{job="roomy-gateway", instance="a"}', values: 1x10 0x30 }
      - { series: 'roomy_database_pool_busy{job="roomy-orchestrator"}', values: 8x40 }
      - { series: 'roomy_database_pool_size{job="roomy-orchestrator"}', values: 8x40 }
      - { series: 'roomy_broker_connected{job="roomy-specialist-worker", link="publisher"}', values: 1x40 }
      - { series: 'roomy_broker_connected{job="roomy-specialist-worker", link="jobs"}', values: 0x40 }
      - { series: roomy_runs_waiting, values: 20x40 }
      - { series: 'roomy_queue_messages{queue="roomy.jobs.chat"}', values: 50x40 }
      - { series: 'roomy_queue_messages{queue="roomy.dead"}', values: 1x40 }
      - { series: 'roomy_llm_attempts_total{provider="lab", status="failed"}', values: 0+9x40 }
      - { series: 'roomy_llm_attempts_total{provider="lab", status="completed"}', values: 0+1x40 }
      - { series: 'roomy_llm_attempts_total{provider="spare", status="completed"}', values: 0+9x40 }
      - { series: 'roomy_llm_slots_waiting{provider="spare"}', values: 3x40 }
      - { series: 'roomy_event_loop_lag_seconds_bucket{job="roomy-gateway", le="0.25"}', values: 0+60x40 }
      - { series: 'roomy_event_loop_lag_seconds_bucket{job="roomy-gateway", le="1.0"}', values: 0+120x40 }
      - { series: 'roomy_event_loop_lag_seconds_bucket{job="roomy-gateway", le="+Inf"}', values: 0+120x40 }
    promql_expr_test:
      - expr: count by (alertname, job, provider) (ALERTS{alertstate="firing"})
        eval_time: 35m
        exp_samples:
          - { labels: '{alertname="RoomyServiceDown", job="roomy-llm-router"}', value: 1 }
          - { labels: '{alertname="RoomyDatabaseUnreachable", job="roomy-gateway"}', value: 1 }
          - { labels: '{alertname="RoomyDatabasePoolFull", job="roomy-orchestrator"}', value: 1 }
          - { labels: '{alertname="RoomyBrokerUnreachable", job="roomy-specialist-worker"}', value: 1 }
          - { labels: '{alertname="RoomyRunsWaiting"}', value: 1 }
          - { labels: '{alertname="RoomySpecialistsWaiting"}', value: 1 }
          - { labels: '{alertname="RoomyDeadLetters"}', value: 1 }
          - { labels: '{alertname="RoomyProviderFailing", provider="lab"}', value: 1 }
          - { labels: '{alertname="RoomyProviderSlotsFull", provider="spare"}', value: 1 }
          - { labels: '{alertname="RoomyEventLoopLagging", job="roomy-gateway"}', value: 1 }
