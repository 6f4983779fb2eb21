CREATE TEMP TABLE lines ON COMMIT DROP AS SELECT * FROM staged;
TRUNCATE city_sales;
INSERT INTO city_sales
WITH spent AS (
    SELECT c_city, sum(i_qty * i_price) AS amount
    FROM lines JOIN orders o ON o.id = i_order JOIN customers c ON c.id = o_customer
    GROUP BY c_city
)
SELECT c_city, amount, rank() OVER (ORDER BY amount DESC) FROM spent;
