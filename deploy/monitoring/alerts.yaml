# Alerts for a Prometheus that scrapes each replica, in a job named headwater.
groups:
  - name: headwater
    rules:
      - alert: HeadwaterDown
        expr: up{job="headwater"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer Prometheus."
      - alert: HeadwaterRecordDown
        expr: headwater_postgres_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot reach PostgreSQL."
      - alert: HeadwaterInternalErrors
        expr: increase(headwater_request_errors_total{code="INTERNAL"}[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has answered with INTERNAL. Its log has the details."
      - alert: HeadwaterOverloaded
        expr: rate(headwater_requests_shed_total[2m]) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps refusing requests of the lane {{ $labels.lane }}."
      - alert: HeadwaterPoolExhausted
        expr: rate(headwater_postgres_connection_wait_seconds_total[5m]) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Queries of {{ $labels.instance }} keep waiting for a connection to the {{ $labels.pool }}."
      - alert: HeadwaterCopyDown
        expr: headwater_projector_up == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot write to {{ $labels.consumer }}."
      - alert: HeadwaterChangesFailing
        expr: max by (job, consumer) (headwater_projector_failing_marks) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.consumer }} refuses some changes. The log names each."
      - alert: HeadwaterChangesStalled
        expr: >-
          max by (job, consumer) (headwater_projector_pending_marks) > 0
          and sum by (job, consumer) (rate(headwater_projector_processed_marks_total[5m])) == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Changes wait for {{ $labels.consumer }}, and no replica works on them."
      - alert: HeadwaterStandbyDown
        expr: headwater_postgres_standby_up == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot read from the standby, so the primary answers."
      - alert: HeadwaterStandbyBehind
        expr: headwater_postgres_standby_lag_bytes > 16 * 1024 * 1024
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "The standby is far behind, so the primary answers for {{ $labels.instance }}."
      - alert: HeadwaterKafkaLag
        expr: sum by (job, topic) (headwater_kafka_lag_messages) > 10000
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Messages pile up in {{ $labels.topic }}."
      - alert: HeadwaterKafkaFailing
        expr: rate(headwater_kafka_failures_total[2m]) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot fetch or store messages."
      - alert: HeadwaterDeadLetters
        expr: sum by (job) (increase(headwater_kafka_messages_total{outcome="refused"}[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: "Messages were refused. See headwater dead-letters."
      - alert: HeadwaterSchedulesFailing
        expr: max by (job) (headwater_schedules_failing) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "The last pass of a schedule failed, or needs confirmation."
      - alert: HeadwaterWebhooksFailing
        expr: max by (job) (headwater_webhooks_failing) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "A webhook does not accept its events."
      - alert: HeadwaterChoreFailing
        expr: headwater_chore_failing == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot {{ $labels.chore }}."
