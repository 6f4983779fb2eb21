# Quality rules for the demo's one real source. `headwater quality apply` takes this file.
datasets:
  - source: crm
    name: crm.public.contacts
    schedule: 0 * * * *
    rules:
      - kind: unique
        columns: [email]
      - kind: pattern
        columns: [email]
        pattern: '[^@ ]+@[^@ ]+\.[a-z]+'
      - kind: not_null
        columns: [phone]
        toleratedPercent: 5
        description: Customer service can call back at least 95% of contacts
      - kind: accepted_values
        columns: [city]
        values: [Hangzhou, Lisbon, Nairobi, Osaka, Toronto]
      - kind: row_count_drift
        maxChangePercent: 20

  - source: crm
    name: crm.public.tickets
    schedule: 0 * * * *
    afterWrites: true
    rules:
      - kind: reference
        columns: [contact_id]
        references: {dataset: crm.public.contacts, columns: [id]}
      - kind: row_count
        min: 100
      - kind: freshness
        columns: [opened_at]
        maxAge: 1d
        severity: warning
      - name: opened_after_sign_up
        kind: custom_sql
        description: No ticket is older than its contact
        sql: |
          SELECT t.id
          FROM tickets t JOIN contacts c ON c.id = t.contact_id
          WHERE t.opened_at < c.signed_up_on

  - source: crm
    name: crm.public.calls
    schedule: 30 6 * * *
    rules:
      - kind: range
        columns: [minutes]
        min: 1
        max: 120
        newestPartition: true
