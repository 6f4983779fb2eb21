USE dim;

CREATE TABLE customer (
  customer_id BIGINT PRIMARY KEY,
  email       VARCHAR(100) NOT NULL,
  full_name   VARCHAR(200) NOT NULL,
  newsletter  BOOLEAN NOT NULL,
  country     CHAR(2)
) COMMENT 'The current state of each customer';
