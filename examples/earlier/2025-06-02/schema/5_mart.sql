USE mart;

CREATE TABLE daily_revenue (
  day     DATE NOT NULL,
  country CHAR(2) NOT NULL,
  revenue FLOAT NOT NULL COMMENT 'In euros',
  orders  INT NOT NULL
) COMMENT 'Revenue by country and day';

CREATE TABLE store_ranking (week CHAR(8) NOT NULL, store_id INT NOT NULL, place INT NOT NULL)
COMMENT 'Stores by their sales in a week';
