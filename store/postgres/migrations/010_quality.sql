-- Event keys whose names mark them as descriptive, so that SQL can tell when a part's text changes.
CREATE TABLE descriptive_keys (key text COLLATE "C" PRIMARY KEY);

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

CREATE INDEX requests_audits ON requests (opened_at) WHERE kind = 'audit';
