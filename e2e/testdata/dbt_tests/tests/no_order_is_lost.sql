select id from {{ source('shop', 'orders') }} except select order_id from {{ ref('stg_orders') }}
