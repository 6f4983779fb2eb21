# The shop's standards. `headwater standards apply` takes this file.
layers:
  - name: source
    description: The shop's own tables, as the replica has them
    datasets: { source: warehouse, database: shop }
    reads: []
    requires: [owner]

  - name: staging
    description: Cleaned, one table for each of the source's
    datasets: { source: warehouse, database: ods }
    table_names: &snake '[a-z][a-z0-9_]*'
    reads: [source]
    requires: [owner, description]
    warnings: [table_name]

  - name: core
    description: Facts and dimensions, shared by all marts
    datasets:
      - { source: warehouse, database: dw }
      - { source: warehouse, database: dim }
    table_names: *snake
    column_names: *snake
    reads: [staging, core]
    requires: [owner, description]

  - name: marts
    description: What reports read
    datasets: { source: warehouse, database: mart }
    table_names: *snake
    reads: [core]
    requires: [owner, description, classification]
    warnings: [table_name, missing_classification]

fields:
  - name: customer_id
    description: The key of an account
    type: bigint
    aliases: [cust_id, user_id]
    term: Customer
    layers: &warehouse [source, staging, core, marts]

  - name: order_id
    type: bigint
    term: Order
    layers: *warehouse

  - name: currency
    description: As ISO 4217 spells it
    type: char(3)
    values: [EUR, GBP, USD, CNY]
    layers: *warehouse

  - name: status
    description: How far an order has come
    type: varchar(16)
    values: [placed, paid, shipped, cancelled]
    layers: [staging, core]

  - name: order_date
    type: date
    aliases: [ordered_on, order_day]
    layers: [staging, core]
    warnings: [field_name]
