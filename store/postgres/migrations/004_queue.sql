-- What makes requests alike. Filled in away from the ingest path.
CREATE TABLE likeness (
    review_id text COLLATE "C" PRIMARY KEY,
    series    bigint, -- the maker with the start of the part number; NULL without one
    wording   bigint NOT NULL,
    stem      text COLLATE "C" NOT NULL DEFAULT '' -- the part number's first letters and digits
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
