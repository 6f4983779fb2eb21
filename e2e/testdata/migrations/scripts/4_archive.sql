INSERT INTO old_clicks SELECT * FROM clicks WHERE k_day < current_date;
