USE mart;

CREATE TABLE daily_revenue (
  day     DATE NOT NULL,
  region  VARCHAR(32) NOT NULL,
  revenue DECIMAL(14, 2) NOT NULL COMMENT 'In euros',
  orders  INT NOT NULL
) COMMENT 'Revenue by region and day';

DROP TABLE store_ranking;
