INSERT INTO daily (d_day, d_revenue, d_orders)
SELECT o_placed, sum(o_total), count(*) FROM paid GROUP BY o_placed
ON CONFLICT (d_day) DO UPDATE SET d_revenue = excluded.d_revenue;
