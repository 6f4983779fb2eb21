REFRESH MATERIALIZED VIEW families;
UPDATE products SET p_stock = p_stock - i_qty FROM items WHERE i_product = products.id;
SELECT count(*) FROM (SELECT k_visitor FROM clicks UNION SELECT x_visitor FROM old_clicks) seen;
SELECT max(r_rate), bool_or(c_email LIKE '%@%') FROM all_rates, customers;
