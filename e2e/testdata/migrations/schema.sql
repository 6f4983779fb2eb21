-- Each column but id has a name of its own, so that a script can be mended by replacing a word.
CREATE TABLE customers (id int PRIMARY KEY, c_name varchar(40), c_email text, c_city varchar(20), c_born date, c_score int, c_notes text, c_fax text, c_tier smallint);
CREATE TABLE orders (id int PRIMARY KEY, o_customer int, o_placed date, o_total numeric(10,2), o_state varchar(10), o_days int, o_coupon text, o_memo text, o_weight real);
CREATE TABLE items (id int PRIMARY KEY, i_order int, i_product int, i_qty int, i_price numeric(8,2), i_gift text, i_batch int);
CREATE TABLE products (id int PRIMARY KEY, p_title varchar(60), p_family text, p_cost numeric(8,2), p_stock int, p_colour text, p_legacy int);
CREATE TABLE clicks (k_visitor int, k_page text, k_day date, k_agent text);
CREATE TABLE old_clicks (x_visitor int, x_page text, x_day date, x_agent text);
CREATE TABLE rates (r_code varchar(3), r_rate numeric(8,4), r_since date, r_origin text);
CREATE TABLE leftovers (l_key int, l_value text, l_when date);
CREATE TABLE drafts (f_key int, f_body text, f_size int);

CREATE TABLE daily (d_day date PRIMARY KEY, d_revenue numeric(12,2), d_orders int, d_remark text);
CREATE TABLE city_sales (s_city varchar(20), s_amount numeric(12,2), s_rank int, s_loaded date);
CREATE TABLE due (u_order int, u_due date, u_label text, u_flag int);

CREATE VIEW paid AS SELECT id, o_customer, o_placed, o_total FROM orders WHERE o_state = '1';
CREATE VIEW big_paid AS SELECT p.id, c.c_name FROM paid p JOIN customers c ON c.id = p.o_customer WHERE p.o_total > 100;
CREATE VIEW all_rates AS SELECT * FROM rates;
CREATE MATERIALIZED VIEW families AS SELECT p_family, count(*) AS n FROM products GROUP BY 1;

INSERT INTO customers VALUES (1, '1', '1', '1', '2026-01-01', 1, '1', '1', 1);
INSERT INTO orders VALUES (1, 1, '2026-01-01', 1, '1', 1, '1', '1', 1);
INSERT INTO items VALUES (1, 1, 1, 1, 1, '1', 1);
INSERT INTO products VALUES (1, '1', '1', 1, 1, '1', 1);
INSERT INTO clicks VALUES (1, '1', '2026-01-01', '1');
