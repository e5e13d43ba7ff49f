-- A correction is a request that nobody was asked: it freezes the text that a label was given for.
-- Its state is always withdrawn.
CREATE TABLE requests (
    review_id            text COLLATE "C" PRIMARY KEY,
    kind                 text NOT NULL CHECK (kind IN ('uncertain', 'audit', 'correction')),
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
CREATE INDEX requests_audits ON requests (opened_at) WHERE kind = 'audit';

CREATE TABLE verdicts (
    number      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    verdict_id  text COLLATE "C" NOT NULL UNIQUE,
    review_id   text COLLATE "C" NOT NULL REFERENCES requests,
    answer      text NOT NULL CHECK (answer IN
                ('category', 'parent_only', 'not_enough_information', 'new_category', 'undo')),
    category_id text REFERENCES categories,
    reviewer    text NOT NULL,
    decided_at  timestamptz NOT NULL DEFAULT now(),
    judgement   text, -- shared by the members of a group verdict; NULL for a single one
    import_id   text,
    trusted     boolean NOT NULL DEFAULT false,
    note        text,
    undoes      bigint REFERENCES verdicts,
    -- Copied from the request, which spares the ingest path an index of closed requests by part.
    source      text COLLATE "C" NOT NULL,
    id          text COLLATE "C" NOT NULL,
    CHECK ((category_id IS NOT NULL) = (answer IN ('category', 'parent_only'))),
    CHECK ((undoes IS NOT NULL) = (answer = 'undo'))
);
CREATE UNIQUE INDEX verdicts_undone ON verdicts (undoes) WHERE undoes IS NOT NULL;
CREATE INDEX verdicts_of_request ON verdicts (review_id);
CREATE INDEX verdicts_of_part ON verdicts (source, id);
CREATE INDEX verdicts_of_reviewer ON verdicts (reviewer, decided_at);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'Verdicts are append-only: undo one by adding another.';
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON verdicts
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- Messages from the verdicts topic that could not be applied, kept until they can be.
CREATE TABLE refused_verdicts (
    message_id text PRIMARY KEY,
    outcome    text NOT NULL,
    detail     text NOT NULL,
    value      bytea NOT NULL,
    decided_at timestamptz NOT NULL
);

CREATE VIEW standing_verdicts AS
SELECT * FROM verdicts v
WHERE answer <> 'undo' AND NOT EXISTS (SELECT FROM verdicts WHERE undoes = v.number);

CREATE VIEW verdicts_in_force AS
SELECT v.number, v.review_id, r.kind, r.source, r.id,
       r.description, r.mpn, r.manufacturer, r.fields,
       v.answer, c.current_id AS category_id, coalesce(c.retired, false) AS retired, v.note,
       v.reviewer, v.decided_at, coalesce(v.judgement, v.verdict_id) AS judgement,
       v.trusted, v.import_id
FROM standing_verdicts v
JOIN requests r USING (review_id)
LEFT JOIN categories c ON c.id = v.category_id
WHERE NOT EXISTS (SELECT FROM standing_verdicts later WHERE later.review_id = v.review_id
                  AND (later.decided_at, later.number) > (v.decided_at, v.number));

-- What other programs read. Merges are followed, and a retired category is never shown.
CREATE VIEW catalogue AS
SELECT p.source, p.id, p.description, p.mpn, p.manufacturer,
       coalesce(p.fields, '{}') AS fields,
       array_to_string(c.levels, ' > ') AS category,
       c.current_id AS category_id,
       coalesce(c.levels, '{}') AS levels,
       CASE WHEN p.verdict IS NULL THEN p.confidence END AS confidence,
       CASE WHEN c.id IS NULL THEN 'review'
            WHEN p.verdict IS NULL THEN (ARRAY['accepted', 'partial', 'review'])[p.status + 1]
            WHEN v.answer = 'category' THEN 'accepted'
            ELSE 'partial' END AS status,
       CASE WHEN p.verdict IS NULL THEN 'model' ELSE 'person' END AS decided_by,
       p.model_version, v.reviewer, p.vector, m.vectors_version
FROM parts p
LEFT JOIN verdicts v ON v.number = p.verdict
LEFT JOIN categories c
       ON c.id = CASE WHEN p.verdict IS NULL THEN p.accepted_id ELSE v.category_id END
      AND NOT c.retired
LEFT JOIN models m ON m.version = p.model_version
WHERE p.status <> 3;
