-- The field name of each event key beyond ASCII that a model reads. Postgres cannot work it out:
-- which letters it knows depends on the database's locale, and its lower() leaves ß as it is.
CREATE TABLE field_spellings (
    key   text COLLATE "C" PRIMARY KEY,
    field text NOT NULL
);
