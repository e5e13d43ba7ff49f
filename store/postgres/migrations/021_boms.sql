-- Bills of materials. Importing one again replaces it.
CREATE TABLE boms (
    name     text PRIMARY KEY,
    imported bigint GENERATED ALWAYS AS IDENTITY
);

CREATE TABLE bom_lines (
    bom         text NOT NULL REFERENCES boms ON DELETE CASCADE,
    line        integer NOT NULL,
    parent      text, -- NULL for a line that only describes a top-level item
    item        text NOT NULL,
    number      text,
    description text,
    quantity    text NOT NULL,  -- as written, since it may be no number, such as AR
    PRIMARY KEY (bom, line)
);
