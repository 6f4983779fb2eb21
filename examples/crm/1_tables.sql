-- The shop's customer service. Every value is made up from a row's number.
CREATE TABLE contacts (
    id           integer PRIMARY KEY,
    full_name    text NOT NULL,
    email        text NOT NULL UNIQUE,
    phone        text,
    birth_date   date,
    city         text NOT NULL,
    signed_up_on date NOT NULL
);
COMMENT ON TABLE contacts IS 'Everybody who has written to customer service';

INSERT INTO contacts
SELECT n, 'Customer ' || n, 'customer' || n || '@example.com',
    CASE WHEN n % 9 > 0 THEN '+1 202 555 01' || lpad((n % 100)::text, 2, '0') END,
    date '1960-01-01' + n * 67 % 15000,
    (ARRAY['Lisbon', 'Hangzhou', 'Nairobi', 'Toronto', 'Osaka'])[n % 5 + 1],
    date '2024-01-01' + n * 3
FROM generate_series(1, 200) n;

CREATE TABLE tickets (
    id         integer PRIMARY KEY,
    contact_id integer     NOT NULL REFERENCES contacts,
    subject    text        NOT NULL,
    client_ip  inet,
    opened_at  timestamptz NOT NULL,
    closed     boolean     NOT NULL
);
COMMENT ON TABLE tickets IS 'One row for each question or complaint';

INSERT INTO tickets
SELECT n, n * 7 % 200 + 1,
    (ARRAY['Where is my parcel?', 'Wrong size', 'Refund', 'Change of address'])[n % 4 + 1],
    inet '203.0.113.0' + n % 250, timestamptz '2026-01-05 08:00Z' + n * interval '3 hours', n % 6 > 0
FROM generate_series(1, 500) n;

CREATE VIEW open_tickets AS
SELECT t.id, t.subject, t.opened_at, c.full_name, c.phone
FROM tickets t
JOIN contacts c ON c.id = t.contact_id
WHERE NOT t.closed;
