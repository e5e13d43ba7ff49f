CREATE TABLE models (
    version         text PRIMARY KEY,
    vectors_version text NOT NULL,
    dimensions      integer NOT NULL,
    first_seen      timestamptz NOT NULL DEFAULT now(),
    fields          text[] NOT NULL DEFAULT '{}' -- the further fields that it reads
);

-- Everything else names a category by id, so that a rename changes one row. A merged category keeps
-- its row, with the levels and state of the one that absorbed it.
CREATE TABLE categories (
    id          text PRIMARY KEY,
    levels      text[] NOT NULL,
    retired     boolean NOT NULL,
    merged_into text REFERENCES categories, -- never itself merged
    current_id  text GENERATED ALWAYS AS (coalesce(merged_into, id)) STORED,
    edited      boolean NOT NULL DEFAULT false -- by a person: no model undoes it
);

-- Lets a verdict that was given before a rename, move or merge still find its category.
CREATE TABLE former_names (
    name        text NOT NULL,
    category_id text NOT NULL REFERENCES categories,
    ended_at    timestamptz NOT NULL DEFAULT now()
);

-- One row, which changes whenever the two tables above do.
CREATE TABLE taxonomy (revision uuid NOT NULL);
INSERT INTO taxonomy VALUES (gen_random_uuid());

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

-- Event keys whose names mark them as descriptive, so that SQL can tell when a part's text changes.
CREATE TABLE descriptive_keys (key text COLLATE "C" PRIMARY KEY);

-- The field name of each event key beyond ASCII that a model reads. Postgres cannot work it out:
-- which letters it knows depends on the database's locale, and its lower() leaves ß as it is.
CREATE TABLE field_spellings (
    key   text COLLATE "C" PRIMARY KEY,
    field text NOT NULL
);
