CREATE TABLE models (
    version         text PRIMARY KEY,
    vectors_version text NOT NULL,
    dimensions      integer NOT NULL,
    first_seen      timestamptz NOT NULL DEFAULT now()
);

-- Everything else names a category by id, so that a rename changes one row.
CREATE TABLE categories (
    id      text PRIMARY KEY,
    levels  text[] NOT NULL,
    retired boolean NOT NULL
);

-- The ingest path pays for every index and foreign key here, so there is only the primary key.
-- Fixed-width columns come first, widest first, which leaves no padding.
CREATE TABLE parts (
    event_offset    bigint NOT NULL,
    event_time_ms   bigint NOT NULL,
    event_topic     uuid NOT NULL,
    event_partition integer NOT NULL,
    confidence      real,              -- of predicted_id
    status          smallint NOT NULL, -- 0 accepted, 1 partial, 2 review, 3 a delete marker
    source          text COLLATE "C" NOT NULL,
    id              text COLLATE "C" NOT NULL,
    description     text,
    mpn             text,
    manufacturer    text,
    fields          jsonb,             -- NULL when there are none
    predicted_id    text,
    accepted_id     text,
    model_version   text,
    vector          halfvec,           -- in the space of the model's vectors_version
    verdict         bigint,            -- the verdict in force, cleared when the text changes
    PRIMARY KEY (source, id)
);

CREATE TABLE requests (
    review_id            text COLLATE "C" PRIMARY KEY,
    kind                 text NOT NULL CHECK (kind IN ('uncertain', 'audit')),
    state                text NOT NULL DEFAULT 'open'
                         CHECK (state IN ('open', 'answered', 'withdrawn')),
    unsent               boolean NOT NULL DEFAULT true, -- the review topic lacks this state
    opened_at            timestamptz NOT NULL DEFAULT now(),
    source               text COLLATE "C" NOT NULL,
    id                   text COLLATE "C" NOT NULL,
    -- The text that is shown, and the model's answer, as they were when the request opened.
    description          text,
    mpn                  text,
    manufacturer         text,
    fields               jsonb,
    predicted_id         text,
    accepted_id          text,
    confidence           real,
    model_version        text NOT NULL,
    sampling_probability double precision
                         CHECK (sampling_probability > 0 AND sampling_probability <= 1),
    message              json NOT NULL,
    CHECK ((kind = 'audit') = (sampling_probability IS NOT NULL))
);
CREATE UNIQUE INDEX requests_open ON requests (source, id, kind) WHERE state = 'open';
CREATE INDEX requests_unsent ON requests (review_id) WHERE unsent;

-- One row: the topic that confirmed the requests marked as sent.
CREATE TABLE outbox (review_topic uuid);
INSERT INTO outbox VALUES (NULL);

CREATE TABLE verdicts (
    number      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    verdict_id  text NOT NULL UNIQUE,
    review_id   text COLLATE "C" NOT NULL REFERENCES requests,
    answer      text NOT NULL CHECK (answer IN
                ('category', 'parent_only', 'not_enough_information', 'new_category', 'undo')),
    category_id text REFERENCES categories,
    reviewer    text NOT NULL,
    decided_at  timestamptz NOT NULL DEFAULT now(),
    CHECK ((category_id IS NOT NULL) = (answer IN ('category', 'parent_only')))
);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'Verdicts are append-only: undo one by adding another.';
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON verdicts
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- Every event before next_offset has been applied to this database.
CREATE TABLE offsets (
    topic       uuid,
    partition   integer,
    next_offset bigint NOT NULL,
    PRIMARY KEY (topic, partition)
);

CREATE VIEW catalogue AS
SELECT p.source, p.id, p.description, p.mpn, p.manufacturer,
       coalesce(p.fields, '{}') AS fields,
       array_to_string(c.levels, ' > ') AS category,
       c.id AS category_id,
       coalesce(c.levels, '{}') AS levels,
       CASE WHEN p.verdict IS NULL THEN p.confidence END AS confidence,
       CASE WHEN p.verdict IS NULL THEN (ARRAY['accepted', 'partial', 'review'])[p.status + 1]
            WHEN v.answer = 'category' THEN 'accepted'
            WHEN v.answer = 'parent_only' THEN 'partial'
            ELSE 'review' END AS status,
       CASE WHEN p.verdict IS NULL THEN 'model' ELSE 'person' END AS decided_by,
       p.model_version, v.reviewer, p.vector, m.vectors_version
FROM parts p
LEFT JOIN verdicts v ON v.number = p.verdict
LEFT JOIN categories c
       ON c.id = CASE WHEN p.verdict IS NULL THEN p.accepted_id ELSE v.category_id END
LEFT JOIN models m ON m.version = p.model_version
WHERE p.status <> 3;
