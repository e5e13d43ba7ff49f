-- The parts that the search index has yet to catch up with: a row per writing statement, which
-- costs the ingest path far less than an index would. A row commits with its parts, and is deleted
-- in the transaction that indexes them, so every snapshot holds each part in one place or the other.
CREATE TABLE search_changes (
    number  bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    size    integer NOT NULL,
    sources text[] NOT NULL,
    ids     text[] NOT NULL
);
ALTER TABLE search_changes ALTER sources SET STORAGE EXTERNAL, ALTER ids SET STORAGE EXTERNAL;

CREATE FUNCTION note_search_changes() RETURNS trigger LANGUAGE plpgsql
SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO search_changes (size, sources, ids)
    SELECT count(*), array_agg(source), array_agg(id) FROM changed HAVING count(*) > 0;
    RETURN NULL;
END $$;
CREATE TRIGGER search_inserts AFTER INSERT ON parts REFERENCING NEW TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION note_search_changes();
CREATE TRIGGER search_updates AFTER UPDATE ON parts REFERENCING NEW TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION note_search_changes();
CREATE TRIGGER search_deletes AFTER DELETE ON parts REFERENCING OLD TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION note_search_changes();

-- Each row indexes up to 65,536 parts, as compressed Arrow arrays. Only `live` ever changes.
CREATE TABLE search_segments (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    format     integer NOT NULL,
    size       integer NOT NULL,
    live_count integer NOT NULL,
    live       bytea NOT NULL, -- a bit per part, cleared once a later segment has it or it is gone
    keys       bytea NOT NULL,
    terms      bytea NOT NULL,
    sketches   bytea NOT NULL
);
ALTER TABLE search_segments ALTER keys SET STORAGE EXTERNAL, ALTER terms SET STORAGE EXTERNAL,
    ALTER sketches SET STORAGE EXTERNAL;

CREATE FUNCTION empty_search_index() RETURNS trigger LANGUAGE plpgsql
SET search_path FROM CURRENT AS $$
BEGIN
    DELETE FROM search_segments;
    RETURN NULL;
END $$;
CREATE TRIGGER search_truncates AFTER TRUNCATE ON parts
    FOR EACH STATEMENT EXECUTE FUNCTION empty_search_index();

-- One row: what was learned from the parts, and what people have said.
CREATE TABLE search_words (
    version      uuid NOT NULL DEFAULT gen_random_uuid(), -- of `vocabulary`
    vocabulary   bytea,
    learned_at   timestamptz NOT NULL DEFAULT now(),
    learned_from bigint NOT NULL DEFAULT 0, -- parts
    unlearned    bigint NOT NULL DEFAULT 0, -- changes indexed since
    guidance     json NOT NULL DEFAULT '{}'
);
INSERT INTO search_words DEFAULT VALUES;

-- Bills of materials. Importing one again replaces it.
CREATE TABLE boms (
    name     text PRIMARY KEY,
    imported bigint GENERATED ALWAYS AS IDENTITY
);

CREATE TABLE bom_lines (
    bom         text NOT NULL, -- no foreign key, whose checks would double the time of an import
    line        integer NOT NULL,
    parent      text, -- NULL for a line that only describes a top-level item
    item        text NOT NULL,
    number      text,
    description text,
    quantity    text NOT NULL,  -- as written, since it may be no number, such as AR
    PRIMARY KEY (bom, line)
);
