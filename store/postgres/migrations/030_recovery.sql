-- Set by whoever finds that the database has gone back in time, and cleared by the monitor once
-- it has brought back what Kafka still holds.
ALTER TABLE outbox ADD COLUMN restored uuid;

-- How many events in a row could not be read, so that a restart does not begin the count again.
CREATE TABLE unreadable (
    topic  uuid PRIMARY KEY,
    events bigint NOT NULL
);
