DELETE FROM due WHERE u_due < current_date - 30;
INSERT INTO due (u_order, u_due, u_label)
SELECT o.id, o_placed + o_days, left(o_coupon, c_score)
FROM orders o, customers c
WHERE c.id = o_customer AND EXISTS (SELECT * FROM items WHERE i_order = o.id);
