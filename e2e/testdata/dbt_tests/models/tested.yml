# Laid over ../dbt, this adds tests that end in each way once bad.sql has run.
version: 2

sources:
  - name: till
    schema: raw
    tables:
      - name: sold
        identifier: orders
        config:
          loaded_at_field: placed_at
          freshness: {warn_after: {count: 12, period: hour}, error_after: {count: 1, period: day}}
        columns:
          - name: customer_id
            tests:
              - relationships: {arguments: {to: "source('shop', 'customers')", field: id}, config: {severity: warn}}

models:
  - name: stg_orders
    columns:
      - name: order_id
        tests: [unique]
      - name: amount
        tests:
          - not_null: {description: Each order has a price.}
      - name: status
        tests:
          - accepted_values: {arguments: {values: [paid, void]}, config: {warn_if: ">0", error_if: ">5"}}
  - name: paid_orders
    columns:
      - name: order_id
        tests: [not_null]
