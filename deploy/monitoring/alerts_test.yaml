# promtool test rules alerts_test.yaml
rule_files: [alerts.yaml]
tests:
  - name: A busy server with a bad minute sets off nothing
    interval: 1m
    input_series:
      - { series: 'up{job="headwater"}', values: 1x9 0 1x19 }
      - { series: 'headwater_postgres_up{job="headwater"}', values: 1x9 0 1x19 }
      - { series: 'headwater_request_errors_total{job="headwater",code="INTERNAL"}', values: 3x30 }
      - { series: 'headwater_requests_shed_total{job="headwater",lane="costly"}', values: 0x9 50x20 }
      - { series: 'headwater_postgres_connection_wait_seconds_total{job="headwater",pool="primary"}', values: 0+6x30 }
      - { series: 'headwater_projector_up{job="headwater",consumer="neo4j"}', values: 1x9 0 1x19 }
      - { series: 'headwater_projector_failing_marks{job="headwater",consumer="neo4j"}', values: 0x9 1 0x19 }
      - { series: 'headwater_projector_pending_marks{job="headwater",consumer="neo4j"}', values: 500x30 }
      - { series: 'headwater_projector_processed_marks_total{job="headwater",consumer="neo4j"}', values: 0+100x30 }
      - { series: 'headwater_postgres_standby_up{job="headwater"}', values: 1x9 0 1x19 }
      - { series: 'headwater_postgres_standby_lag_bytes{job="headwater"}', values: 4096x30 }
      - { series: 'headwater_kafka_lag_messages{job="headwater",topic="events",partition="0"}', values: 100x30 }
      - { series: 'headwater_kafka_failures_total{job="headwater"}', values: 0x9 4x20 }
      - { series: 'headwater_kafka_messages_total{job="headwater",outcome="refused"}', values: 2x30 }
      - { series: 'headwater_schedules_failing{job="headwater"}', values: 0x9 1 0x19 }
      - { series: 'headwater_webhooks_failing{job="headwater"}', values: 0x9 1 0x19 }
      - { series: 'headwater_chore_failing{job="headwater",chore="chain the audit log"}', values: 0x9 1 0x19 }
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[30m])
        eval_time: 30m
        exp_samples: []

  - name: Each fault that lasts sets off its alert
    interval: 1m
    input_series:
      - { series: 'up{job="headwater"}', values: 0x30 }
      - { series: 'headwater_postgres_up{job="headwater"}', values: 0x30 }
      - { series: 'headwater_request_errors_total{job="headwater",code="INTERNAL"}', values: 0+1x30 }
      - { series: 'headwater_requests_shed_total{job="headwater",lane="costly"}', values: 0+5x30 }
      - { series: 'headwater_postgres_connection_wait_seconds_total{job="headwater",pool="primary"}', values: 0+120x30 }
      - { series: 'headwater_projector_up{job="headwater",consumer="neo4j"}', values: 0x30 }
      - { series: 'headwater_projector_failing_marks{job="headwater",consumer="neo4j"}', values: 1x30 }
      - { series: 'headwater_projector_pending_marks{job="headwater",consumer="neo4j"}', values: 500x30 }
      - { series: 'headwater_projector_processed_marks_total{job="headwater",consumer="neo4j"}', values: 7x30 }
      - { series: 'headwater_postgres_standby_up{job="headwater"}', values: 0x30 }
      - { series: 'headwater_postgres_standby_lag_bytes{job="headwater"}', values: 20000000x30 }
      - { series: 'headwater_kafka_lag_messages{job="headwater",topic="events",partition="0"}', values: 20000x30 }
      - { series: 'headwater_kafka_failures_total{job="headwater"}', values: 0+4x30 }
      - { series: 'headwater_kafka_messages_total{job="headwater",outcome="refused"}', values: 0x9 1x20 }
      - { series: 'headwater_schedules_failing{job="headwater"}', values: 1x30 }
      - { series: 'headwater_webhooks_failing{job="headwater"}', values: 1x30 }
      - { series: 'headwater_chore_failing{job="headwater",chore="chain the audit log"}', values: 1x30 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="HeadwaterDown"}', value: 1 }
          - { labels: '{alertname="HeadwaterRecordDown"}', value: 1 }
          - { labels: '{alertname="HeadwaterInternalErrors"}', value: 1 }
          - { labels: '{alertname="HeadwaterOverloaded"}', value: 1 }
          - { labels: '{alertname="HeadwaterPoolExhausted"}', value: 1 }
          - { labels: '{alertname="HeadwaterCopyDown"}', value: 1 }
          - { labels: '{alertname="HeadwaterChangesFailing"}', value: 1 }
          - { labels: '{alertname="HeadwaterChangesStalled"}', value: 1 }
          - { labels: '{alertname="HeadwaterStandbyDown"}', value: 1 }
          - { labels: '{alertname="HeadwaterStandbyBehind"}', value: 1 }
          - { labels: '{alertname="HeadwaterKafkaLag"}', value: 1 }
          - { labels: '{alertname="HeadwaterKafkaFailing"}', value: 1 }
          - { labels: '{alertname="HeadwaterDeadLetters"}', value: 1 }
          - { labels: '{alertname="HeadwaterSchedulesFailing"}', value: 1 }
          - { labels: '{alertname="HeadwaterWebhooksFailing"}', value: 1 }
          - { labels: '{alertname="HeadwaterChoreFailing"}', value: 1 }
