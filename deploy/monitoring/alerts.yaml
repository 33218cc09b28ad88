# The objectives, and what to do about each alert, are in docs/runbook.md. Scrape each service as job="roomy-NAME".
# After a change, run generate.py, and `promtool test rules alerts.test.yaml`.
groups:
  # Each objective is a pair of rates: its events, and those among them that missed it.
  - name: roomy.objectives
    rules:
      - record: objective:roomy_events:rate5m
        labels: { objective: api }
        expr: sum(rate(roomy_http_request_duration_seconds_count[5m]))
      - record: objective:roomy_misses:rate5m
        labels: { objective: api }
        expr: sum(rate(roomy_http_request_duration_seconds_count{status=~"5.."}[5m])) or vector(0)
      - record: objective:roomy_budget:ratio
        labels: { objective: api }
        expr: vector(0.001)

      - record: objective:roomy_events:rate5m
        labels: { objective: reads }
        expr: sum(rate(roomy_http_request_duration_seconds_count{method="GET", route!~".*/(events|export)"}[5m]))
      - record: objective:roomy_misses:rate5m
        labels: { objective: reads }
        expr: |
          sum(rate(roomy_http_request_duration_seconds_count{method="GET", route!~".*/(events|export)"}[5m]))
          - sum(rate(roomy_http_request_duration_seconds_bucket{method="GET", route!~".*/(events|export)", le="0.25"}[5m]))
      - record: objective:roomy_budget:ratio
        labels: { objective: reads }
        expr: vector(0.01)

      - record: objective:roomy_events:rate5m
        labels: { objective: turns }
        expr: sum(rate(roomy_runs_ended_total{kind="chat", status!="cancelled"}[5m]))
      - record: objective:roomy_misses:rate5m
        labels: { objective: turns }
        expr: sum(rate(roomy_runs_ended_total{kind="chat", status="failed"}[5m])) or vector(0)
      - record: objective:roomy_budget:ratio
        labels: { objective: turns }
        expr: vector(0.01)

      - record: objective:roomy_events:rate5m
        labels: { objective: first_word }
        expr: sum(rate(roomy_first_word_seconds_count{kind="chat", path="direct"}[5m]))
      - record: objective:roomy_misses:rate5m
        labels: { objective: first_word }
        expr: |
          sum(rate(roomy_first_word_seconds_count{kind="chat", path="direct"}[5m]))
          - sum(rate(roomy_first_word_seconds_bucket{kind="chat", path="direct", le="5.0"}[5m]))
      - record: objective:roomy_budget:ratio
        labels: { objective: first_word }
        expr: vector(0.05)

      # 1 spends exactly the budget. Rates are summed before dividing, so that a quiet night weighs little.
      - record: objective:roomy_burn:5m
        expr: objective:roomy_misses:rate5m / objective:roomy_events:rate5m / objective:roomy_budget:ratio
      - record: objective:roomy_burn:30m
        expr: sum_over_time(objective:roomy_misses:rate5m[30m]) / sum_over_time(objective:roomy_events:rate5m[30m]) / objective:roomy_budget:ratio
      - record: objective:roomy_burn:1h
        expr: sum_over_time(objective:roomy_misses:rate5m[1h]) / sum_over_time(objective:roomy_events:rate5m[1h]) / objective:roomy_budget:ratio
      - record: objective:roomy_burn:6h
        expr: sum_over_time(objective:roomy_misses:rate5m[6h]) / sum_over_time(objective:roomy_events:rate5m[6h]) / objective:roomy_budget:ratio

      # The last condition keeps a handful of misses on a small installation from waking anyone.
      - alert: RoomyBudgetBurningFast
        expr: |
          objective:roomy_burn:1h > 14.4 and objective:roomy_burn:5m > 14.4
          and avg_over_time(objective:roomy_misses:rate5m[1h]) * 3600 >= 5
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The {{ $labels.objective }} objective is losing 2% of its month's budget an hour
          runbook: docs/runbook.md#roomybudgetburningfast
      - alert: RoomyBudgetBurningSlowly
        expr: |
          objective:roomy_burn:6h > 3 and objective:roomy_burn:30m > 3
          and avg_over_time(objective:roomy_misses:rate5m[6h]) * 21600 >= 5
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.objective }} objective would spend its month's budget in ten days
          runbook: docs/runbook.md#roomybudgetburningslowly

  - name: roomy.causes
    rules:
      # A process reports roomy_build_info only once it has its database.
      - alert: RoomyServiceDown
        expr: |
          absent(roomy_build_info{job="roomy-gateway"}) or absent(roomy_build_info{job="roomy-orchestrator"})
          or absent(roomy_build_info{job="roomy-specialist-worker"}) or absent(roomy_build_info{job="roomy-llm-router"})
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: No replica of {{ $labels.job }} is running
          runbook: docs/runbook.md#roomyservicedown
      - alert: RoomyDatabaseUnreachable
        expr: min by (job) (roomy_database_up and on (job, instance) roomy_build_info) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.job }} gets no answer from PostgreSQL"
          runbook: docs/runbook.md#roomydatabaseunreachable
      - alert: RoomyDatabasePoolFull
        expr: max by (job) (avg_over_time(roomy_database_pool_busy[10m]) / roomy_database_pool_size) > 0.9
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.job }} keeps all its database connections busy"
          runbook: docs/runbook.md#roomydatabasepoolfull
      - alert: RoomyBrokerUnreachable
        expr: min by (job) (roomy_broker_connected) == 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.job }} has lost RabbitMQ"
          runbook: docs/runbook.md#roomybrokerunreachable
      # A broker under an alarm, or a queue without its quorum, keeps its connections open.
      - alert: RoomyBrokerRefusingJobs
        expr: sum(rate(roomy_jobs_unconfirmed_total[5m])) > 0 and min(roomy_broker_connected) == 1
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: RabbitMQ is connected but takes no jobs
          runbook: docs/runbook.md#roomybrokerrefusingjobs
      - alert: RoomyRunsWaiting
        expr: max(roomy_runs_waiting) > 5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Runs are waiting for an orchestrator
          runbook: docs/runbook.md#roomyrunswaiting
      - alert: RoomySpecialistsWaiting
        expr: max(roomy_queue_messages{queue="roomy.jobs.chat"}) > 10
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Specialists' jobs are waiting for a worker
          runbook: docs/runbook.md#roomyspecialistswaiting
      - alert: RoomyDeadLetters
        expr: max(roomy_queue_messages{queue="roomy.dead"}) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: RabbitMQ has given up on some jobs
          runbook: docs/runbook.md#roomydeadletters
      # By attempts, because a breaker keeps closing to try its target.
      - alert: RoomyProviderFailing
        expr: |
          sum by (provider) (rate(roomy_llm_attempts_total{status="failed"}[10m]))
          / sum by (provider) (rate(roomy_llm_attempts_total{status!="cancelled"}[10m])) > 0.5
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Most calls to {{ $labels.provider }} fail
          runbook: docs/runbook.md#roomyproviderfailing
      - alert: RoomyProviderSlotsFull
        expr: sum by (provider) (roomy_llm_slots_waiting) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Calls are waiting for a slot at {{ $labels.provider }}
          runbook: docs/runbook.md#roomyproviderslotsfull
      - alert: RoomyEventLoopLagging
        expr: histogram_quantile(0.9, sum by (job, instance, le) (rate(roomy_event_loop_lag_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.job }} at {{ $labels.instance }} is short of CPU"
          runbook: docs/runbook.md#roomyeventlooplagging
