DROP TABLE IF EXISTS staged;
CREATE TABLE staged AS SELECT i.*, p_title FROM items i JOIN products p ON p.id = i.i_product;
CREATE INDEX ON staged (i_order);
