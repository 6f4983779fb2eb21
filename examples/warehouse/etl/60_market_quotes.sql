-- Nothing has described the partner's table, and a procedure cannot be looked into. Diagnostics say both.
CREATE TABLE IF NOT EXISTS ods.market_quotes AS SELECT * FROM partner.quotes WHERE quoted_on = '${day}';

CALL ods.drop_outliers('${day}');
