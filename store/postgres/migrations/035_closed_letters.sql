-- The dead letters that need no more attention. Kept here rather than in Kafka, so that a restore
-- which loses a replayed part also brings its letter back.
CREATE TABLE closed_letters (
    dead_id   text COLLATE "C" PRIMARY KEY,
    outcome   text NOT NULL CHECK (outcome IN ('replayed', 'discarded')),
    closed_at timestamptz NOT NULL DEFAULT now()
);
