INSERT INTO raw.orders VALUES (3, 9, '2025-01-03', NULL, '#private');
