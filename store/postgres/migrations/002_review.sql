-- The further fields that a model reads. Only those count as a part's text.
ALTER TABLE models ADD COLUMN fields text[] NOT NULL DEFAULT '{}';

-- A merged category keeps its row, with the levels and state of the one that absorbed it, so
-- nothing that names it by id is ever rewritten.
ALTER TABLE categories
    ADD COLUMN merged_into text REFERENCES categories, -- never itself merged
    ADD COLUMN current_id  text GENERATED ALWAYS AS (coalesce(merged_into, id)) STORED,
    ADD COLUMN edited      boolean NOT NULL DEFAULT false; -- by a person: no model undoes it

-- Lets a verdict that was given before a rename, move or merge still find its category.
CREATE TABLE former_names (
    name        text NOT NULL,
    category_id text NOT NULL REFERENCES categories,
    ended_at    timestamptz NOT NULL DEFAULT now()
);

-- One row, which changes whenever the two tables above do.
CREATE TABLE taxonomy (revision uuid NOT NULL);
INSERT INTO taxonomy VALUES (gen_random_uuid());

-- A correction is a request that nobody was asked: it freezes the text that a label was given for.
ALTER TABLE requests
    DROP CONSTRAINT requests_kind_check,
    ADD CONSTRAINT requests_kind_check CHECK (kind IN ('uncertain', 'audit', 'correction'));

ALTER TABLE verdicts
    ADD COLUMN judgement text,   -- shared by the members of a group verdict; NULL for a single one
    ADD COLUMN import_id text,
    ADD COLUMN trusted   boolean NOT NULL DEFAULT false,
    ADD COLUMN note      text,
    ADD COLUMN undoes    bigint UNIQUE REFERENCES verdicts,
    -- Copied from the request, which spares the ingest path an index of closed requests by part.
    ADD COLUMN source    text COLLATE "C",
    ADD COLUMN id        text COLLATE "C",
    ADD CHECK ((undoes IS NOT NULL) = (answer = 'undo'));
CREATE INDEX verdicts_of_request ON verdicts (review_id);
CREATE INDEX verdicts_of_part ON verdicts (source, id);
CREATE INDEX verdicts_of_reviewer ON verdicts (reviewer, decided_at);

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

-- What makes requests alike. Filled in away from the ingest path.
CREATE TABLE likeness (
    review_id text COLLATE "C" PRIMARY KEY,
    series    bigint, -- the maker with the start of the part number; NULL without one
    wording   bigint NOT NULL
);
CREATE INDEX likeness_series ON likeness (series);
CREATE INDEX likeness_wording ON likeness (wording);

-- The head of the queue, most useful first.
CREATE TABLE ranking (
    kind      text,
    place     integer,
    review_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (kind, place)
);
CREATE SEQUENCE offers;

CREATE TABLE claims (
    review_id text COLLATE "C" PRIMARY KEY,
    reviewer  text NOT NULL,
    until     timestamptz NOT NULL
);
CREATE TABLE skips (
    reviewer  text,
    review_id text COLLATE "C",
    until     timestamptz NOT NULL,
    PRIMARY KEY (reviewer, review_id)
);

-- As before, but merges are followed, and a retired category is never shown as accepted.
CREATE OR REPLACE VIEW catalogue AS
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
