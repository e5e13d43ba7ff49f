-- Every event before next_offset has been applied to this database.
CREATE TABLE offsets (
    topic       uuid,
    partition   integer,
    next_offset bigint NOT NULL,
    PRIMARY KEY (topic, partition)
);

-- How many events in a row could not be read, so that a restart does not begin the count again.
CREATE TABLE unreadable (
    topic  uuid PRIMARY KEY,
    events bigint NOT NULL
);

-- The dead letters that need no more attention. Kept here rather than in Kafka, so that a restore
-- which loses a replayed part also brings its letter back.
CREATE TABLE closed_letters (
    dead_id   text COLLATE "C" PRIMARY KEY,
    outcome   text NOT NULL CHECK (outcome IN ('replayed', 'discarded')),
    closed_at timestamptz NOT NULL DEFAULT now()
);

-- One row.
CREATE TABLE outbox (
    review_topic uuid, -- the topic that confirmed the requests marked as sent
    -- Set by whoever finds that the database has gone back in time, and cleared by the monitor once
    -- it has brought back what Kafka still holds.
    restored     uuid
);
INSERT INTO outbox DEFAULT VALUES;

-- New and changed parts, by hour and source, kept for two days. Each connection adds to rows of
-- its own, so workers never wait for each other here.
CREATE TABLE intake (
    hour         timestamptz,
    source       text COLLATE "C",
    writer       integer,
    parts        bigint NOT NULL,
    accepted     bigint NOT NULL,
    partial      bigint NOT NULL,
    unfamiliar   bigint NOT NULL,
    confidence   double precision NOT NULL, -- a sum, as are the next two
    familiarity  double precision NOT NULL,
    audit_weight double precision NOT NULL, -- of the answers that could have been audited
    PRIMARY KEY (hour, source, writer)
);

-- Runs of retrain and backfill that are under way, or have failed since the last good one.
CREATE TABLE attempts (
    number  integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    command text NOT NULL
);

-- One row: when retrain last ended well, or else when the catalogue was made.
CREATE TABLE retraining (ended_at timestamptz NOT NULL DEFAULT now());
INSERT INTO retraining DEFAULT VALUES;
