-- For a status that starts with #, this fails with an error that quotes it.
select * from {{ ref('stg_orders') }} where case when status like '#%' then status::int else length(status) end > 4
