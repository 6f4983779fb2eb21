-- What customer service has stopped using, for clean-up to find.
CREATE SCHEMA legacy;

CREATE TABLE legacy.survey_answers AS
SELECT n AS id, date '2024-03-01' + n % 300 AS day, n * 7 % 11 AS score FROM generate_series(1, 9000) n;
CREATE TABLE legacy.survey_daily AS SELECT day, avg(score) AS score FROM legacy.survey_answers GROUP BY day;
CREATE VIEW legacy.survey_trend AS SELECT date_trunc('month', day) AS month, avg(score) AS score FROM legacy.survey_daily GROUP BY 1;

CREATE TABLE legacy.fax_log AS SELECT n AS id, n % 9 + 1 AS pages FROM generate_series(1, 4000) n;
CREATE TABLE legacy.campaign_2024 AS SELECT n AS id, n % 3 = 0 AS opened FROM generate_series(1, 6000) n;
CREATE TABLE legacy.chat_queue AS SELECT n AS id, n % 600 AS seconds_waited FROM generate_series(1, 7000) n;
CREATE TABLE legacy.import_scratch AS SELECT n AS id, md5(n::text) AS checksum FROM generate_series(1, 8000) n;

-- A partition for each of the last six quarters.
CREATE TABLE calls (day date NOT NULL, minutes integer NOT NULL) PARTITION BY RANGE (day);
DO $$
DECLARE first date;
BEGIN
    FOR back IN 0..5 LOOP
        first := date_trunc('quarter', current_date) - back * interval '3 months';
        EXECUTE format('CREATE TABLE %I PARTITION OF calls FOR VALUES FROM (%L) TO (%L)',
            'calls_' || to_char(first, 'YYYY"q"Q'), first, (first + interval '3 months')::date);
    END LOOP;
END $$;
INSERT INTO calls SELECT current_date - n % 450, n % 25 + 1 FROM generate_series(1, 9000) n;

ANALYZE calls, legacy.survey_answers, legacy.survey_daily, legacy.fax_log, legacy.campaign_2024, legacy.chat_queue, legacy.import_scratch;
