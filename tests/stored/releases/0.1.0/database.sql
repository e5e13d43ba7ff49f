SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA partwise;
CREATE FUNCTION partwise.empty_search_index() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'partwise', 'public'
    AS $$
BEGIN
    DELETE FROM search_segments;
    RETURN NULL;
END $$;
CREATE FUNCTION partwise.note_search_changes() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'partwise', 'public'
    AS $$
BEGIN
    INSERT INTO search_changes (size, sources, ids)
    SELECT count(*), array_agg(source), array_agg(id) FROM changed HAVING count(*) > 0;
    RETURN NULL;
END $$;
CREATE FUNCTION partwise.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION 'Verdicts are append-only: undo one by adding another.';
END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE partwise.attempts (
    number integer NOT NULL,
    command text NOT NULL
);
ALTER TABLE partwise.attempts ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME partwise.attempts_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE partwise.bom_lines (
    bom text NOT NULL,
    line integer NOT NULL,
    parent text,
    item text NOT NULL,
    number text,
    description text,
    quantity text NOT NULL
);
CREATE TABLE partwise.boms (
    name text NOT NULL,
    imported bigint NOT NULL
);
ALTER TABLE partwise.boms ALTER COLUMN imported ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME partwise.boms_imported_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE partwise.categories (
    id text NOT NULL,
    levels text[] NOT NULL,
    retired boolean NOT NULL,
    merged_into text,
    current_id text GENERATED ALWAYS AS (COALESCE(merged_into, id)) STORED,
    edited boolean DEFAULT false NOT NULL
);
CREATE TABLE partwise.models (
    version text NOT NULL,
    vectors_version text NOT NULL,
    dimensions integer NOT NULL,
    first_seen timestamp with time zone DEFAULT now() NOT NULL,
    fields text[] DEFAULT '{}'::text[] NOT NULL
);
CREATE TABLE partwise.parts (
    event_offset bigint NOT NULL,
    event_time_ms bigint NOT NULL,
    event_topic uuid NOT NULL,
    event_partition integer NOT NULL,
    confidence real,
    status smallint NOT NULL,
    source text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    description text,
    mpn text,
    manufacturer text,
    fields jsonb,
    predicted_id text,
    accepted_id text,
    model_version text,
    vector public.halfvec,
    verdict bigint
);
CREATE TABLE partwise.verdicts (
    number bigint NOT NULL,
    verdict_id text NOT NULL COLLATE pg_catalog."C",
    review_id text NOT NULL COLLATE pg_catalog."C",
    answer text NOT NULL,
    category_id text,
    reviewer text NOT NULL,
    decided_at timestamp with time zone DEFAULT now() NOT NULL,
    judgement text,
    import_id text,
    trusted boolean DEFAULT false NOT NULL,
    note text,
    undoes bigint,
    source text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    CONSTRAINT verdicts_answer_check CHECK ((answer = ANY (ARRAY['category'::text, 'parent_only'::text, 'not_enough_information'::text, 'new_category'::text, 'undo'::text]))),
    CONSTRAINT verdicts_check CHECK (((category_id IS NOT NULL) = (answer = ANY (ARRAY['category'::text, 'parent_only'::text])))),
    CONSTRAINT verdicts_check1 CHECK (((undoes IS NOT NULL) = (answer = 'undo'::text)))
);
CREATE VIEW partwise.catalogue AS
 SELECT p.source,
    p.id,
    p.description,
    p.mpn,
    p.manufacturer,
    COALESCE(p.fields, '{}'::jsonb) AS fields,
    array_to_string(c.levels, ' > '::text) AS category,
    c.current_id AS category_id,
    COALESCE(c.levels, '{}'::text[]) AS levels,
        CASE
            WHEN (p.verdict IS NULL) THEN p.confidence
            ELSE NULL::real
        END AS confidence,
        CASE
            WHEN (c.id IS NULL) THEN 'review'::text
            WHEN (p.verdict IS NULL) THEN (ARRAY['accepted'::text, 'partial'::text, 'review'::text])[(p.status + 1)]
            WHEN (v.answer = 'category'::text) THEN 'accepted'::text
            ELSE 'partial'::text
        END AS status,
        CASE
            WHEN (p.verdict IS NULL) THEN 'model'::text
            ELSE 'person'::text
        END AS decided_by,
    p.model_version,
    v.reviewer,
    p.vector,
    m.vectors_version
   FROM (((partwise.parts p
     LEFT JOIN partwise.verdicts v ON ((v.number = p.verdict)))
     LEFT JOIN partwise.categories c ON (((c.id =
        CASE
            WHEN (p.verdict IS NULL) THEN p.accepted_id
            ELSE v.category_id
        END) AND (NOT c.retired))))
     LEFT JOIN partwise.models m ON ((m.version = p.model_version)))
  WHERE (p.status <> 3);
CREATE TABLE partwise.claims (
    review_id text NOT NULL COLLATE pg_catalog."C",
    reviewer text NOT NULL,
    until timestamp with time zone NOT NULL
);
CREATE TABLE partwise.closed_letters (
    dead_id text NOT NULL COLLATE pg_catalog."C",
    outcome text NOT NULL,
    closed_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT closed_letters_outcome_check CHECK ((outcome = ANY (ARRAY['replayed'::text, 'discarded'::text])))
);
CREATE TABLE partwise.descriptive_keys (
    key text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE partwise.field_spellings (
    key text NOT NULL COLLATE pg_catalog."C",
    field text NOT NULL
);
CREATE TABLE partwise.former_names (
    name text NOT NULL,
    category_id text NOT NULL,
    ended_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE partwise.intake (
    hour timestamp with time zone NOT NULL,
    source text NOT NULL COLLATE pg_catalog."C",
    writer integer NOT NULL,
    parts bigint NOT NULL,
    accepted bigint NOT NULL,
    partial bigint NOT NULL,
    unfamiliar bigint NOT NULL,
    confidence double precision NOT NULL,
    familiarity double precision NOT NULL,
    audit_weight double precision NOT NULL
);
CREATE TABLE partwise.likeness (
    review_id text NOT NULL COLLATE pg_catalog."C",
    series bigint,
    wording bigint NOT NULL,
    stem text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE partwise.migrations (
    version integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now()
);
CREATE SEQUENCE partwise.offers
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE partwise.offsets (
    topic uuid NOT NULL,
    partition integer NOT NULL,
    next_offset bigint NOT NULL
);
CREATE TABLE partwise.outbox (
    review_topic uuid,
    restored uuid
);
CREATE TABLE partwise.ranking (
    kind text NOT NULL,
    place integer NOT NULL,
    review_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE partwise.refused_verdicts (
    message_id text NOT NULL,
    outcome text NOT NULL,
    detail text NOT NULL,
    value bytea NOT NULL,
    decided_at timestamp with time zone NOT NULL
);
CREATE TABLE partwise.requests (
    review_id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    state text DEFAULT 'open'::text NOT NULL,
    unsent boolean DEFAULT true NOT NULL,
    opened_at timestamp with time zone DEFAULT now() NOT NULL,
    source text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    description text,
    mpn text,
    manufacturer text,
    fields jsonb,
    predicted_id text,
    accepted_id text,
    confidence real,
    model_version text NOT NULL,
    sampling_probability double precision,
    message json NOT NULL,
    CONSTRAINT requests_check CHECK (((kind = 'audit'::text) = (sampling_probability IS NOT NULL))),
    CONSTRAINT requests_kind_check CHECK ((kind = ANY (ARRAY['uncertain'::text, 'audit'::text, 'correction'::text]))),
    CONSTRAINT requests_sampling_probability_check CHECK (((sampling_probability > (0)::double precision) AND (sampling_probability <= (1)::double precision))),
    CONSTRAINT requests_state_check CHECK ((state = ANY (ARRAY['open'::text, 'answered'::text, 'withdrawn'::text])))
);
CREATE TABLE partwise.retraining (
    ended_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE partwise.search_changes (
    number bigint NOT NULL,
    size integer NOT NULL,
    sources text[] NOT NULL,
    ids text[] NOT NULL
);
ALTER TABLE ONLY partwise.search_changes ALTER COLUMN sources SET STORAGE EXTERNAL;
ALTER TABLE ONLY partwise.search_changes ALTER COLUMN ids SET STORAGE EXTERNAL;
ALTER TABLE partwise.search_changes ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME partwise.search_changes_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE partwise.search_segments (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    format integer NOT NULL,
    size integer NOT NULL,
    live_count integer NOT NULL,
    live bytea NOT NULL,
    keys bytea NOT NULL,
    terms bytea NOT NULL,
    sketches bytea NOT NULL
);
ALTER TABLE ONLY partwise.search_segments ALTER COLUMN keys SET STORAGE EXTERNAL;
ALTER TABLE ONLY partwise.search_segments ALTER COLUMN terms SET STORAGE EXTERNAL;
ALTER TABLE ONLY partwise.search_segments ALTER COLUMN sketches SET STORAGE EXTERNAL;
CREATE TABLE partwise.search_words (
    version uuid DEFAULT gen_random_uuid() NOT NULL,
    vocabulary bytea,
    learned_at timestamp with time zone DEFAULT now() NOT NULL,
    learned_from bigint DEFAULT 0 NOT NULL,
    unlearned bigint DEFAULT 0 NOT NULL,
    guidance json DEFAULT '{}'::json NOT NULL
);
CREATE TABLE partwise.skips (
    reviewer text NOT NULL,
    review_id text NOT NULL COLLATE pg_catalog."C",
    until timestamp with time zone NOT NULL
);
CREATE VIEW partwise.standing_verdicts AS
 SELECT number,
    verdict_id,
    review_id,
    answer,
    category_id,
    reviewer,
    decided_at,
    judgement,
    import_id,
    trusted,
    note,
    undoes,
    source,
    id
   FROM partwise.verdicts v
  WHERE ((answer <> 'undo'::text) AND (NOT (EXISTS ( SELECT
           FROM partwise.verdicts
          WHERE (verdicts.undoes = v.number)))));
CREATE TABLE partwise.taxonomy (
    revision uuid NOT NULL
);
CREATE TABLE partwise.unreadable (
    topic uuid NOT NULL,
    events bigint NOT NULL
);
CREATE VIEW partwise.verdicts_in_force AS
 SELECT v.number,
    v.review_id,
    r.kind,
    r.source,
    r.id,
    r.description,
    r.mpn,
    r.manufacturer,
    r.fields,
    v.answer,
    c.current_id AS category_id,
    COALESCE(c.retired, false) AS retired,
    v.note,
    v.reviewer,
    v.decided_at,
    COALESCE(v.judgement, v.verdict_id) AS judgement,
    v.trusted,
    v.import_id
   FROM ((partwise.standing_verdicts v
     JOIN partwise.requests r USING (review_id))
     LEFT JOIN partwise.categories c ON ((c.id = v.category_id)))
  WHERE (NOT (EXISTS ( SELECT
           FROM partwise.standing_verdicts later
          WHERE ((later.review_id = v.review_id) AND (ROW(later.decided_at, later.number) > ROW(v.decided_at, v.number))))));
ALTER TABLE partwise.verdicts ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME partwise.verdicts_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
COPY partwise.attempts (number, command) FROM stdin;
1	retrain
\.
COPY partwise.bom_lines (bom, line, parent, item, number, description, quantity) FROM stdin;
cart	0	\N	Cart	Cart	hand cart	1
cart	1	Cart	Wheel	Wheel	\N	4
cart	2	Wheel	K-7	K-7	\N	5
cart	3	Cart	K-13	K-13	\N	AR
\.
COPY partwise.boms (name, imported) FROM stdin;
cart	1
\.
COPY partwise.categories (id, levels, retired, merged_into, edited) FROM stdin;
533868ecd90b	{Power,Fuses}	t	\N	t
24396af320d6	{Connectors,Serial}	f	\N	t
2e9767c722c2	{Fasteners,Washers,Flat}	f	908c30145608	t
e68bc35b7b48	{Connectors}	f	\N	f
9e7256ea3522	{Connectors,Accessories}	f	\N	f
7844d2ed21fd	{Connectors,Headers}	f	\N	f
102a37883827	{Connectors,"Terminal Blocks"}	f	\N	f
bbd5f9894435	{Fasteners}	f	\N	f
85d3bd0083ce	{Fasteners,Nuts}	f	\N	f
365b8bde6165	{Fasteners,Nuts,"Hex Nuts"}	f	\N	f
366138bf06a1	{Fasteners,Nuts,"Nuts, Locking \\"Nyloc\\""}	f	\N	f
5267085dd730	{Fasteners,Screws}	f	\N	f
8d5160b09540	{Fasteners,Screws,Self-Tapping}	f	\N	f
7b5ffedf0d5f	{Fasteners,Screws,"Socket Cap"}	f	\N	f
61976a89a45c	{Fasteners,Washers}	f	\N	f
908c30145608	{Fasteners,Washers,Flat}	f	\N	f
5ab43128225f	{Passives}	f	\N	f
07696ce2d04b	{Passives,Capacitors}	f	\N	f
e7d12f897f41	{Passives,Capacitors,Ceramic}	f	\N	f
805890108d32	{Passives,Capacitors,Electrolytic}	f	\N	f
90c8241d243b	{Passives,Capacitors,Tantalum}	f	\N	f
1751dfc49c13	{Passives,Inductors}	f	\N	f
e4be9f6acce5	{Passives,Inductors,"Ferrite Beads"}	f	\N	f
e164be622b56	{Passives,Inductors,Power}	f	\N	f
756a14cf26dc	{Passives,Resistors}	f	\N	f
d98042c62d13	{Passives,Resistors,Chip}	f	\N	f
5b04b55b351a	{Passives,Resistors,"Current Sense"}	f	\N	f
1c1151289ac3	{Passives,Resistors,Trimmers}	f	\N	f
2517eebd6f00	{Power}	f	\N	f
9c79bc898d29	{Power,Accessories}	f	\N	f
4d267255f218	{Power,Converters}	f	\N	f
4471a8dc35ef	{Power,Converters,AC/DC}	f	\N	f
a8fef51a819f	{Power,Converters,DC/DC}	f	\N	f
27f4a7daa288	{Power,Regulators}	f	\N	f
81d1851a4f4d	{Power,Regulators,Linear}	f	\N	f
3512ecf3f24e	{Semiconductors}	f	\N	f
730abd13439c	{Semiconductors,Diodes}	f	\N	f
8271677ceaee	{Semiconductors,Diodes,LEDs}	f	\N	f
5e0f1ebac4b7	{Semiconductors,Diodes,Schottky}	f	\N	f
eb3eff9ab868	{Semiconductors,Diodes,Zener}	f	\N	f
25f943474234	{Semiconductors,ICs}	f	\N	f
9e9da1cca98b	{Semiconductors,ICs,Microcontrollers}	f	\N	f
ecc89ba4861a	{Semiconductors,ICs,"Op Amps"}	f	\N	f
d27294370332	{Semiconductors,Transistors}	f	\N	f
31c9107d6fa2	{Semiconductors,Transistors,Bipolar}	f	\N	f
8d52974dae12	{Semiconductors,Transistors,MOSFETs}	f	\N	f
\.
COPY partwise.claims (review_id, reviewer, until) FROM stdin;
4c0178159f925e41e0e92a3255011d5e	ann	2027-01-02 14:31:48.14402+00
\.
COPY partwise.closed_letters (dead_id, outcome, closed_at) FROM stdin;
00000000-0000-0000-0000-000000000001:0:47	discarded	2027-01-02 14:21:48.110038+00
\.
COPY partwise.descriptive_keys (key) FROM stdin;
Finish
name
\.
COPY partwise.field_spellings (key, field) FROM stdin;
Größe	grösse
\.
COPY partwise.former_names (name, category_id, ended_at) FROM stdin;
Connectors > USB	24396af320d6	2027-01-02 14:21:47.993017+00
Fasteners > Washers > Spring	2e9767c722c2	2027-01-02 14:21:47.993017+00
\.
COPY partwise.intake (hour, source, writer, parts, accepted, partial, unfamiliar, confidence, familiarity, audit_weight) FROM stdin;
2027-01-02 14:00:00+00		29962	44	22	7	12	30.736334718298167	26.9897864125669	28.35630607051388
2027-01-02 14:00:00+00	shop	29962	1	1	0	0	0.9999622106552124	0.8836016058921814	0.9335981202953232
2027-01-02 14:00:00+00		30007	1	1	0	0	0.999866247177124	0.8428081274032593	0.9335981202953232
\.
COPY partwise.likeness (review_id, series, wording, stem) FROM stdin;
513fac70e4292e4c6367d5871b37bb19	-4291256718672085514	2234665679637250028	4148
1d85904f1a9edd5e4413dc609b9ea9b7	\N	-5053147518387884743	
dcdb79d66d381f40a31d351316dfe765	-5009845098071492172	4593067450285288861	TYX1090X
8c5575e0cc18df594fea437d4a3b52c6	\N	-6270873892116790760	
3c8963bd84f07c50d128a8115465d909	-8907785819647790478	7853727350502314218	WFB1122A
10e5368e3b167d84a0a13a6f5be6109f	\N	5321652340125038871	
4c0178159f925e41e0e92a3255011d5e	-5820906184320919582	-8940940050746430359	PHL1007A
832341c28c1e8fe252b07c12c12c22ca	8571392190905064586	5150078312815318849	ATE1172T
296d54ce4736cf33fbe51b9f892a6d3a	-3908069799794384753	-6407949725015776130	PKJ1179B
546d7de0c2c8314060e4241fbc85c6ef	292522702397642884	-4228803821029636592	HZC1027B
3c0d4c2d00d5b3a73aa7291b36ff3ede	-4439801592722462274	-2596469291269657926	XAM1052A
2fed74870d11c03c96b36d0b4c9df87f	\N	-1152719240172189117	
7edf2c03c8c9824b980aea0dd663d788	\N	-1152719240172189117	
4e7e90b7b80f25e082489cba9e7683d2	\N	-1152719240172189117	
26403e20ae7cd0b748ce26496bf49e0d	\N	-1152719240172189117	
ecf0319991c3324e3aab58014c76ca23	\N	-1152719240172189117	
\.
COPY partwise.migrations (version, applied_at) FROM stdin;
1	2027-01-02 14:21:47.322879+00
2	2027-01-02 14:21:47.322879+00
3	2027-01-02 14:21:47.322879+00
4	2027-01-02 14:21:47.322879+00
5	2027-01-02 14:21:47.322879+00
\.
COPY partwise.models (version, vectors_version, dimensions, first_seen, fields) FROM stdin;
20270102-142147-58c3ed	94a2d2b089e9	4	2027-01-02 14:21:47.983346+00	{finish,grösse}
20270102-142147-c51217	94a2d2b089e9	4	2027-01-02 14:21:48.085671+00	{finish,grösse}
\.
COPY partwise.offsets (topic, partition, next_offset) FROM stdin;
00000000-0000-0000-0000-000000000001	0	91
\.
COPY partwise.outbox (review_topic, restored) FROM stdin;
\N	\N
\.
COPY partwise.parts (event_offset, event_time_ms, event_topic, event_partition, confidence, status, source, id, description, mpn, manufacturer, fields, predicted_id, accepted_id, model_version, vector, verdict) FROM stdin;
31	1735689600000	00000000-0000-0000-0000-000000000001	0	0.47681364	2		8	\N	4148	Hexaquill	{"name": "diode", "tags": {"a": [1]}}	5e0f1ebac4b7	\N	20270102-142147-c51217	[-0.0048828125,0.42456055,0.56103516,-0.7109375]	\N
33	1735689600000	00000000-0000-0000-0000-000000000001	0	0.13381006	2		K-10	\N	\N	\N	{"blurb": "rubber grommet", "Größe": "M6", "described_by": ["blurb"]}	365b8bde6165	\N	20270102-142147-c51217	[-0.2800293,-0.14001465,0.42382812,0.85009766]	\N
34	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9636173	0		K-11	RES 4.7kΩ 1% 0603	\N	\N	\N	d98042c62d13	d98042c62d13	20270102-142147-c51217	[0.7763672,-0.53222656,0.32592773,0.08795166]	\N
36	1735689600000	00000000-0000-0000-0000-000000000001	0	\N	3		K-12	\N	\N	\N	\N	\N	\N	20270102-142147-c51217	\N	\N
0	1735689600000	00000000-0000-0000-0000-000000000001	0	0.99999976	0		S1-1	MOSFET N-CH 100V 500mA SOT-223 RoHS	NBN1002-A	Kelvanth Micro	\N	8d52974dae12	8d52974dae12	20270102-142147-c51217	[0.54248047,0.4958496,0.64941406,0.19494629]	\N
9	1735689600000	00000000-0000-0000-0000-000000000001	0	0.99999976	0		S1-10	ceramic capacitor 10pF 25V NP0 reel	BAE1066-B	Corvexa	\N	e7d12f897f41	e7d12f897f41	20270102-142147-c51217	[-0.30932617,-0.35009766,0.8378906,0.28295898]	\N
11	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9999989	0		S1-12	MOSFET N-CH 60V 250mA TO-252 -40~85C	DKY1081-B	Jessomar	\N	8d52974dae12	8d52974dae12	20270102-142147-c51217	[0.8310547,0.18347168,0.51171875,0.116882324]	\N
12	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9999999	1		S1-13	RES current sense 5mΩ 1W -40~85C	TYX1090-X	Altavane	\N	5b04b55b351a	756a14cf26dc	20270102-142147-c51217	[-0.5991211,0.35717773,-0.3173828,-0.64208984]	\N
13	1735689600000	00000000-0000-0000-0000-000000000001	0	0.99999833	0		S1-14	CONN HDR 8P 3.5mm SMT	FNF1094-TR	Rookhaven	\N	7844d2ed21fd	7844d2ed21fd	20270102-142147-c51217	[0.58935547,0.39111328,0.69091797,-0.15026855]	\N
14	1735689600000	00000000-0000-0000-0000-000000000001	0	0.005041878	2		S1-15	assorted, see drawing	\N	\N	\N	1c1151289ac3	\N	20270102-142147-c51217	[0.27172852,0.6904297,0.6230469,0.24682617]	\N
15	1735689600000	00000000-0000-0000-0000-000000000001	0	0.99999714	0		S1-16	schottky barrier rectifier 30V 5A bulk	XBJ1109-LF	Jessomar	\N	5e0f1ebac4b7	5e0f1ebac4b7	20270102-142147-c51217	[-0.064453125,-0.033325195,0.88623047,0.45703125]	\N
16	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9999999	0		S1-17	ELEC CAP 330uF 100V 105C 2000hrs	HWK1114-TR	Dunmarrow	\N	805890108d32	805890108d32	20270102-142147-c51217	[0.16394043,-0.8310547,0.06149292,-0.52783203]	\N
17	1735689600000	00000000-0000-0000-0000-000000000001	0	0.99999857	1		S1-18	ferrite bead 600Ω@100MHz 10A 1210 reel	WFB1122-A	Corvexa	\N	e4be9f6acce5	1751dfc49c13	20270102-142147-c51217	[0.07293701,0.03186035,0.61279297,0.7866211]	\N
18	1735689600000	00000000-0000-0000-0000-000000000001	0	0.59596395	1		S1-19	CAP 100uF 25V	\N	\N	\N	e7d12f897f41	07696ce2d04b	20270102-142147-c51217	[-0.87646484,-0.13366699,0.3544922,-0.296875]	\N
1	1735689600000	00000000-0000-0000-0000-000000000001	0	0.99999976	1		S1-2	self tapping screw pan head 6mm steel 8.8	PHL1007-A	Nordvale Fixings	\N	8d5160b09540	5267085dd730	20270102-142147-c51217	[0.8310547,-0.109436035,0.50390625,-0.20874023]	\N
19	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9999994	0		S1-20	RES 330Ω ±5% 1/10W 1206	VBE1134-LF	Altavane	\N	d98042c62d13	d98042c62d13	20270102-142147-c51217	[0.07165527,0.84033203,0.1303711,-0.5209961]	\N
20	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9999993	0		S1-21	pin header 20 pos 2.54mm gold -40~85C	KHB1145-A	Sablecroft	\N	7844d2ed21fd	7844d2ed21fd	20270102-142147-c51217	[-0.53466797,0.33813477,0.7636719,-0.1282959]	\N
21	1735689600000	00000000-0000-0000-0000-000000000001	0	0.99999976	0		S1-22	RES SMD 330Ω 100ppm 0201	RMG1149-LF	Elkhollow Passives	\N	d98042c62d13	d98042c62d13	20270102-142147-c51217	[0.6176758,0.19555664,0.56933594,-0.5058594]	\N
22	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9999962	0		S1-23	LED green 20mA 0201 -40~85C	EVW1155-T	Hexaquill	\N	8271677ceaee	8271677ceaee	20270102-142147-c51217	[-0.9785156,0.19519043,0.031188965,0.06072998]	\N
23	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9999974	0		S1-24	flat washer M2.5/10.5mm steel 8.8	XWU1167-B	Marrowgate	\N	908c30145608	908c30145608	20270102-142147-c51217	[0.8066406,0.46679688,0.36157227,0.021881104]	\N
24	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9999995	1		S1-25	self tapping screw pan head 12mm A4 SS	ATE1172-TR	Lornwick Fasteners	\N	8d5160b09540	5267085dd730	20270102-142147-c51217	[0.7133789,-0.2861328,0.56591797,-0.29833984]	\N
25	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9999989	2		S1-26	FUSE 500mA 250V slow blow 5x20mm T&R	PKJ1179-B	Pellgrave	\N	533868ecd90b	\N	20270102-142147-c51217	[0.6328125,0.57910156,0.46923828,-0.21057129]	\N
26	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9999988	0		S1-27	P-channel 100V 1.5A 2mΩ SOT-89 bulk	MPP1185-T	Hexaquill	\N	8d52974dae12	8d52974dae12	20270102-142147-c51217	[0.88183594,0.1463623,0.42797852,0.13269043]	\N
27	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9999999	0		S1-28	thick film resistor 22Ω ±5% 0805 lead free	RMG1194-B	Elkhollow Passives	\N	d98042c62d13	d98042c62d13	20270102-142147-c51217	[0.85253906,0.079956055,0.41186523,-0.3112793]	\N
28	1735689600000	00000000-0000-0000-0000-000000000001	0	0.99999964	0		S1-29	ELEC CAP 220uF 100V 105C 2000hrs RoHS	GWF1201-LF	Elkhollow Passives	\N	805890108d32	805890108d32	20270102-142147-c51217	[0.45581055,-0.8276367,-0.14208984,-0.29492188]	\N
2	1735689600000	00000000-0000-0000-0000-000000000001	0	0.99318814	0		S1-3	electrolytic capacitor 1uF 16V D12.5xL20mm RoHS	YAD1015-TR	Brindlewick Components	\N	805890108d32	805890108d32	20270102-142147-c51217	[0.25195312,-0.53808594,-0.62158203,0.5102539]	\N
29	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9999965	0		S1-30	flat washer M6/8.4mm steel 8.8 -40~85C	BWH1203-TR	Oxenfold	\N	908c30145608	908c30145608	20270102-142147-c51217	[0.7583008,0.17102051,0.22216797,-0.5888672]	\N
3	1735689600000	00000000-0000-0000-0000-000000000001	0	0.99999964	1		S1-4	self tapping screw pan head 6mm brass	HZC1027-B	Marrowgate	\N	8d5160b09540	5267085dd730	20270102-142147-c51217	[0.8408203,-0.41088867,0.21289062,-0.28125]	\N
4	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9999994	0		S1-5	RES 470k 10% 1/10W 1210	RMG1031-B	Elkhollow Passives	\N	d98042c62d13	d98042c62d13	20270102-142147-c51217	[0.21472168,-0.859375,-0.14770508,0.44018555]	\N
5	1735689600000	00000000-0000-0000-0000-000000000001	0	0.99999976	0		S1-6	schottky barrier rectifier 600V 2A bulk	RVR1037-X	Ivorlund Devices	\N	5e0f1ebac4b7	5e0f1ebac4b7	20270102-142147-c51217	[-0.41479492,-0.039611816,0.8911133,0.18054199]	\N
6	1735689600000	00000000-0000-0000-0000-000000000001	0	0.99999917	0		S1-7	USB-C receptacle 16P vertical lead free	EYC1047-T	Quarnell Electric	\N	24396af320d6	24396af320d6	20270102-142147-c51217	[0.87890625,-0.20031738,-0.1809082,0.3930664]	\N
7	1735689600000	00000000-0000-0000-0000-000000000001	0	0.99999976	1		S1-8	FB 120R@100MHz 0805	XAM1052-A	Elkhollow Passives	\N	e4be9f6acce5	1751dfc49c13	20270102-142147-c51217	[-0.7680664,-0.19372559,-0.43408203,0.42944336]	\N
8	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9999999	0		S1-9	P-channel 30V 1A 1mΩ TO-220 reel	DKY1058-A	Jessomar	\N	8d52974dae12	8d52974dae12	20270102-142147-c51217	[0.44873047,-0.15246582,0.83251953,-0.28759766]	\N
42	1735689600000	00000000-0000-0000-0000-000000000001	0	0.003558791	2		V-5	assorted, see drawing 5	\N	\N	\N	1c1151289ac3	\N	20270102-142147-c51217	[0.46557617,0.5917969,0.63378906,0.17565918]	\N
43	1735689600000	00000000-0000-0000-0000-000000000001	0	0.004728356	2		V-6	assorted, see drawing 6	\N	\N	\N	1c1151289ac3	\N	20270102-142147-c51217	[0.62109375,0.6191406,0.47705078,0.05279541]	\N
32	1735689600000	00000000-0000-0000-0000-000000000001	0	0.50162613	2		K-9	washer	ZZ9-100	\N	{"Finish": "passivated"}	908c30145608	\N	20270102-142147-c51217	[0.012550354,-0.4638672,0.7705078,-0.43701172]	9
44	1735689600000	00000000-0000-0000-0000-000000000001	0	0.004728356	2		V-7	assorted, see drawing 7	\N	\N	\N	1c1151289ac3	\N	20270102-142147-c51217	[0.89208984,0.12487793,0.36157227,-0.24084473]	\N
45	1735689600000	00000000-0000-0000-0000-000000000001	0	0.00749487	2		V-8	assorted, see drawing 8	\N	\N	\N	9e9da1cca98b	\N	20270102-142147-c51217	[0.52978516,0.52490234,0.64941406,0.1472168]	\N
46	1735689600000	00000000-0000-0000-0000-000000000001	0	0.013845149	2		V-9	assorted, see drawing 9	\N	\N	\N	a8fef51a819f	\N	20270102-142147-c51217	[-0.5048828,0.7758789,0.075927734,0.37060547]	\N
30	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9999622	0	shop	K-7	hex nut M6\nDIN 934	\N	\N	{"price": 0.04}	365b8bde6165	365b8bde6165	20270102-142147-c51217	[0.5288086,0.6274414,-0.056152344,-0.56933594]	\N
10	1735689600000	00000000-0000-0000-0000-000000000001	0	0.9999999	0		S1-11	pin header 8P 1.27mm gold	FNF1070-TR	Rookhaven	\N	7844d2ed21fd	7844d2ed21fd	20270102-142147-c51217	[-0.60302734,-0.7524414,-0.08483887,0.2512207]	7
37	1735689600000	00000000-0000-0000-0000-000000000001	0	0.004728356	2		V-0	assorted, see drawing 0	\N	\N	\N	1c1151289ac3	\N	20270102-142147-c51217	[0.33618164,0.70703125,0.60839844,0.12902832]	1
38	1735689600000	00000000-0000-0000-0000-000000000001	0	0.0037930512	2		V-1	assorted, see drawing 1	\N	\N	\N	1c1151289ac3	\N	20270102-142147-c51217	[0.5942383,0.60302734,0.53125,0.031921387]	2
39	1735689600000	00000000-0000-0000-0000-000000000001	0	0.010687175	2		V-2	assorted, see drawing 2	\N	\N	\N	102a37883827	\N	20270102-142147-c51217	[0.3857422,0.5698242,0.7192383,0.09729004]	3
40	1735689600000	00000000-0000-0000-0000-000000000001	0	0.004728356	2		V-3	assorted, see drawing 3	\N	\N	\N	1c1151289ac3	\N	20270102-142147-c51217	[0.11425781,-0.23291016,0.9589844,0.11456299]	4
41	1735689600000	00000000-0000-0000-0000-000000000001	0	0.008006333	2		V-4	assorted, see drawing 4	\N	\N	\N	7b5ffedf0d5f	\N	20270102-142147-c51217	[0.4729004,0.5776367,0.6616211,-0.06829834]	5
90	1735689600000	00000000-0000-0000-0000-000000000001	0	0.99986625	0		K-13	hex nut M8	\N	\N	\N	365b8bde6165	365b8bde6165	20270102-142147-c51217	[-0.03201294,0.93408203,0.34594727,-0.08026123]	\N
\.
COPY partwise.ranking (kind, place, review_id) FROM stdin;
uncertain	1	2fed74870d11c03c96b36d0b4c9df87f
uncertain	2	4c0178159f925e41e0e92a3255011d5e
uncertain	3	296d54ce4736cf33fbe51b9f892a6d3a
uncertain	4	1d85904f1a9edd5e4413dc609b9ea9b7
uncertain	5	546d7de0c2c8314060e4241fbc85c6ef
uncertain	6	3c0d4c2d00d5b3a73aa7291b36ff3ede
uncertain	7	26403e20ae7cd0b748ce26496bf49e0d
uncertain	8	ecf0319991c3324e3aab58014c76ca23
uncertain	9	513fac70e4292e4c6367d5871b37bb19
uncertain	10	dcdb79d66d381f40a31d351316dfe765
uncertain	11	832341c28c1e8fe252b07c12c12c22ca
uncertain	12	10e5368e3b167d84a0a13a6f5be6109f
uncertain	13	3c8963bd84f07c50d128a8115465d909
uncertain	14	8c5575e0cc18df594fea437d4a3b52c6
uncertain	15	4e7e90b7b80f25e082489cba9e7683d2
uncertain	16	7edf2c03c8c9824b980aea0dd663d788
audit	1	4683aa13b2495209fdab877a1155e939
audit	2	c6edb1e0c4e285634c03892ca36100ab
\.
COPY partwise.refused_verdicts (message_id, outcome, detail, value, decided_at) FROM stdin;
dd2fe60c2666dbb11dffc1f2f41e6f38	unknown_category	There is no category 'No such category'.	\\x7b227265766965775f6964223a223765646632633033633863393832346239383061656130646436363364373838222c2263617465676f7279223a224e6f20737563682063617465676f7279222c227265766965776572223a22616e6e227d	2025-01-01 00:00:00+00
\.
COPY partwise.requests (review_id, kind, state, unsent, opened_at, source, id, description, mpn, manufacturer, fields, predicted_id, accepted_id, confidence, model_version, sampling_probability, message) FROM stdin;
513fac70e4292e4c6367d5871b37bb19	uncertain	open	t	2027-01-02 14:21:48.085671+00		8	\N	4148	Hexaquill	{"name": "diode", "tags": {"a": [1]}}	5e0f1ebac4b7	\N	0.47681364	20270102-142147-c51217	\N	{"review_id":"513fac70e4292e4c6367d5871b37bb19","kind":"uncertain","part":{"source":"","id":"8","description":null,"mpn":"4148","manufacturer":"Hexaquill","fields":{"name":"diode","tags":{"a":[1]}}},"candidates":[{"category":"Semiconductors > Diodes > Schottky","category_id":"5e0f1ebac4b7","probability":0.4768},{"category":"Semiconductors > Diodes > Zener","category_id":"eb3eff9ab868","probability":0.2854},{"category":"Semiconductors > Diodes > LEDs","category_id":"8271677ceaee","probability":0.0837},{"category":"Fasteners > Washers > Flat","category_id":"908c30145608","probability":0.0113},{"category":"Semiconductors > ICs > Microcontrollers","category_id":"9e9da1cca98b","probability":0.0085}],"reason":"low_confidence","accepted":"","probabilities":[0.8727,0.8459,0.4768],"model_version":"20270102-142147-c51217"}
1d85904f1a9edd5e4413dc609b9ea9b7	uncertain	open	t	2027-01-02 14:21:48.085671+00		K-10	\N	\N	\N	{"blurb": "rubber grommet", "Größe": "M6", "described_by": ["blurb"]}	365b8bde6165	\N	0.13381006	20270102-142147-c51217	\N	{"review_id":"1d85904f1a9edd5e4413dc609b9ea9b7","kind":"uncertain","part":{"source":"","id":"K-10","description":null,"mpn":null,"manufacturer":null,"fields":{"blurb":"rubber grommet","described_by":["blurb"],"Größe":"M6"}},"candidates":[{"category":"Fasteners > Nuts > Hex Nuts","category_id":"365b8bde6165","probability":0.1338},{"category":"Fasteners > Nuts > Nuts, Locking \\"Nyloc\\"","category_id":"366138bf06a1","probability":0.0852},{"category":"Fasteners > Washers > Flat","category_id":"908c30145608","probability":0.0035},{"category":"Fasteners > Screws > Socket Cap","category_id":"7b5ffedf0d5f","probability":0.0017},{"category":"Connectors > Accessories","category_id":"9e7256ea3522","probability":0.0014}],"reason":"unfamiliar","accepted":"","probabilities":[0.2255,0.219,0.1338],"model_version":"20270102-142147-c51217"}
dcdb79d66d381f40a31d351316dfe765	uncertain	open	t	2027-01-02 14:21:48.085671+00		S1-13	RES current sense 5mΩ 1W -40~85C	TYX1090-X	Altavane	\N	5b04b55b351a	756a14cf26dc	0.9999999	20270102-142147-c51217	\N	{"review_id":"dcdb79d66d381f40a31d351316dfe765","kind":"uncertain","part":{"source":"","id":"S1-13","description":"RES current sense 5mΩ 1W -40~85C","mpn":"TYX1090-X","manufacturer":"Altavane","fields":{}},"candidates":[{"category":"Passives > Resistors > Current Sense","category_id":"5b04b55b351a","probability":1.0}],"reason":"too_few_examples","accepted":"Passives > Resistors","probabilities":[1.0,1.0,1.0],"model_version":"20270102-142147-c51217"}
8c5575e0cc18df594fea437d4a3b52c6	uncertain	open	t	2027-01-02 14:21:48.085671+00		S1-15	assorted, see drawing	\N	\N	\N	1c1151289ac3	\N	0.005041878	20270102-142147-c51217	\N	{"review_id":"8c5575e0cc18df594fea437d4a3b52c6","kind":"uncertain","part":{"source":"","id":"S1-15","description":"assorted, see drawing","mpn":null,"manufacturer":null,"fields":{}},"candidates":[{"category":"Passives > Resistors > Trimmers","category_id":"1c1151289ac3","probability":0.005},{"category":"Fasteners > Washers > Flat","category_id":"908c30145608","probability":0.0097},{"category":"Connectors > Accessories","category_id":"9e7256ea3522","probability":0.0054},{"category":"Passives > Inductors > Ferrite Beads","category_id":"e4be9f6acce5","probability":0.005},{"category":"Semiconductors > Diodes > Zener","category_id":"eb3eff9ab868","probability":0.005}],"reason":"unfamiliar","accepted":"","probabilities":[0.0344,0.0134,0.005],"model_version":"20270102-142147-c51217"}
3c8963bd84f07c50d128a8115465d909	uncertain	open	t	2027-01-02 14:21:48.085671+00		S1-18	ferrite bead 600Ω@100MHz 10A 1210 reel	WFB1122-A	Corvexa	\N	e4be9f6acce5	1751dfc49c13	0.99999857	20270102-142147-c51217	\N	{"review_id":"3c8963bd84f07c50d128a8115465d909","kind":"uncertain","part":{"source":"","id":"S1-18","description":"ferrite bead 600Ω@100MHz 10A 1210 reel","mpn":"WFB1122-A","manufacturer":"Corvexa","fields":{}},"candidates":[{"category":"Passives > Inductors > Ferrite Beads","category_id":"e4be9f6acce5","probability":1.0}],"reason":"too_few_examples","accepted":"Passives > Inductors","probabilities":[1.0,1.0,1.0],"model_version":"20270102-142147-c51217"}
10e5368e3b167d84a0a13a6f5be6109f	uncertain	open	t	2027-01-02 14:21:48.085671+00		S1-19	CAP 100uF 25V	\N	\N	\N	e7d12f897f41	07696ce2d04b	0.59596395	20270102-142147-c51217	\N	{"review_id":"10e5368e3b167d84a0a13a6f5be6109f","kind":"uncertain","part":{"source":"","id":"S1-19","description":"CAP 100uF 25V","mpn":null,"manufacturer":null,"fields":{}},"candidates":[{"category":"Passives > Capacitors > Ceramic","category_id":"e7d12f897f41","probability":0.596},{"category":"Passives > Capacitors > Tantalum","category_id":"90c8241d243b","probability":0.3633},{"category":"Passives > Capacitors > Electrolytic","category_id":"805890108d32","probability":0.0236},{"category":"Fasteners > Screws > Socket Cap","category_id":"7b5ffedf0d5f","probability":0.0025},{"category":"Semiconductors > Diodes > Zener","category_id":"eb3eff9ab868","probability":0.0006}],"reason":"low_confidence","accepted":"Passives > Capacitors","probabilities":[0.9839,0.9829,0.596],"model_version":"20270102-142147-c51217"}
4c0178159f925e41e0e92a3255011d5e	uncertain	open	t	2027-01-02 14:21:48.085671+00		S1-2	self tapping screw pan head 6mm steel 8.8	PHL1007-A	Nordvale Fixings	\N	8d5160b09540	5267085dd730	0.99999976	20270102-142147-c51217	\N	{"review_id":"4c0178159f925e41e0e92a3255011d5e","kind":"uncertain","part":{"source":"","id":"S1-2","description":"self tapping screw pan head 6mm steel 8.8","mpn":"PHL1007-A","manufacturer":"Nordvale Fixings","fields":{}},"candidates":[{"category":"Fasteners > Screws > Self-Tapping","category_id":"8d5160b09540","probability":1.0}],"reason":"too_few_examples","accepted":"Fasteners > Screws","probabilities":[1.0,1.0,1.0],"model_version":"20270102-142147-c51217"}
832341c28c1e8fe252b07c12c12c22ca	uncertain	open	t	2027-01-02 14:21:48.085671+00		S1-25	self tapping screw pan head 12mm A4 SS	ATE1172-TR	Lornwick Fasteners	\N	8d5160b09540	5267085dd730	0.9999995	20270102-142147-c51217	\N	{"review_id":"832341c28c1e8fe252b07c12c12c22ca","kind":"uncertain","part":{"source":"","id":"S1-25","description":"self tapping screw pan head 12mm A4 SS","mpn":"ATE1172-TR","manufacturer":"Lornwick Fasteners","fields":{}},"candidates":[{"category":"Fasteners > Screws > Self-Tapping","category_id":"8d5160b09540","probability":1.0}],"reason":"too_few_examples","accepted":"Fasteners > Screws","probabilities":[1.0,1.0,1.0],"model_version":"20270102-142147-c51217"}
296d54ce4736cf33fbe51b9f892a6d3a	uncertain	open	t	2027-01-02 14:21:48.085671+00		S1-26	FUSE 500mA 250V slow blow 5x20mm T&R	PKJ1179-B	Pellgrave	\N	533868ecd90b	\N	0.9999989	20270102-142147-c51217	\N	{"review_id":"296d54ce4736cf33fbe51b9f892a6d3a","kind":"uncertain","part":{"source":"","id":"S1-26","description":"FUSE 500mA 250V slow blow 5x20mm T&R","mpn":"PKJ1179-B","manufacturer":"Pellgrave","fields":{}},"candidates":[{"category":"Power > Fuses","category_id":"533868ecd90b","probability":1.0}],"reason":"retired_category","accepted":"","probabilities":[1.0,1.0],"model_version":"20270102-142147-c51217"}
546d7de0c2c8314060e4241fbc85c6ef	uncertain	open	t	2027-01-02 14:21:48.085671+00		S1-4	self tapping screw pan head 6mm brass	HZC1027-B	Marrowgate	\N	8d5160b09540	5267085dd730	0.99999964	20270102-142147-c51217	\N	{"review_id":"546d7de0c2c8314060e4241fbc85c6ef","kind":"uncertain","part":{"source":"","id":"S1-4","description":"self tapping screw pan head 6mm brass","mpn":"HZC1027-B","manufacturer":"Marrowgate","fields":{}},"candidates":[{"category":"Fasteners > Screws > Self-Tapping","category_id":"8d5160b09540","probability":1.0}],"reason":"too_few_examples","accepted":"Fasteners > Screws","probabilities":[1.0,1.0,1.0],"model_version":"20270102-142147-c51217"}
3c0d4c2d00d5b3a73aa7291b36ff3ede	uncertain	open	t	2027-01-02 14:21:48.085671+00		S1-8	FB 120R@100MHz 0805	XAM1052-A	Elkhollow Passives	\N	e4be9f6acce5	1751dfc49c13	0.99999976	20270102-142147-c51217	\N	{"review_id":"3c0d4c2d00d5b3a73aa7291b36ff3ede","kind":"uncertain","part":{"source":"","id":"S1-8","description":"FB 120R@100MHz 0805","mpn":"XAM1052-A","manufacturer":"Elkhollow Passives","fields":{}},"candidates":[{"category":"Passives > Inductors > Ferrite Beads","category_id":"e4be9f6acce5","probability":1.0}],"reason":"too_few_examples","accepted":"Passives > Inductors","probabilities":[1.0,1.0,1.0],"model_version":"20270102-142147-c51217"}
2fed74870d11c03c96b36d0b4c9df87f	uncertain	open	t	2027-01-02 14:21:48.085671+00		V-5	assorted, see drawing 5	\N	\N	\N	1c1151289ac3	\N	0.003558791	20270102-142147-c51217	\N	{"review_id":"2fed74870d11c03c96b36d0b4c9df87f","kind":"uncertain","part":{"source":"","id":"V-5","description":"assorted, see drawing 5","mpn":null,"manufacturer":null,"fields":{}},"candidates":[{"category":"Passives > Resistors > Trimmers","category_id":"1c1151289ac3","probability":0.0036},{"category":"Connectors > Terminal Blocks","category_id":"102a37883827","probability":0.0081},{"category":"Connectors > Accessories","category_id":"9e7256ea3522","probability":0.0078},{"category":"Fasteners > Washers > Flat","category_id":"908c30145608","probability":0.0069},{"category":"Power > Fuses","category_id":"533868ecd90b","probability":0.0057}],"reason":"unfamiliar","accepted":"","probabilities":[0.0242,0.0095,0.0036],"model_version":"20270102-142147-c51217"}
7edf2c03c8c9824b980aea0dd663d788	uncertain	open	t	2027-01-02 14:21:48.085671+00		V-6	assorted, see drawing 6	\N	\N	\N	1c1151289ac3	\N	0.004728356	20270102-142147-c51217	\N	{"review_id":"7edf2c03c8c9824b980aea0dd663d788","kind":"uncertain","part":{"source":"","id":"V-6","description":"assorted, see drawing 6","mpn":null,"manufacturer":null,"fields":{}},"candidates":[{"category":"Passives > Resistors > Trimmers","category_id":"1c1151289ac3","probability":0.0047},{"category":"Fasteners > Washers > Flat","category_id":"908c30145608","probability":0.0091},{"category":"Connectors > Accessories","category_id":"9e7256ea3522","probability":0.0051},{"category":"Passives > Inductors > Ferrite Beads","category_id":"e4be9f6acce5","probability":0.0047},{"category":"Semiconductors > Diodes > Zener","category_id":"eb3eff9ab868","probability":0.0047}],"reason":"unfamiliar","accepted":"","probabilities":[0.032,0.0125,0.0047],"model_version":"20270102-142147-c51217"}
4e7e90b7b80f25e082489cba9e7683d2	uncertain	open	t	2027-01-02 14:21:48.085671+00		V-7	assorted, see drawing 7	\N	\N	\N	1c1151289ac3	\N	0.004728356	20270102-142147-c51217	\N	{"review_id":"4e7e90b7b80f25e082489cba9e7683d2","kind":"uncertain","part":{"source":"","id":"V-7","description":"assorted, see drawing 7","mpn":null,"manufacturer":null,"fields":{}},"candidates":[{"category":"Passives > Resistors > Trimmers","category_id":"1c1151289ac3","probability":0.0047},{"category":"Fasteners > Washers > Flat","category_id":"908c30145608","probability":0.0091},{"category":"Connectors > Accessories","category_id":"9e7256ea3522","probability":0.0051},{"category":"Passives > Inductors > Ferrite Beads","category_id":"e4be9f6acce5","probability":0.0047},{"category":"Semiconductors > Diodes > Zener","category_id":"eb3eff9ab868","probability":0.0047}],"reason":"unfamiliar","accepted":"","probabilities":[0.032,0.0125,0.0047],"model_version":"20270102-142147-c51217"}
26403e20ae7cd0b748ce26496bf49e0d	uncertain	open	t	2027-01-02 14:21:48.085671+00		V-8	assorted, see drawing 8	\N	\N	\N	9e9da1cca98b	\N	0.00749487	20270102-142147-c51217	\N	{"review_id":"26403e20ae7cd0b748ce26496bf49e0d","kind":"uncertain","part":{"source":"","id":"V-8","description":"assorted, see drawing 8","mpn":null,"manufacturer":null,"fields":{}},"candidates":[{"category":"Semiconductors > ICs > Microcontrollers","category_id":"9e9da1cca98b","probability":0.0075},{"category":"Fasteners > Washers > Flat","category_id":"908c30145608","probability":0.0086},{"category":"Passives > Capacitors > Electrolytic","category_id":"805890108d32","probability":0.007},{"category":"Semiconductors > ICs > Op Amps","category_id":"ecc89ba4861a","probability":0.0052},{"category":"Connectors > Accessories","category_id":"9e7256ea3522","probability":0.004}],"reason":"unfamiliar","accepted":"","probabilities":[0.0298,0.0127,0.0075],"model_version":"20270102-142147-c51217"}
ecf0319991c3324e3aab58014c76ca23	uncertain	open	t	2027-01-02 14:21:48.085671+00		V-9	assorted, see drawing 9	\N	\N	\N	a8fef51a819f	\N	0.013845149	20270102-142147-c51217	\N	{"review_id":"ecf0319991c3324e3aab58014c76ca23","kind":"uncertain","part":{"source":"","id":"V-9","description":"assorted, see drawing 9","mpn":null,"manufacturer":null,"fields":{}},"candidates":[{"category":"Power > Converters > DC/DC","category_id":"a8fef51a819f","probability":0.0138},{"category":"Fasteners > Washers > Flat","category_id":"908c30145608","probability":0.0058},{"category":"Connectors > Accessories","category_id":"9e7256ea3522","probability":0.0032},{"category":"Passives > Inductors > Ferrite Beads","category_id":"e4be9f6acce5","probability":0.003},{"category":"Passives > Resistors > Trimmers","category_id":"1c1151289ac3","probability":0.003}],"reason":"unfamiliar","accepted":"","probabilities":[0.0253,0.0166,0.0138],"model_version":"20270102-142147-c51217"}
c6edb1e0c4e285634c03892ca36100ab	audit	open	t	2027-01-02 14:21:48.085671+00		S1-12	MOSFET N-CH 60V 250mA TO-252 -40~85C	DKY1081-B	Jessomar	\N	8d52974dae12	8d52974dae12	0.9999989	20270102-142147-c51217	0.07972506073253333	{"review_id":"c6edb1e0c4e285634c03892ca36100ab","kind":"audit","part":{"source":"","id":"S1-12","description":"MOSFET N-CH 60V 250mA TO-252 -40~85C","mpn":"DKY1081-B","manufacturer":"Jessomar","fields":{}},"candidates":[{"category":"Power > Converters > AC/DC","category_id":"4471a8dc35ef"},{"category":"Power > Converters > DC/DC","category_id":"a8fef51a819f"},{"category":"Semiconductors > Diodes > LEDs","category_id":"8271677ceaee"},{"category":"Semiconductors > Transistors > Bipolar","category_id":"31c9107d6fa2"},{"category":"Semiconductors > Transistors > MOSFETs","category_id":"8d52974dae12"}]}
4683aa13b2495209fdab877a1155e939	audit	open	t	2027-01-02 14:21:48.085671+00		S1-16	schottky barrier rectifier 30V 5A bulk	XBJ1109-LF	Jessomar	\N	5e0f1ebac4b7	5e0f1ebac4b7	0.99999714	20270102-142147-c51217	0.07836649939366315	{"review_id":"4683aa13b2495209fdab877a1155e939","kind":"audit","part":{"source":"","id":"S1-16","description":"schottky barrier rectifier 30V 5A bulk","mpn":"XBJ1109-LF","manufacturer":"Jessomar","fields":{}},"candidates":[{"category":"Passives > Inductors > Ferrite Beads","category_id":"e4be9f6acce5"},{"category":"Passives > Inductors > Power","category_id":"e164be622b56"},{"category":"Semiconductors > Diodes > Schottky","category_id":"5e0f1ebac4b7"},{"category":"Semiconductors > Diodes > Zener","category_id":"eb3eff9ab868"},{"category":"Semiconductors > Transistors > MOSFETs","category_id":"8d52974dae12"}]}
114cf42a785ca2a7fd600918f3c259f2	uncertain	answered	t	2027-01-02 14:21:48.085671+00		V-0	assorted, see drawing 0	\N	\N	\N	1c1151289ac3	\N	0.004728356	20270102-142147-c51217	\N	{"review_id":"114cf42a785ca2a7fd600918f3c259f2","kind":"uncertain","part":{"source":"","id":"V-0","description":"assorted, see drawing 0","mpn":null,"manufacturer":null,"fields":{}},"candidates":[{"category":"Passives > Resistors > Trimmers","category_id":"1c1151289ac3","probability":0.0047},{"category":"Fasteners > Washers > Flat","category_id":"908c30145608","probability":0.0091},{"category":"Connectors > Accessories","category_id":"9e7256ea3522","probability":0.0051},{"category":"Passives > Inductors > Ferrite Beads","category_id":"e4be9f6acce5","probability":0.0047},{"category":"Semiconductors > Diodes > Zener","category_id":"eb3eff9ab868","probability":0.0047}],"reason":"unfamiliar","accepted":"","probabilities":[0.032,0.0125,0.0047],"model_version":"20270102-142147-c51217"}
18101b337aa749ee54c580ce60fe1821	audit	answered	t	2027-01-02 14:21:48.085671+00		S1-11	pin header 8P 1.27mm gold	FNF1070-TR	Rookhaven	\N	7844d2ed21fd	7844d2ed21fd	0.9999999	20270102-142147-c51217	0.07836649939366315	{"review_id":"18101b337aa749ee54c580ce60fe1821","kind":"audit","part":{"source":"","id":"S1-11","description":"pin header 8P 1.27mm gold","mpn":"FNF1070-TR","manufacturer":"Rookhaven","fields":{}},"candidates":[{"category":"Connectors > Headers","category_id":"7844d2ed21fd"},{"category":"Fasteners > Nuts > Hex Nuts","category_id":"365b8bde6165"},{"category":"Passives > Capacitors > Electrolytic","category_id":"805890108d32"},{"category":"Passives > Capacitors > Tantalum","category_id":"90c8241d243b"},{"category":"Passives > Inductors > Ferrite Beads","category_id":"e4be9f6acce5"}]}
34393887b7c63910968f8d9273992644	uncertain	answered	t	2027-01-02 14:21:48.085671+00		V-1	assorted, see drawing 1	\N	\N	\N	1c1151289ac3	\N	0.0037930512	20270102-142147-c51217	\N	{"review_id":"34393887b7c63910968f8d9273992644","kind":"uncertain","part":{"source":"","id":"V-1","description":"assorted, see drawing 1","mpn":null,"manufacturer":null,"fields":{}},"candidates":[{"category":"Passives > Resistors > Trimmers","category_id":"1c1151289ac3","probability":0.0038},{"category":"Fasteners > Washers > Flat","category_id":"908c30145608","probability":0.0088},{"category":"Connectors > Headers","category_id":"7844d2ed21fd","probability":0.0079},{"category":"Fasteners > Screws > Socket Cap","category_id":"7b5ffedf0d5f","probability":0.0051},{"category":"Fasteners > Nuts > Nuts, Locking \\"Nyloc\\"","category_id":"366138bf06a1","probability":0.0044}],"reason":"unfamiliar","accepted":"","probabilities":[0.0258,0.0101,0.0038],"model_version":"20270102-142147-c51217"}
15b626bd28e89697aec09990f7529859	uncertain	answered	t	2027-01-02 14:21:48.085671+00		V-2	assorted, see drawing 2	\N	\N	\N	102a37883827	\N	0.010687175	20270102-142147-c51217	\N	{"review_id":"15b626bd28e89697aec09990f7529859","kind":"uncertain","part":{"source":"","id":"V-2","description":"assorted, see drawing 2","mpn":null,"manufacturer":null,"fields":{}},"candidates":[{"category":"Connectors > Terminal Blocks","category_id":"102a37883827","probability":0.0107},{"category":"Connectors > Headers","category_id":"7844d2ed21fd","probability":0.0059},{"category":"Fasteners > Washers > Flat","category_id":"908c30145608","probability":0.0056},{"category":"Connectors > Accessories","category_id":"9e7256ea3522","probability":0.0052},{"category":"Passives > Inductors > Ferrite Beads","category_id":"e4be9f6acce5","probability":0.0029}],"reason":"unfamiliar","accepted":"","probabilities":[0.0242,0.0107],"model_version":"20270102-142147-c51217"}
01af7fad0e331333cdd23ccad7f113eb	uncertain	answered	t	2027-01-02 14:21:48.085671+00		V-3	assorted, see drawing 3	\N	\N	\N	1c1151289ac3	\N	0.004728356	20270102-142147-c51217	\N	{"review_id":"01af7fad0e331333cdd23ccad7f113eb","kind":"uncertain","part":{"source":"","id":"V-3","description":"assorted, see drawing 3","mpn":null,"manufacturer":null,"fields":{}},"candidates":[{"category":"Passives > Resistors > Trimmers","category_id":"1c1151289ac3","probability":0.0047},{"category":"Fasteners > Washers > Flat","category_id":"908c30145608","probability":0.0091},{"category":"Connectors > Accessories","category_id":"9e7256ea3522","probability":0.0051},{"category":"Passives > Inductors > Ferrite Beads","category_id":"e4be9f6acce5","probability":0.0047},{"category":"Semiconductors > Diodes > Zener","category_id":"eb3eff9ab868","probability":0.0047}],"reason":"unfamiliar","accepted":"","probabilities":[0.032,0.0125,0.0047],"model_version":"20270102-142147-c51217"}
b83d821ad0b545796290ea61f959fdd1	uncertain	answered	t	2027-01-02 14:21:48.085671+00		V-4	assorted, see drawing 4	\N	\N	\N	7b5ffedf0d5f	\N	0.008006333	20270102-142147-c51217	\N	{"review_id":"b83d821ad0b545796290ea61f959fdd1","kind":"uncertain","part":{"source":"","id":"V-4","description":"assorted, see drawing 4","mpn":null,"manufacturer":null,"fields":{}},"candidates":[{"category":"Fasteners > Screws > Socket Cap","category_id":"7b5ffedf0d5f","probability":0.008},{"category":"Fasteners > Washers > Flat","category_id":"908c30145608","probability":0.0105},{"category":"Fasteners > Nuts > Nuts, Locking \\"Nyloc\\"","category_id":"366138bf06a1","probability":0.0082},{"category":"Connectors > Accessories","category_id":"9e7256ea3522","probability":0.0044},{"category":"Passives > Inductors > Ferrite Beads","category_id":"e4be9f6acce5","probability":0.0041}],"reason":"unfamiliar","accepted":"","probabilities":[0.0335,0.0119,0.008],"model_version":"20270102-142147-c51217"}
5227b09c3af214d59fab8631baf16cf2	correction	withdrawn	f	2027-01-02 14:21:48.14402+00		K-9	washer	ZZ9-100	\N	{"Finish": "passivated"}	908c30145608	\N	0.50162613	20270102-142147-c51217	\N	null
3cc0ce91ee11ef1cb3224d789ce66409	uncertain	withdrawn	t	2027-01-02 14:21:48.085671+00		K-9	washer	ZZ9-100	\N	{"Finish": "passivated"}	908c30145608	\N	0.50162613	20270102-142147-c51217	\N	{"review_id":"3cc0ce91ee11ef1cb3224d789ce66409","kind":"uncertain","part":{"source":"","id":"K-9","description":"washer","mpn":"ZZ9-100","manufacturer":null,"fields":{"Finish":"passivated"}},"candidates":[{"category":"Fasteners > Washers > Flat","category_id":"908c30145608","probability":0.5016},{"category":"Passives > Resistors > Chip","category_id":"d98042c62d13","probability":0.0346},{"category":"Passives > Capacitors > Electrolytic","category_id":"805890108d32","probability":0.0333},{"category":"Passives > Resistors > Current Sense","category_id":"5b04b55b351a","probability":0.0221},{"category":"Passives > Capacitors > Ceramic","category_id":"e7d12f897f41","probability":0.0217}],"reason":"low_confidence","accepted":"","probabilities":[0.5638,0.5016,0.5016],"model_version":"20270102-142147-c51217"}
\.
COPY partwise.retraining (ended_at) FROM stdin;
2027-01-02 14:21:47.322879+00
\.
COPY partwise.search_changes (number, size, sources, ids) FROM stdin;
4	1	{""}	{K-13}
\.
COPY partwise.search_segments (id, format, size, live_count, live, keys, terms, sketches) FROM stdin;
22804bd0-e4c6-4aa5-915f-8a7bf9aa6784	1001	45	45	\\xfffffffffff8	\\xffffffffb00100001000000000000a000c000600050008000a000000000104000c000000080008000000040008000000040000000400000008010000b00000005c00000004000000d8feffff0000010c140000001c000000040000000100000014000000040000006d706e730000000008ffffff04ffffff0000010510000000180000000400000000000000040000006974656d0000000030ffffff2cffffff0000010c1400000018000000040000000100000010000000030000006964730058ffffff54ffffff0000010510000000180000000400000000000000040000006974656d0000000080ffffff7cffffff0000010c140000001c00000004000000010000001400000007000000736f757263657300acffffffa8ffffff0000010510000000180000000400000000000000040000006974656d00000000d4ffffffd0ffffff0000010c14000000200000000400000001000000280000000600000068617368657300000400040004000000100014000800060007000c0000001000100000000000010210000000200000000400000000000000040000006974656d0000000008000c0008000700080000000000000140000000ffffffff2002000014000000000000000c0018000600050008000c000c000000000304001c0000007804000000000000000000000c001e001000040008000c000c000000600100002400000018000000010000000000000000000000000006000800070006000000000000011300000000000000000000000000000000000000000000000000000019000000000000002000000000000000000000000000000020000000000000007a01000000000000a0010000000000000000000000000000a0010000000000001900000000000000c0010000000000000000000000000000c0010000000000001d00000000000000e0010000000000001500000000000000f8010000000000000000000000000000f80100000000000019000000000000001802000000000000000000000000000018020000000000006b000000000000008802000000000000740000000000000000030000000000000000000000000000000300000000000019000000000000002003000000000000170000000000000038030000000000006400000000000000a003000000000000d4000000000000000000000008000000010000000000000000000000000000002d000000000000000000000000000000010000000000000000000000000000002d000000000000000000000000000000010000000000000000000000000000002d000000000000000000000000000000010000000000000000000000000000002d000000000000000f00000000000000080000000000000028b52ffd2008410000000000002d00000000000000000000680100000000000028b52ffd606800410b000ee5ce04e91f1084eafaacf38e912184d9bfb0e3144388859f0b83979f52598b1e1e9441ff0a0a8f8f47dd979051349035a429391b91e0959cc8972b1f93f6a079e8c0b427b2d6a31fad200181a75aa5551cfd83ab5625a62e2c74c74ef796a885d436e974d11fa9656f7ebb91abaaac2d4176bfc3928dc7afd13fdd0be2b0cbfbc8f8aee8a0a1dd71ea56bfe3708edf258509943a824beeead2b5735f9444f12086415af07dbff1d88378ffd39cb6ff261355fb7013ec1059ff4c3436d7dd14582111877c27311e7c3ae6bfe75abf257a7ddc94163d3b2611e064d522b2a245050d34550d07664642446fcb1599f14c31e4709c2d51f94df4932f1bb6c8305111a7096324a98e519d9a236d84bb6d524c999d6c1e5cc659b8b4ade98c2aab5b79202f4ad15c3560c85f3e0d38db2561e24756ebede04261417ff6e7fe84e262ffd623da08f50a65d1b852f109367f788c9ce5840ca3827aac145b005a46067c6ab5ac8228ef307e000000000000080000000000000028b52ffd2008410000000000002d00000000000000000000b80000000000000028b52ffd20b86500001800000402008c1d253e000b000000040000000000000028b52ffd200421000073686f70000000080000000000000028b52ffd2008410000000000002d00000000000000000000b80000000000000028b52ffd20b8d50200828b151e90eb66d85c18b1fd5dab426952a54913ba124ba994d3121858228191410acf1cf3cb2daf9cf2c9258f1cf2c71d6f9cf1c5154f1cf1c30d2f9cf0c1050f1cf0efdebb73dfae3d3bf6ebd6ab539f2e3d3af4e7ce9b0f000000000000ba0000000000000028b52ffd20ba1d030012c8100ea0451dc0a91d6f649bdd2955557d865864df13d6f0bd6f1ce123f28d7d8045fb08f9884f58c23297f105c69a7c01f9c23eb28aaf78f6053ac17acf56f001fb0af9020b004767cc70a0683349101ad5596c1c6f423b428941ea8a807dd530c700000000080000000000000028b52ffd2008410000000000002d00000000000000000000060000000000000028b52ffd20063100008775cad7df1700b80000000000000028b52ffd20b89d0200e2850e19b06b0e74085d5287bf23c495a0a0d9d611c89b0a45b8c6650abf41f801efce7dd39e1dfb75ebd5a9497a74e8cf9d8659ae3c418e1bc589071f0a00415e813c4016415e600e64068c0459804c3b715f00000000110100000000000028b52ffd60110015060006102d1950455507206dc858a2f165168dc99e60686407a1aaaa6a5001250025002600b15e7e6cdeab427ea031588ffd2597d7947e4830dc6bba2f604d96207c83e56b2a7e86510249d1f01b49885583ef082eab883f0046d673fe6c90f5245f619135a13f0fa425bdcf1b1c04af47fdc663f6bb0a85ac3a7ea070b4a40bfd03c5b9d7c1e707ccec0bbf4104d9a57e00846901053a6a49977f808cacca7e7230ac4572af68f96d6959b4b21f6ce5b7a5b957f41f81870b03006a8822c2d5d29d292900000000ffffffff00000000	\\xffffffff000400001000000000000a000c000600050008000a000000000104000c000000080008000000040008000000040000000a0000005c030000f4020000940200003c020000e00100008801000028010000c800000068000000040000009cfcffff0000010c14000000200000000400000001000000180000000a00000063617465676f726965730000d0fcffffccfcffff0000010210000000180000000400000000000000040000006974656d0000000034fdffff0000000120000000fcfcffff0000010c140000002400000004000000010000001c0000000c00000063617465676f72795f6964730000000034fdffff30fdffff0000010510000000180000000400000000000000040000006974656d000000005cfdffff58fdffff0000010c14000000200000000400000001000000180000000900000069645f6861736865730000008cfdffff88fdffff0000010210000000180000000400000000000000040000006974656d000000007afdffff40000000b4fdffff0000010c14000000200000000400000001000000180000000a0000007369676e6174757265730000e8fdffffe4fdffff0000010210000000180000000400000000000000040000006974656d00000000d6fdffff4000000010feffff0000010c140000001c000000040000000100000014000000070000006e756d626572730040feffff3cfeffff0000010510000000180000000400000000000000040000006974656d0000000068feffff64feffff0000010c140000001c000000040000000100000014000000070000006c656e677468730094feffff90feffff0000010210000000180000000400000000000000040000006974656d0000000082feffff08000000bcfeffff0000010c140000001c00000004000000010000001400000005000000776f726473000000ecfeffffe8feffff0000010510000000180000000400000000000000040000006974656d0000000014ffffff10ffffff0000010c140000002000000004000000010000001800000008000000706f7374696e67730000000044ffffff40ffffff0000010210000000180000000400000000000000040000006974656d0000000032ffffff200000006cffffff0000010c140000001c0000000400000001000000140000000600000073746172747300009cffffff98ffffff0000010210000000200000000400000000000000040000006974656d0000000008000c0008000700080000000000000140000000d0ffffff0000010c1400000020000000040000000100000028000000050000007465726d730000000400040004000000100014000800060007000c00000010001000000000000102100000001c0000000400000000000000040000006974656d0000060008000400060000000800000000000000ffffffff6004000014000000000000000c0018000600050008000c000c000000000304001c000000e00f000000000000000000000c001e001000040008000c000c000000e00200002400000018000000010000000000000000000000000006000800070006000000000000012b0000000000000000000000000000000000000000000000000000001900000000000000200000000000000000000000000000002000000000000000440300000000000068030000000000000000000000000000680300000000000019000000000000008803000000000000000000000000000088030000000000004301000000000000d0040000000000000000000000000000d0040000000000001900000000000000f0040000000000000000000000000000f00400000000000083020000000000007807000000000000000000000000000078070000000000001900000000000000980700000000000000000000000000009807000000000000d50000000000000070080000000000004c01000000000000c0090000000000000000000000000000c0090000000000001900000000000000e0090000000000000000000000000000e0090000000000003e00000000000000200a0000000000000000000000000000200a0000000000001900000000000000400a0000000000000000000000000000400a0000000000007300000000000000b80a000000000000eb00000000000000a80b0000000000000000000000000000a80b0000000000001900000000000000c80b0000000000000000000000000000c80b000000000000e200000000000000b00c0000000000000000000000000000b00c0000000000001900000000000000d00c0000000000000000000000000000d00c0000000000007a01000000000000500e0000000000000000000000000000500e0000000000001900000000000000700e0000000000000000000000000000700e0000000000005500000000000000c80e0000000000007d00000000000000480f0000000000000000000000000000480f0000000000001900000000000000680f0000000000000000000000000000680f00000000000075000000000000000000000014000000010000000000000000000000000000000810000000000000000000000000000001000000000000000000000000000000ac0000000000000000000000000000000100000000000000000000000000000025010000000000000000000000000000010000000000000000000000000000005e000000000000000000000000000000010000000000000000000000000000002d000000000000000000000000000000010000000000000000000000000000002d000000000000000000000000000000010000000000000000000000000000002d000000000000000000000000000000010000000000000000000000000000002d0000000000000000000000000000000100000000000000000000000000000010000000000000000000000000000000010000000000000000000000000000002d000000000000000000000000000000080000000000000028b52ffd2008410000000000000810000000000000000000081000000000000028b52ffd60080f95190066ad74205069ab3143866d0a7f4985eec797ffe59b06ce16b419fa1fc10e20626626981470006d006a008d8043e2130804023162c4ab5f8d2844210708514a2194424a21a5906a0da98614dc0621a412c841fd6a8227ddd223a4d3bbe524e93f48d2ab344a2add9a8754fa04a9348183d22b08c1d31c6784860e5043810142c801a501507a0039a45b0b508734403a8d20051a811274420a8d026b215797e7d6f2abb21cbab007725069894e771f251fead8a7b8a70ca353f79cf694993a978dd228abe5eabeb894745279f63494b5a06c710bc2dc85c716ffa98b57d76e2e5e34ee833057978e8c2ccff30442e0150b28561c141f142b3ee0931394a024411e21232328207122ee7f06bef6ff6f95d57e8dc9f893f62307d57eb78f31d644970ea68d6c0f424d58dcc3f6391663eb51c8c7439bd525b569dea5396a6b6f193bd565bcb0c758e1c3acbacc31193364b8f558cc6c311ad7ae320b469d46980c7b4d435991813d656d54a60b6f379b7b182e0dcc859fa5b2e2aae35fc0e77ff16fa2e364fc08ffe383c7066f70b842a77086295c97a111e36b14f847e6ada26c91f05f2c9e7564d3786f9bb7c30575f7d765565474958c8e2abaaf6ef351581db90cc6d449c782309d749e71fa78ffe31c65e958f60580bfa86046a9a2510a1d1003094666dc0111201083080a210429e79c937acb1864db2a36f85cec294bc2caf964e4af1447c44c8fd8015675a0e8ab017da2f764b5ad7bd8d28184e1752368110898f0c0f7e904b10cfbdcd72534762641315a7820ac02f3509188fbbb3dc92bbaf349765f680517a35d426b050df9068eec853ec8fde2566d808689961a043213f723bd0e977ab52f3f2c983e765758d8c02395b257ef60680931a2283aa0154ec67888e971b1228631c916c99271fafa0de1c1956a0f9cafaa35f25118a7439bd553c4c32351e71a5bc83428279cb8afc9f915bcb72f43da3c027a24f49e2c496c7988389baac5896da6b96e9976260beda0e649a3aba6d032d962108814ab4ccfe23491959946b2b763f9a876c2a0c53606a37f1335c810ca46890589b4240b085b8bd75fe789bf5bb5ff2896667c56ad3e16ce6eb41312e9a68694b7d6fff4fb0c796417cf719a1a2957651346ca0400000000080000000000000028b52ffd200841000000000000ac00000000000000000000600500000000000028b52ffd6060048d0900d655463dd05a57d600604ef5d30c0e90a0541692c76134e9148f52210000c9428866321e2829284911560354c0755d37fd9efd6efffdbf7afbf58fbffffbb646a6300038003800050c10c0ab56ab529d2a352ad4a74e9b325d7aab34a96d2d2dd259a345656389c2bebab60265fde9b327cf9d3a73de015d6c91c515554c11c5134d2c91c411450c11c40f3dec90c30d35cc10c30b2dac90c209258c10c2071d6c90c105154c10c1030d2c90c00101b5cc12cb2badac92ca29a58c12ca279d6c92c925954c12c9238d2c92c821850c12c81f7dec91c71d75cc11c71b6dac91c619658c11c61701ffddce76b5a3ddd1cd4e76b183ddeb5c3774421774ad63dd38e17cd3cd36d95c53cd34d13cd3cc32c91c53cc30c1fcd2cb2eb9dc1280aba810103fe0f70e10f40794766ac624998c71030000000000080000000000000028b52ffd2008410000000000002501000000000000000000940400000000000028b52ffd6094038d1300367c7f2330854ecb01c0c0c0c0c0c080266285fe8406dcf06ab8ee086841d5844623cd67893b05700072007c000baada6ab6ec2a202b51299d8caea28bd80a540dd6cab590755785ec401b5951769273b2955c359c0b4ec655921371c574175d469660755bc5d66513d943f6d24dd83eba8d16b598ed62bbaa956c028bc92eb22afbfa48d96810924db8ce66d6010d9329abe936b202d9ca169145c80209ae03d774f8cc8cbce7417d3c143d54617a784f575d9d5c557aa8a22aa6baa68b6ac28d74ef3c3cd49253b27da8912ac354c034c014617a3035983aa6055382e940ca1eaa78e825e78006c7a77b9055b86638293b275f464e85bbd949e942ba946c41d691dd742ddd49f6718d6419b28a6c5bc3e186b5a4a794873eede6a193aa4ad5a4ded3f250c84329d7e70aa0e11072bd3c14c199e8aa872e3cd43d74f2d0c843031e8a78e8873ed34c9551dd6c2f5bcb56a10aa0611251cd6c19a9666722854c37efa9a93ea68de9e53d350f4d7868e5a18d872e1e7a9826de1393621ecab006b8225c0fae0657c7b5e00adb9452855413dbc4d4b99ae9a67aa95a3a372da453757715b695aa24abb86ea697a965ca5015500d5045a81e540daa8e6a4195a03a506dae97abe5ba308d4c190f05d0e0a8f0d0cc431739d5ce4357734d985652c55460ea763e72a2eec29a78130fcd4c1953c94335ef99f09e95f76cbce7e23d01292030022318a54c0f3329f574eef5e69abf25663007c76e6b6b48c6b8724fcd0d4ae615376f6a2f0f15d2c88b6b4bb51fb97d3769f047cc967cef44cd7f8ab83f71edb3b5ad41ca79f9565abde3657f3d3b7273978a9de1defaf64722232efc6eee1382773b12dfdca7625f1dc9b5930c0000000000080000000000000028b52ffd2008410000000000005e000000000000000000007c0100000000000028b52ffd607c001d0600c6d72f2d405796311283f7c604d5555e9353f0251dbf0b789050262470acabb545b70f5e8456ebf93dc257bcce848f2d531f00210024006f5ce3ab671ce316af38c5250ef187abeef0d41bbef0841f1c75829f6efa3e7feef39eef5ce738b739cd599f79cc61eef296af3ce5283f79c9492ef2907fbc63ab77f1265ec453bdd463780a0fe119bc82877a034fe0951ec0938ef4a3177de841077aeb5fa72fd357c057e9eb337a444fe8b51ecfcb7937afe6b19ecc7b792c4fe599bc9107f23c1ec70b000000000b0200000000000028b52ffd600b01d50900869f4a16a015a60ddfd65be6f716dafd85589224535555551d074100420045002f847c47657b1bbea2255c7e055aa0912d50c0c614ae8be641fb02f1a92fa01d74622bf13e55494dbe6c072ebfe5f3d97fae1511546587ee1aae0836f58c48a6883648c4e1970a6804415bce4a8ee67e8fbce0c8536b516e2bb6e5dff6533030eca6293d7bf5364ac7d215420ebcf6bb04855c0a37211b3482a02a9fad685df45f941de50b48d586a91271e45d9ae16c2483f6a8ec8ca722205f76cc2219e741178d499caca1ecf011b4072460e3597756049080cd1e3d318859cf5553ff9c95a1ccacaa2a3d20147a730e99a411e2a5f53979e10e82e22aa00958f191419e8836c80c99c782e88d5ea532941df83c7259d002793aa96a001b74e1ce84bacc302158dcd3302f0947fe74b6e403030035d8f835896166e9646b0a00000000080000000000000028b52ffd2008410000000000002d000000000000000000002d0000000000000028b52ffd202d6901000806060404040006080507040707070403040407040406060509090408030507010806050504080508080604000000080000000000000028b52ffd2008410000000000002d00000000000000000000b80000000000000028b52ffd20b8150300828b1722804d8631cb1c07a020a13c02400042f00c42f00000d8f256c10693825905bebc42a6cff1184ff1aa47bdf5084ff0026f7ae9a48f2e7ae8a07fee79e79c6fae79e6985f6e79e5944f2e79e4903fdef8e28957a7be8ef8e186173e38e0030000000000004e0100000000000028b52ffd604e00cd0600a6902d1c60354e07c01f9dc6aa686dda18633f0c8388a0675ba25b1485143801240026002500cffb7f2b61030ff2cf10620b59f8a754db1890dd53c50ad8f359145884e53f65b40c4338481ade5904d619dce72ada80c67986509bad51580273662ab59928df96226a6b06efe0817502ec117b1c0e9f0b610387e4db72a476407004a2264dfe670deca3083e8fd50228ccb725116d1ba9e9b10548e7d942ec9230cf0c958e4c0781eee1c2b6427bf7525ba549de3db45ae4050c00ed10dec3016031d19c261ad002630e62405799812070afa60070cd05c8030000000000080000000000000028b52ffd2008410000000000002d00000000000000000000680100000000000028b52ffd606800850600e20e29248039690c33938b07ebaf55a4a039d04f9337f694358ce21f31425013d151d9a44922650a55e3006f43320bde115e72998bd7b73c022e859caa3d6e929dcd3130eb353955835a1daf49eac31f5a1108df898990c369186507626906fe5cbceeb0941325cab6efbc45235de84306c30a4cfada12b14f81fb2258acb683cbc60c268af4b7957568a7882dfedece0263b9ce3430effbbe9f90a8a7f3b62fca49d30f4a8503110000a460ecc8766560da9bf922b67a0adc027acf2cb65200439131b36c3bab82d0c0686034069007000000000000080000000000000028b52ffd2008410000000000002d00000000000000000000680100000000000028b52ffd606800410b007785e47a80f2f7b4efc33be6cc69c328477eb57a2b7158545ab0968a75820aef17f9bf43c3a4296f63fe512f77f5fd5d3bffa405742570f5dab5ed5e92c8face0f86abb79072e560e76834307da0826f1868e1b1506e3e3b60d908fcf63b84264ebf46a948494155b6accf587487f6279b8d82519633fc5b8293a150f4945e730ab7685f2d083daea4dd62f499edf7b47cfaee427bdbe43beae2681eafbdbdf4891f8c39f6ae779585784b56764ed8aaf989f3b30c137a886c69204801ef84c17cbe7c401ce97ca258b1deb10aa878fb2eeb3e68cafec19b741b73daf7c890b728b4e5a96568361c8ce7597b3cde3fc8bae1e72d187e7b151375fecc6df011ce52c748ed771376de385dd9cc845df941cb8e634d39733e3b0f9841a74cb442e29f7227deb56fcb478f7cde2f7468f1cc9659caf7fd3c776e6d935402be93c00e70d88326dd6cb12e9b838cf1d9f19edaacba5544bb28bf81965d2d45fb216b041f00131333864eff000000000000080000000000000028b52ffd2008410000000000001000000000000000000000440000000000000028b52ffd2044210200000000000c0000001800000024000000300000003c0000003c0000004800000054000000600000006c0000007800000084000000900000009c000000a8000000b4000000000000b40000000000000028b52ffd20b4650300420b1a0db0e5014c8487c5aaaa2a2889e641f85b06de18865a10583ad832ce4a82364349566bfb6228a1e2c37b7a186f99f3bc2a717fd35b02cef01e430d4ea9c64e8e1f32d81133e0453cc14992cfed54a4dea84a53db1ec2d03324342d52aa51b3478e3cc2e0853af60c00000000080000000000000028b52ffd2008410000000000002d00000000000000000000b40000000000000028b52ffd20b4250300940300000000010000000200000003000000040000000506000700000008090a0b0000000c0c0d0000000e000d040000000f0f0d04000e0500000010005b65599aef0c994d3572857c6f667d2ab39b2c266c7429c35ef29b99e5a97c6f668d1bf8996302000000ffffffff00000000	\\xffffffff900100001000000000000a000c000600050008000a000000000104000400000084ffffff0400000003000000ec0000008c00000004000000f0feffff0000010c140000001c00000004000000010000002400000006000000737061636573000020ffffff100018000800060007000c001000140010000000000001051400000038000000200000000400000000000000040000006974656d000000000800080000000400080000000400000030ffffff000000012000000078ffffff74ffffff0000010c140000001c000000040000000100000014000000060000007363616c65730000a4ffffffa0ffffff00000103100000001c0000000400000000000000040000006974656d00000600080006000600000000000100d0ffffff0000010c140000002000000004000000010000002800000005000000636f6465730000000400040004000000100014000800060007000c0000001000100000000000010210000000200000000400000000000000040000006974656d0000000008000c000800070008000000000000010800000000000000ffffffffc000000014000000000000000c0018000600050008000c000c0000000002040018000000400000000000000000000000080008000000040008000000100000000c001e001000040008000c000c0000006000000024000000180000000100000000000000000000000000060008000700060000000000000103000000000000000000000000000000000000000000000000000000190000000000000020000000000000001d00000000000000000000000100000001000000000000000000000000000000080000000000000028b52ffd2008410000000000000c000000000000000000000c0000000000000028b52ffd200c610000393461326432623038396539000000ffffffff9001000014000000000000000c0018000600050008000c000c000000000304001c0000001002000000000000000000000c001e001000040008000c000c000000f00000002400000018000000010000000000000000000000000006000800070006000000000000010c0000000000000000000000000000000000000000000000000000001900000000000000200000000000000000000000000000002000000000000000c500000000000000e8000000000000000000000000000000e8000000000000001900000000000000080100000000000000000000000000000801000000000000c500000000000000d0010000000000000000000000000000d0010000000000001900000000000000f0010000000000000000000000000000f0010000000000001a00000000000000000000000600000001000000000000000000000000000000b4000000000000000000000000000000010000000000000000000000000000002d000000000000000000000000000000010000000000000000000000000000002d000000000000000000000000000000080000000000000028b52ffd200841000000000000b400000000000000000000b40000000000000028b52ffd20b4a105007f153e13d1cb7f2b339281687d7f70077fa9350e0fe17f0fd6eb3f7f811904086a617f266b7ff58d7fe3e63944657f118947c1814681ead3a7387feb68677f1d81ed33d581e0b8477f1233de0c05637f5b6f7ff3ad7f0c3d7f493903c5fa7f1a0b7f14b17f745ed67f1c4e123c7f6d177f1d259d327f732d7f2875987fc220d602b47fb87fcd65cb198109af9a81f22a2081ea415d777f237f0c3dd26c487fe444e97fd47fef4de0f7fb7f417f7f620bff4c6481000000080000000000000028b52ffd2008410000000000002d00000000000000000000b40000000000000028b52ffd20b4a105008557e33ba815d83bd091a03b5a9a9b3b9186c83b926bf73b7f6adb3b1f8efc3bbe9da73bd5faa13b29b0e23b7362b93bee4aa53b0e95d53bcf24c53bb93aa73bc471e23bcb09c63b6f7fe63b2dd5ca3b5995aa3b6adac73b286ed03b9cdce53b6194d83b6276a33bda92d63b3bc8b63ba956c33bc906b23baa729f3b7d32d93bbf13c73b6cedb73bbc3ad63bee1fc23b339edd3b5281a33b1f5fdc3b5c56b23b8e0cd73b0f58d63bd315e53b80ec9f3bc572b73b000000080000000000000028b52ffd2008410000000000002d00000000000000000000b40000000000000028b52ffd20b44d000010000001002f0a6001000000000000ffffffff00000000
\.
COPY partwise.search_words (version, vocabulary, learned_at, learned_from, unlearned, guidance) FROM stdin;
fa7f1a76-7b8a-4518-b91b-33944068f34c	\\x86a56c696e6b739386a776617269616e74a3626c6ba4776f7264a462756c6ba76d65616e696e67a462756c6ba46b696e64ac616262726576696174696f6eaa636f6e666964656e6365cb3fe947ae147ae148a4757365731286a776617269616e74a3706c74a4776f7264a6706c61746564a76d65616e696e67a6706c61746564a46b696e64ac616262726576696174696f6eaa636f6e666964656e6365cb3fe851eb851eb852a4757365730e86a776617269616e74a27a6ea4776f7264a47a696e63a76d65616e696e67a47a696e63a46b696e64ac616262726576696174696f6eaa636f6e666964656e6365cb3fdf5c28f5c28f5ca4757365730ea56261736573dc001883a462617365a563686b3438a4776f7264a466696c6da4757365730383a462617365a56665763138a4776f7264a3726573a4757365730283a462617365a56665763538a4776f7264a3726573a4757365730283a462617365a5666b623130a4776f7264a6736f636b6574a4757365730283a462617365a5666b623235a4776f7264a6736f636b6574a4757365730283a462617365a56763703536a4776f7264a2646fa4757365730283a462617365a56768613735a4776f7264a46d6c6363a4757365730283a462617365a56777663439a4776f7264a4616c756da4757365730283a462617365a56778623431a4776f7264a26163a4757365730283a462617365a56861743438a4776f7264a4626c6f77a4757365730283a462617365a56a68753637a4776f7264a3686578a4757365730283a462617365a56a68753730a4776f7264a3686578a4757365730283a462617365a56b736b3236a4776f7264a3726564a4757365730283a462617365a56b787a3531a4776f7264a57a656e6572a4757365730283a462617365a56c63683432a4776f7264a474616e74a4757365730283a462617365a56e626e3731a4776f7264a76368616e6e656ca4757365730283a462617365a56e70703232a4776f7264a3686578a4757365730283a462617365a570676a3133a4776f7264a57368756e74a4757365730283a462617365a5726c613131a4776f7264a26163a4757365730283a462617365a57276723538a4776f7264a87363686f74746b79a4757365730283a462617365a57377663239a4776f7264a4666c6174a4757365730283a462617365a574616d3733a4776f7264a3736f74a4757365730283a462617365a57662653436a4776f7264a3726573a4757365730283a462617365a57770613534a4776f7264a3726573a47573657302a5776f726473dc00b6a3636170a172a174a462756c6ba4726f6873a47265656ca466726565a46c656164a36e7574a3726573a364696ea9636170616369746f72a3736d64a87265736973746f72a2746fa3686578a564696f6465a3736f74a57363726577a4636f6e6ea36c6f77a466696c6da5746869636ba26463a47261696ca474616e74a3636572a87363686f74746b79a3757362a5706f776572a46d6c6363a9636f6e766572746572a163a463617365a4676f6c64a3686472a6686561646572a370696ea8696e647563746f72a6736f636b6574a178a57a656e6572a7636572616d6963a466757365a46c6f636ba76368616e6e656ca4686f6c65a170a77468726f756768a477736872a26163a4616c756da162a762617272696572a3626c6ba26368a5666c617368a36d6375a66d6f73666574a16ea36e706ea672616469616ca9726563746966696572a57472616e73a8766572746963616ca764726f706f7574a4656c6563ac656c656374726f6c79746963a8656d697474696e67a3686665a3687273a2696ea56c69676874a36c696ea46c716670a3706e70a3726567a874616e74616c756da3746874aa7472616e736973746f72a3696e64aa72656365707461636c65a3726564a8736869656c646564a6776173686572a3626974a56272617373a6696e73657274a56d6963726faf6d6963726f636f6e74726f6c6c6572a56e796c6f6ea474797065a57768697465a5616d626572a46475616ca3666f72a56f70616d70a3706c74a3722f61a57473736f70a27a6ea5626c6f636ba763757272656e74a364666ea3657372a5706c61696ea6706c61746564a573656e7365a87465726d696e616ca47a696e63a4626c6f77a2646fa5677265656ea36c646fa36c6564a473686373a4736c6f77a3736d74a4636f7264a26662a4666c6174a3696563a56d61696e73ad706f74656e74696f6d65746572a3736f64a77472696d6d6572a47475726ea4706f7a69a5732f746170a3736372a361646aa9616d706c6966696572a5626c61636ba46275636ba66d6f64756c65a56e6f697365ab6f7065726174696f6e616ca56f78696465a3706f74a3707463a371666eaa72657365747461626c65a57368756e74a3736d61a47465726da3746f70a47472696da462656164a9636f6e6e6563746f72a464757374a766657272697465a869736f6c61746564a26d6da46d736f70a56e796c6f63a36f7574a3707375a4736f6963a27373a9737461696e6c657373a4626c7565a5737465656ca161a4626f6f74a4636c6970a164a672656c696566a573706c6974a673747261696ea6737570706c79a468656164a370616ea473656c66a3736d62a6737072696e67a774617070696e67a86173736f72746564a9636f6d706f6e656e74a764726177696e67a470617274a3736565a57370617265a475736573dc00b6786c6c64615c4c4c42403e382d2c2c2b29292827272323222222201f1f1d1c1b19181818181817171716151515131313131312121212121212121212121212121211111111111111111111111111111110101010100f0f0f0f0f0f0f0f0e0e0e0e0e0e0e0e0d0d0d0d0d0d0d0d0d0c0c0c0c0c0c0c0c0b0b0b0b0b0b0b0b0b0a0a0a09090909090909090909090909090909090808080808080808080808080807070606060606060606050505050505010101010101ae7061636b65645f766563746f7273c54200c92d5830f5add7297825b32153a950b23526f42c4db230af913453349bb5173393b2dd247127f4abd82d5631ea2eaf308c2d8aaaaa2da12c5925bd304eb521b0ceaec9ac70297132b4af122ea7ae512dd6a23b3253abf4b31e310ea74a2841b0bb2e1fada3aed22cbfa5dda53e3337348d2a5facfe1c132d86a969a8733103b460ae18318231f830862cfda9bbaf892dd62e462c8031d7b115b12134f9ade62fc62889ae83338fb137ad0db4722919aa74349329a230ee31342f4db326b3ada9543369259ba91aac5f2d27a34e346f309cae4a2b21a91a32e728c81d002efcae63aaee3052253a2d9f9c92ad87987fa9762f6f34e5258fb07eb271349da2bdab0ead83b4dd321ab45db1cbb06a2ac2b280353bb0722f17ab1b28cfb1cfac91acb13319b5e6b18ca6fc2c892ae2af263149afea2edda768b0f632d5303cb10f330db2b530ccac8b32e931172e0334ccaef0306a298a2efb28e4ae95aa7324bcaf0bad4bb326b079b0deb04431a8a3cd309e26f22b43b22032152e832e44abbfad9931963021aa8eac6131e3ab13b1a2ab80262630b9b1b0af4b338d322fb3223182b15dad982fe3ac5c288085132efa3390ab6a315933a228a7ac483421b4c38d6fb01baddb222f3036b2fd28d7b1caa6382ba42165ad42b04f326aadecb10db4dd3421ad56b41e3302350c30c8a9c32f862b8630802d03b4d4287830d7af082a66a10b2f11b477355025572ead317aab30a8e92c212125adc72ca33311afee2e4530c3ad38b23ab16c2a2b24d12c6e2dd52f3d2a04275dadb6b14d2db2acde29ee3587b53fb504322f2cb09d4a9c6e2a4da338267c943fae372e2f2dcbaca1a15fb1fb9e7d146535492c1b2dd8303daf07a38c30c631fd2d07b031acfca5ac30a0addcb49daa64b426a69c31c8aa38ace22b78243f2cc1317faa492d9aa6112a7934b6b55bae12316c1b9faea5b02f2f0fae119f3a2e25b0ed2f0f181db16cad21af712ec8ada735dd26012a962e7db0ddac6d3142285431f1b239256b2d362868aea0b1d4ad86b6c02332a82226202c16305eab282efe3392ae7b27c6149b1c0b2fdcae1b260bb0a4aa30aec5ae1faca92b51b042b1ba2ad135d22e7eab452e76ad83a9013153318531202f543312a63fb068a50731a92e50b104ad30ac2cb173b3c8a98f3586349caf2c32efada12d57ac7827642d4634032d35a148a6fcb15829742aa2a59a29e72f17a4b02f4b3088ac53282e30dcb1532efb2dc1305eb2f629f72f45a58530cfb26fac01ac3dae0caefe31ca30da2a6bb3c93351a69d2bb2a572b46fa779b629b206b4adb1f4b07630ba293a2d233168b09fb02cb1ffaad42f9fad94a4fdaf652921b0e32339307731fcaefbaafb2d16348ea6652b0bac92251a2c772e4c35f4261231323208a605ad903059332a2d1fb457b0062800b328ae75ac63332830edae0f32f2a8b7aca9ae2fb3bf2e93362a2ed328fda4f8a69f2db728eeb1b0309b3492adfa26e91d43a03122f1ab3e194c29aa332231a1312eb38ba342324f3212b00ab284a795b05d2e5c2f4c3133a859a81634cb2ef89034b0f8b19fa2d2b211b3679e4eb3dba91836452a322846ad7d2bc9a729b1a1adf72cb830efac2f24fba778a19830a3300625bd2bf3a3432afeb08fb1d53056b5d0320e198588d6b019aa3cb1b3b3b9ab0aac8c2622b1e3b365ae2735d525862fea3043ab7a2d45b36d2e9cb46c2d8caf4c323e288226c127d6b37fb02faf23308f298ba3a1a647a549b1562fb8a58e34f5b10e3200acaaafc69fe8adb8accb2091b22324b9aea42ede276fb2c2ac4e2e9934fa29271e65a88d28c82decadbe27ed310cb3e5afeea843b57e9706aeea3074341fb2ba2533305f314d345bb47c9d10ac02268f312aaf25ab6729039ad52cd42c06b2fe2ccf3101b409b1d5270aaef6a665adf0b2fc30c3b3842cc62fa6af25af3fb07c1d922d4d32cfb6283569a127b36b2d15b2a1a8a0a9303395a36fac3cb29691ce081631fb2da429d69da3ac582f5aadbf9e47aff1a214b1ffb108ae152c69af97ae6aad7e341e321db0893176afc6a4173342301c314e2e5032771818b05b28b6301832b7b044aca7a945b2f1b4472711359f34a0ad902e6aab252dc0abb82d0f2cba2ff9303dae9cab62b1e8a8d2a91fb4ce30cbaad32f3a319228692caaa606ac04b0aeaea3ae6c2f45b4f734c131e8a7b92dca29baad349bccb4492d7c2dbfb383b04ab13b2ebf314630f92ee5a9f23078b3142998b2202d8aae0932a7a7cea1742dc9b4a6a5492af930203038b2452d36b235aaec2f05b11e2c0e2a0eaee1a97c2a47b13aa9d6b1e4a6c62752a41db2bf3331a99a2f3e2a19b49db41422b1a7e22e043150b42e35732aa1ad4eacdcb224b2be298833c8aa3c318a27a21f9e2fc63380b0b49f35a860b0d924e52d41ab642c4dafecac6ab05db45fab9e2c61b0afb0d7340c30ecb4cc34d1b12baea92d03ac6c315331a3325b2e5e2c0eabb59e982cb82cce299cb4aeaebdb1c8206331903359a1cf2f97a61830e0ac4c321c9d96b1252e09a773a469b02f22f32ffe2ddca703b03bb1692a15aaebac382d8e210b317bad0db4433064b4e53146ac59278fb256204cb2c1b29730c6a6b0aa9eb219b1c31c7b33beb0ff310c33902eac33b9a94733d8b1713255b043300e9c822dd7ad33b077b0eaa4f7304eb420ae2434edb1b02dd90f6932b52b16aa97ab7521112edfac052b002ee52ca69c932c3e31a4b562326b20a7b0653337315229ac2c3931602674b0e721dc2828323928c3ae112990a9fdac49a66c30f2b290a30eb11bb1012f0fb077366e2dd3a0abaeb023f52e75b107298c276b34ebb1fa3196ae54b26a2931a971a96c2981b2b22dfaa9bc328e1deab318abed2e8e335831f12e51286cb0742ee3a94526213108b01da53aafb3b4991844af262c523463b27f2ff4205c33223408b29bab5b2556af39ab1e30e3b0672a262c833499b048303aa4a9b13c1d2eab47af12aa87b26ca900adaf2c97ad50b47bacf92e2d34572ee429a9ad88ac892d8ca7572682308fb181af03b1a1b501a406aca330b233cab18130e72c2d31883495b241af01355bac95b3e9314231ef2b70a4f0276e30211f1e28a8b238a7652e62240c290aaa2a31c0b1bd34062f90311330592ee1aa1231a0ad11ae13304d3168b4542c6033dda0a9b1d5ac6433b82f6a33b72befadad2bda2d94aea6b3b9a098a8002edeb2a8305631bf9e90ad11a9fe2fe225192c04b1af30a232fcb219b20d2f3aac52a857ad82b0b62b67b3d128e7315f128d2c9ab14f13ed20cf2f76b6e1305baca4b254319bad9630aeac5631a92a13b2eeb4c4a55cacb9274e326d2c1e2dfe293bb385261b3195b2cb306d2ca729f829a51ccfaca8afb32a3228a83066aed229a3ac732bda317cb66a2e61aa66b20a357530642d0a2b902a829e4632f4b24e29e83033a45bb12aa357ae68b162a5d32dfaace42b45b04db4682c00b3fd33b0a65f32352d2dae5724fa31bc2c30b2ffab1da9cc3295af1cb43730b8348baf5f323ab222a65d32caa47bae291e5fb09a2d872887308332c12dd3225f34efb042ac36b12eaf97b05ead49b442a92eb13ba49d2d5e2c8facc1aacf2d4fa212b479b139306bb548b52332002b39abbba20b2c3db13727301ba3ac471fbaaae9ae7aad112b5431c69da234e82ea6ac8c3130b23530a62d77b14999b9b46321f630c63024accda8392c50b5b82dbfb10c2cc6ada0316d2bbb28a12f06ad028ee22a53325aa7c82da72c0cac8dae00b1452a181d49ab942c10a2e230c0a9dab39e2fc0b3db3129aeea2471b4d8222eb21ab3fe306799bba9e4b130b28e1b8e3384b1f4303b33ac2ef53240210f358fb2be30d6afd82e5c21902915b03fad0caf15291831f02bc231232cd49bfd32512d4ba83b2d0a2fd32f042d321daf271baed02256ab74306a3076aa563446b6edb0152be72f6932ca32df2da8a934ac4daf51267cb49997e2a743b338ae33ad7f31b89cf1b10fb259b03fac1dabde33493438a7a5309831a4a6b8a8ebaca634a72bb9af882efc9b0b3261a9291edfa9e031a6307e2c96af5ba82330e72b92b482a828b3891416b07f2fcd302b9841a5b1316f32fc25b5b1eea698b3e4b26fb55db030b23d22123081b0d4aaba2a522fff2b55b41eb05b35aaaebbb3e1323132ce27bdaa192c4930372808194bb33a9dea2916a4801c2ca42c3298b1a4346c2f1331c9308f2e04aa2c303bad93ac0b31082fc0b3a62e4832b418a3b28cad99328a2d0b338a2e6eab34294b2df1aeceb3c4a42caa1e2e51af0a30362be1b07625e9a8ca2be1285dad67a12cade331a01b7eaa7e2d76b0182ec5acb02de3b5ed2b65b159b46134e22a282325ae49b28ca9263523b34932fb311829302db4aca53248b31a2e6faab92d922c0d2585b3c5a844b2ff2d7d2cf1b1949dc7303cb12b31fe1ddb270722b1a8a8ac4eaffb2e562d3530d5ad0d9765a7512df02e3eb7f42d08acfab22935ae2ed727d02bf508b026ce32f6b1ce2c3c32239cbbb12e2a30a890b09b1fb82e08aaff2787b099b4e32f83b22934e2a10c2f90b0c2af382df7b1b12dfba3cd2a6caff62f0d3597a8f534ad290a2d3a33faaa95afb6b0432e00294a2f143226aed835c6b185320727562118a4d1aa872d9b2793b3d9aaadb3b22c3b2a63320aae98340aaf1829efac3f299e94a81fa9ae662c682ed09c902517aaedb08c2f598538adea2fbc8d472f4fad0bb253325cb5b73128ae4828e9b107aec1b25ab4e92da62587a87eb204b32aa706339aab36336a32fb2d90332aaa543315b24d32e1af4f2f2b2b822c3e2468afeaad330b2530032e2cad8dadc82f37b21b28072568302cb1f731b83496aee9348ea81630dd32bc15ceaf6bb08127872aef2d1e334224bd358ab0553350239c2a072645aaf12e97a868b321b081b1b02d8c293d3126a88634a3b0972c05af082dd02c6f2c42a3803000adc0a8803004b21f307326092ba5a930311a351fa94b3517262730cd329d2067af3dadf22f7f29c92d6932edafcf35dfb153300028b82a9ca8bfa487303ba91eb46ead2bb3832c3f2f7632bda9133454aacd2ecba55d2cc7a70d1861af66a6102e32b059ad87339ea8c4aafa305c2ddc3303affcae7aaeef304f2ef5296e2e9099a717222e22b51eb099aa121ba4a5ea33cb257aac5fb3772e08318d2c4aac51ab14b4502c34b42c2fbaaea4b2543182b13ca935309133523476b027adc120c92e2babff252bb01ca81db184b416a9d12d5fb0b2b16434fc30eeb4a73422b2cead1f2b31afec300f3190320c2e1c2c19abf3a5322a872a1c2ae2b4a4ae27b226a67d31b333e7a1b72ef7a7e12ea1ab2f31daa5c3b1ce2db39ce6ab8eb02a29712e2415ff26b3af28a803b265b45bac0b2a39b05fb0ea34fd30c2b47c34dfb163ae662ee4ad583192314e33b32dbf2c35ac8b934a2d6f2c692a3eb45dad13b2c7264832fb32f3a46f2d6caa4c30b9a9c13100a372b115309fa8bea845b0c42ce1a7bbb52f2df931ca3071adb634dfa01724312551b19fb07221f12caab15031df319c2121329522362b082b9bb0c92bd02e67afe625a1b0f1250d34712cf0a8d9a8039929b69eb28bb409ae0b1ca232b4ae10aeee2cb9af2d2cf3273aac7a35bb292ab2eea38c33e0ac56238b30ea9a4b2c4b2d8cac6aa6b9304c26f5a520a0d124df2f562e9caf5ab01fac84af58ac03308d33c2afaca4e8332b3012a0c7b3d7b173b0deb42eb3c9b386af38a59c2fcaad0eb1192a5a2d4b926db4faaf06b150a7a5a4cf2c3535111c462a233024b1293054323b21d22735a1c9b2a694cba0c22fa8b4153207acd73060333dadb7a6042c03b33023c6a80b308a334c26d130ee2faab436ac942ef2a1892c9f317cb2dd3090b238a654268a31f52f6c32532d43b072a463adc01e10afad2c132c9b30efb1a0acf630263388a3fa2a99adce27f12c032e1f35ca2c3131b231159bffb13f2dbf32842ea2b41baef42d4db2f3ae59a83534543243acaf3198a2822373ae37b0bd30a536931d81a9e62545a7b52af7b03e27bfb1012da22fa824e931f9a2e2aab32fbd2d05b202271ab0012cd5293526f9b38c3415b09e2c5898c4ab04b4bbaf242eee303c3493b53e32f02de9adabac08b51eb1d9b0e2318ba904a114af52ac20307331f1ab32309eab679c90298430280f9428f2ac2badf82e4ba703ac5a2ca7a43c31f5acafb29731ccb5aa33c8a6ed211bb285a831b3efb1492c2b23b6a474b363b290a94f3329adf4321933722d70324ca80b3251b1af32ffb0602f87a37f258024a4b018af871d6b32842973b1952d32b155aecc28aeacf2314e308bac51a87429fcb3a42154b041a940a506af13b4b03419b4192c5a2f11ac92b4dea957309525132f28b24235b52a3aac0da446b135b129b1ac3208ac40ac80a87da2e729ab34e6a60ba7d49e25b2f1a0f52db12971a4edb040b15e303f25aaabbe25f11d0e3046ad51b27e2f5ab4bf3200a4d1a89bb2b4a80cb26db3842ec0a8f9abd0b1b7b31ca6e83133a55a33a632ae2ec133c5ae43342ab30c332eae9b2f0e99d02e2ba859b0bbb067298530f5297bb019af90ad112e21afabaa5130bc2ea4aa2d2b5a30fa33e2ab1b3161ad5b2d3e2ebd30ed32aaad74337d2cc6a4f8a7bb2f5135b529f8b49db0052b12b430a06baa0a2c2331aaaa45313b2899b1d2a898b4e02ad1352929182859a8039eab3579aeefb3af31cc32b32c4fa6c8288e30aea00e283bb26e1aad2f269819213ba831318cb19034a92a6c31ed2d122d32aa1d31fbab32addd30643283b4d22d3133c9a5f2b106aee132492ef732692d91a8f328ca2c45ad76b24e1c56a6412e2a33942312164baa7d34632ed1a825afed296b305db127ac28308835a8b39f346eb034a481a51a27899cb230fead16a713a42b2ce72c4e9c742079328db42eb153b08820ddaed02401b5fcac0cb21b2c4a2e702c19aeddb3d82d07adf3add3b003ab272e742fb1acd7af31b1772a14a935ae5d2e8fa7e331c4aaf3b2942fdbb24e3153acd0283ab4512b34b272b372316425c2a408b245b011a75032b1b125313234162e5532dca4ac34dab258319eb0b02cc825de2966b0efabd7b0312c2b313e30e5b57eb54c33b8a180afbb212d254ab1a8a6442422a657200aad9ab06dab23ae6626572e9f34ae2983aefc2fcdb21a32962e20b0ac2605b596292e2bb82c23abf2a9fb2db7b4522e09b20fa5f6b0892fc72b8ea62c2e572c442ec01e8a326927132a6bad5421ebb000afdbb048b2d6a8609ac7adb5b273350e31c3b44e351bb28eaff72fb1a8cf2f092c6b342f2c472732a8639a3c2e00291a2e1bb4beac9fb139a9413054341a29d12b3ba71e3038ad4431e5a768aa992faead74a8dbb1a22e11b452a4acb342b0282a51afbfa687ab40aeb2a6722bf9b06ba9a9b06e1ab629b59a28b15030312ed82c062a87b499b3a9afa0ad00b0ba27dcb2c03256af99b228aab3b056ae9531ca34f895ea3123a89830b42aaf35bdb10d2a92ae10a8b1b1b8304d31522550ad4daee6a7792c163159afb1332231feb06da9ae2af5a7232bbeac0ba4bdac43ad7a2d7a3260b11f244eae452a02acd73056b6fa31d52f95b14b32afb04c2e65b39f1b2db3d9add1b5ceb12c241ead9e2c081e5fa5ddaeb2b147331932872108b090a919ad2c309e2e6bafb02ecc31feb049aba32e1ab1522766afb9a32d2154acf22aef2f52998daec4b19a3010a5e62ceeb5f832292b92af7e2e28b0132c02b232a4d4b21cb10cb7f1b297a973aa802c9225f42db6a7492f77b37aa524b27fb0302914addca9ca2105af52a21b2d9fb0dca8b9b021244c2643a55ab3982dca2ce1288a2984b48db336ad6caa4baedf25f0b2c83230b0b9b13eab6ab101b10532e334411db132cba84b31b824f83561b1ef2352aeca28d72f3fb398a3e5b3e0b1bb2d21b0cb2102abcaae1bacb02eafaeada799ade49fc2a504297bb205312e2e362a4b8504b447b168af84acf4af1c2e76b34a3327b023b2bbad00b13bace7300b358228bb3152a86031641d8d35a1b27729bdacdba1c9327caf07311eb0699cc63145adfb2860ac7fad89a8b62ca9b3aeabc5a8479e0328e7ab90aecb3242ad242e46313dacbeb4f9a42fa62f29792d8ab53d36852753b24eb030b57ab4ea24073080a9fe19c62e4d2b322c662f392429a67114d4ad48348b2767a26e326732f9272f2c412a01315634871f0aa3e731d03499af653154b0b80f2bacb3af82b02d3171aedfa4632fb72d6f328e2d392d6c34feb165ae1b2502aa09b17f2c74b081a38fb23f8cf730d631bcaea2b3cb2e50a559ae9cb28332f8b534b55d32442c6badaaab021472b3392dc1283dafa12621ac3cae88b03821dd3160aa1133b7297dac513023b2bd2db32d3fb1632cd5b261aa452a183181af85b0491883b4e9308cafcd2c26b21c32c22d72291c95c3ab542430a40732c92c16aa263088b1b82c862eeeb0a5311f26c504c61e2a31efb0b8af6caf5f2e1ea297af7ab07c31d7acd624c330cfafb9adcf293ea819305931a7b621364b3156a7ecac7ab42dad98b0683402a6502eb5272c9b92299431512e07ad85ac17b1d728ab2f2c233ea0d3af2dae102f302734a9002910a08231c3b034b4f730afb469311daa0aa3c4b2139f20b26ab34f2d78ab65a512b371b3cfa46b348aac4630c231e2270533c5a06033feb3af3062af69310428232ea8a899b1d7b031a93e2d54b255b02a33a4b2182d0829ab32ae286cad362248a2932dcaac572cc92e54309a240728f93216b5d7304fa388b155329b3084a21729af33d61666b3f92d209d16326827bba904aa10a6769d73a81e30f2b1d5a4e3b1faaf2a30afaeae36f52e89322e32fcb21d26662ef430972c57ab262c00334aaa64b48930c0338ab03b32b8b14630722df32493b0f8ae29b327303da80f31a13220a8deaaf830c6b310ad0da052b218b1ef247db00a2f6ab38c263c28a730b11f98adf13048af40b04cae89353a2b87b1fa2997327cac3ba05629b5211c30972e29b03717453111a8cc276aa902a86a2d4930b8b080adeaa83bad2cabbe32723444a96d2878331730d32463b3a5b199b1e5b4e9b182b3e2b1db9d8b3124aa6bb1932b992edc223fb290af29b04b2917acc52c57b04629e532b8a20730c1a8b1aa112294af11aaaf31a0b49835782c3327a2aa65a4a7b294ad7db2102f27a541b4fab2c2acf52ac731aa2e0932df2dff302ab1c52b1aadeb31f3ad8d308aa47eadc2302cb564a1112c94327d3069b0823309b2afab412eceac93adbe292ab187a8902cdbb0bb1d6daf7bb0da2d4a235bb0463231b09b32c7a918b32fb5fa2470aad433a4323cb41933072a60ad591e50b13ca480311f337ba9d72d679d41a23b34f728dab1fda8cb2853af672319a4329ec82c302f1e3077afd8b09fae7733dfae23b48c2b9635c7b17b2e73b28a252d2d85aac0a6292c21ae252f1d30d998f32d83300fafa53272b4fea095b147b234b125ad72b2412f6cb0b0210230ee2c9eb0aead0a30082d36b311b474b050ad03b36d2de63174314db0f8ac9ea41029e431e92adfb43b2ade3178b1c8b225a72f2e0e308932a029043423b00b13ad288e2de6add6342a2d622d11ae5f30dbac42aa47b019b23ab27f3029a05cac97b046ab0ab559b0c8afc0ad182903b0392d0daa063201b17f2d5a325a201831bcabf8ac60ad2ab02aad1e30b4b30f358b2cbcabfe8e342fd0af62ae23b27c2c7a2c36b4dfb1a4aee52e2730cd2fd03321294d333cb0202e0bb1ce2d7ca82c2fa5ad68a7e0304bb5aeac2f1cd132f8b104b0083494b2b82ac718d832722806afb32780a1942c00af4f2c6130cb2eea28d12a993223b3cb31a31d53b15c332230b22586279a33a32822b2132c39264432222c1faab2a153289fa9baa59431f6b3b1a68db1c4ac573038b0bb36292f1bb414326531692896ad82a70b2dab2f8e2e99b1ba314732cdb198b07b3042ad169a88ac2ead71ab86b1a419122f87a60a216ab05a2ea224232e5eb6203488266daefd30deb00b2d0db2062e3bafeaadf0b5c6b0a9ab0c24c8309629042e3199982f37afb2338eb15aacda2d9facc2ae862db1b19a24442d8aae19a84cb024af552c7e29c0b1003281b0c331c2a4a3b33cb5f29f21a52b34b13192b24f332e23a9accc2033b22dabfc319e334ca0ec2eada3c7a95e34f91b38b17ca63e2b2eb131b47bb0d432abb13a2a429d5d33c82cf0ace39c0c9b502c1caf0c2a122fa330dd29512c76321bb58831d6a3a8aefa32d22f831d2e2b2233451d73b3492ecba67131042388ac31a51caab6a146a8ac2f5ab1329d04b107b04b30c2adb336e4301d35372a22b1a39d3133d7ab3ca69a2d8ca5752efc2ed3ae8ea03831f5250b9552ada5a573300c2f1bb13aacecae27ac47af733184341da97728a533eb2ed30f1eb491b07fb266b4d5b1f4b2d9b29ca2f32f3caf26b0e12eae2cad1c2ab407aef2296630b626149347b099aeea2e658951a91f2864a19331aeae8db45f2fe5b4a13187aa1cabc8b3009d04b1e6b2272b24ad5eaecdb200b38ba60e34aead3930e832c12b7d32701d613409b3a230feac8d304528e32d6bac20b101b0c2a16d30ae2ee4aedd33aeb0dca4862e51af92aca8244db22aa52d2f56b092275cb079b0e32d1c2597b0de3077b0353292a9bcb38bb5382c33a3c633a13349b4e432062af2a51fa43aad1cadb131a4334ea6bd2f2b25dd970b346b2bb3b04324cd2b0bb0c19c902e55a9ca1eb1ae51247a300e3066ac823077ad812a81b2bab40d30c1b436305799512c4cb28fa3f5b083b14c2ee8a881285cb493b4afae593437a8f92c6230c727fa3053ab8431bcb2e02d77a59c3458285e2ecfacafb2d5b0e2a892286097412f5728bcad4dae5eaf851d6a28c9ac902511ac9a312eacbfb07f2ce5b4943056ab1c235ab57dacc4b293b3383075a98f9f7db086b3e7222f34c1af1e330234232f743266a34432ebb2482eacb0a43117a8762007b078acc2af5324863021b69b30c7a8953162aede2a6731b2a89131ffaeacac78aff09fcfaf8c2bb92c2c32773130ad99a0632d79ac3b9dbbb44e34fe201fb232af1ab0aca489ac45b08334fb2d822ea92faa292330032ee8aa321c82a8e4b2e8adc5b34d301e30e4326b2f113139a7772bbdaedea9192ecb286cad0c275da4ac2f3fb3f8afa02f9ab48c29f5ac7da208b404a8ddb336b4e7a46e2d8c24a7b315b1e7af1b349aa19e2abf21c6ac21342c1cd0309ab2d03010b1bc344e2dbe30382de8b208b0d6a2e123749daf2b0bad14a50eb2bcaa75b059b2f8ae592848acbab1f733ab2e4cb47f3515ae2c9e5f30f3aff031da2a1433b1ac1a2bc9ac18ad6d30de2b7a9a0bb4e1aeebb2af2c4c339131132a782e14ade031f8ac0934faa8d8b18e2cf3aa5ea5bdb1efb0ce294131e42e45b0992c39adbe2bf73241af372f7a3082b121b217aa289dd2ad58a783b045291eb18ca78232c7b1f01a15b032a918ace43125b5673472aa45ab012d7fb2e5a008b40125ffb064ac58b5d0b3ac2875a00531472df43076a884212f2b35ac912846b0c9abe9b235b31ead1b2c14b0dfb1c43443306db47a34a6b153adcf2f5badb331cc301c346f2c4d2366ab8ba6612d952c881e9ab494ad31b2c3200032e632b0a3e52c55adc12e65ae6b32812557b0db2eb19924a2fab1d42b26b28b1a8bb08526cfb01c262b2b66310cb36fae0e31b733df21422d59ae9726d6294e2cb4340c2cb331712d19927ab1a62af1325030a0b4c6ad4e2efbb0c0ae151a3034b23217aaf82e99275f245fafafb0a3308b3618a919a8321a3fa9b2a58d2d0f2fdbaab1affbb1712a47ac41af02309ba358316dacefb32d3031b4e230f6ae9fa3a7b33c2593b1b1b2ec2e66a237a8d6b268b112a7a43142b236300134ab2cc132c5260b3577b22a322cb1762d0c2ab6282aac1bae1cae07296b307cb4382f47293b308fa452a6ac2d7a315631b4af43340231e8b250b2991e76ab282e34b187af3a2dbeae4baacf311eb1f2ad28b22e29302d1830c5b29e34e42729b09732d4b1122592aac83036b13fb010b382b148adc62d28307e2d2a2bc72ffc2e92b1392c42b0462808ac2324bd842331efb278af5730973018283b2e25ac222c842efb2db234d02eda319531fd21e7b14e2e4e3396305db482b0d62b74b0c2b035a54f348b3308ac7331c62839a569aee7b05f2ee5350929ebac861d0e9eb8a6322ca32f49aa7caffab1e52c78acb5ace22dcf248a3089ac3bb41a30f9b3883141aebe25a2b3fb2818b1c1b29d3088a011a5a0b26cb0ce97413287b21e311534292ea0332029d33469b1e5310eb0ae2d702b7226aeadd2af6dae3e214e3183b5ad2fed9c2431b1ad3f2d302ffbaa1f3226ad47acb2a8a7accfa84730681d1632142ecfaef0a42d2c98b05115f3b46d332921cbb21ab1ffac00a80e2526b0b6346731c13025338b2cf82c073071a83c2c43a7e0b0d12900b5712ed72d203384b5243020a79c2f47b0db2fa42b4eaca633b0b04cb0d0b052acc0b051302d2f5f32e931d69aa79b972e4db0d928f9b4c53324abf6b106a749af90adafac58af83301a29fc28992df1a95830592b2fa92aa9afaa52b44caffcb3e7329a2f1d3164b2762fbb313129c7af99a7243072251527a8b0a930dd329eb206b3013068ae21a671ae1bb1442b3ab377287e307a1ebc2ba3b184a0b4259b3066b6753128ab86b2b33006aeb52efca8ee301727a6b237b5cb2027ae172a1632192c202a092a22b5dd335d29d8a551ace4a76e31a0a7592f3624b3b02fb1b2a83a2079a9cf307d2ca9280dac3d3107b01b2e422a6ba9b532b42ca7a6ec2c21b05bb215b076b37625561e93af9c34beb28a34082e82b383b139ae4daf08aebb2cb83464a5e03086b23031f8303f9c04ad82a9782fdf269b2c35b2e2305d32e3b2c8b12a2f10ad28aa41af4db16b2594b3e125f831459cd12709b2c42023242a3069b6e8316eacc5b2db317aadf22f61ab4031dc2947b195b4b6a2d3abaa25f231362ca42d3528ad25102c059afcac13acaea221b30cb254249f9fa2b000b167359531bcb26b337ab175ad4a2ca0240d32ca300e34981e7e28b8ad64a2af2fbaa320270cb421b0d5b283a675344e3486a6b82cebad9431c0acf9321c2cceaadd2da19d1f22c5b14c29b930892a0fa761ad57ae8e2f972938a9a32dda1aed3029b008b4083177b4b93127a9cc21afb3781e34b27bb3ac2e4ba621a4c9b37bb273aa783420ac8e30f7316c2c2a32d6a8f032d5b36d3162b011312494ea2c64a8cab103b0a7a57c2e9cb40032493184288daf189afe25a930fc305ab1e130c0300ab1f3adf92e1da90d2b0aad95a9e3b096ac0517d72c53abc49f0baf122f4e237e2cebb55c347c2cc020d430efb0702b13b3e92c75b297a535b66db26ba999a98e2f1028e430bba55529a52c3f269a9f51ae61ae7cb354b3fbaa741f1cb14bb0c935873290b1923466b2e3aa0e2eacad1734152f5034f01fe8a65aaae2a72b3168a87daa73b1b3ad4db2b820793205325b9e79307bae0f2f65a9fb323ba9edafa92ec1a02e266db0e4b456b06c28ee33f6ad9d2bb8a7b2a9353330b394b116af82b1ccb0a02f2030c5a5a0327c2fb02fc829092ca1aeb9b4883067aea5b302a19d1fadadaca744a0853148b03e3067a97d29a52fb331bf2f6131a4b1c2af38a47cb2cb33772daa27d1ab2f31812bb121c42f3cad1d302b339ca09aac2731f0b1ff2bae33c42cf12a90b0a93020a3ed2aa3248c2a732c20ad152b17334930b52f25b48d34b0243d2cf72a0bb151b043b57cb11eae73b14db24c1d642fbf306c32daad8fa4f8b4aa2cc83080b1f32e58b3c5aaef2e00b178a8bf25bcb083a8542d58b0eda443b166ab462c4721e6b1103279ab723080961ab429b52d21f1aa902e513117b421343ba472ae09ab56b2bdb012316a34a5a39a31dc26ce2ada30ec323db1039ca3a712b020b49e29ba30ffb25b2f7027e02eff29ecaae3adcfac59319126e92d3aa59d2611a8702a5131b7b61b2feaad9eb331353c30d926492d0817e51b6c2f5cb01f2bb933ed9b04b06c268ba67eb13d1cc32d22ae991d90b030b38f2df4b1e0343f270234fd1ce9aae7aa732dd9a8272f992fb22dc8ac71a92f244b2f51aa1d2d3e98be1c402dec3102340823f830ba2fa9281caf3b30be3433aa24b432ac812979afefac71adbc3045259fb1c13180b2c2b12f2b5db4fc31103752a1af2ec22719b0202e381f9ea2f7a3efb0afae6caefbb3d4ac0ca258ad74ac57348b3144b4cf328bb2f7ae6e3154af2d30952a43341c27e625d6adba9e212c5ba5d2a48bb4b0ae57b400188b33d2341ba09b2fbaad9528911cd63193a6c6ae4c3189aed1acb6b025283e317e28212b09335c30b72cb9a414ab723016336bb17b314b30c33033b0b42b312cd9b1d932c2b331ae312acd2bfbabce326b321a2d7db2ef315faffbaa1229cdb42ba188b499af36b24bb186afef317f2d9aafc6a4959ed8b11622952cc5ae48a44c20d831d7b10a03982cb42dd93269b0fdb0b2b00b2dc8b21e325929d229b432562e91305a3335b29c30a5b5252203b25aac012c9cb128b02aa88cb04430c82e9830bd2127a5a72b849cc32c4f2f812b23b40ab0e8b47f278d319726a52a572f00a921ac3db118b04ab255b3e5aa2a1706b091b0c934c330dab06e32c4afe3a31b2e9bacd1304d2dcc331a2e022cbaae5029ad2eb22937a6bcb2fab068b4a121c3340034a1ab0e2eaaac6531e3ac783321a25caf752f23ab49af52b1c9af9bae7128d02e2435162da8aac13054ad273010324ea97c283facc6b1b1a91327632f7eb5383409a47a2e91328dad7c1b5d2590b398298fa114a22d344a298a30f83239b41baccf2e5dacd31b0a305bb30a304eb1c2a2cd2a1931573085301e3230b0efb3a628a13154a007af8e314faf8521aba9dcace7b166ad362c6db1c532d72f3c30642c162590ad62a0fbb191242c2fe9b08d29e9b04032b834942e78b05cb270a730b49cb2bcb49fa9aab225335da7479be92d08af822c9cac932d91b5042a3a9c0d308ab0532dd92ccda8063409b0d0ad8ab02aad8daf5d2dd92fe5310933b8ab0b293c30d7ac012de5b48e34aaaaa2b0f0ae02b070a94dafd6aef43038a4f52d5a2e7da8b931cd2b9ca9cd2b6da895b3a8ac46b436328d2f2832423254acd72d42b2182e202f69af0d2de4a035293229fb2c23b24d2e882c0aad26a9931b1ba53a3091b4d52593ac89a936b459a49031752a9f32f4b2d634e6a495b262ad93b4d8b30cb2023073b076a2482832a8dd2c7733572b962c9cb2eeb12fb695247028ef3181b0adab3733a923be32c2af47abc5b1c3aa73228f24d6ab4a136828b72b73302b3170a2521d11b36728f4ad67b02aaff1b0c9afb52dd5b0e934e62e0e2df92ea22dd22be3335a2f0c2955b2b9af6222edb35f2fd7301f34df31e7ad9ea9f6b08231a9ad75af3330a5274daa1ca6da27dc2e6e30242d9a2112ac5b2de9325f349cb27b2ddaacf827dbb1452c0a35502f8eb1a5ac97323cb06ab309ad92aae42ac0b4c72dcdaec8b0712445b29d2d2735882baa1e74ae5eb126a8c0ac1326722a3835a6297a9da731d5b1a6315b302aa9f8a240b02bb23324d92c9d3032b57234aeae622f7934f8aca6ad01ae2eb161a5e3adaf2c43331d2ab52ff43129b49b240a305aae8da0e42e71b15e2e84b2671d71298e2f132d2631ba2522303f2d58a97aacbbb01c2bc12142aeba2e38a22a316dae8bb3bc30a0b4383063acb62495b36ba519b235b4af30b5ab67a7eeb1b4b29e9d3434d2b0f32f3532d9297032339af533cdb39f318cb04b31c525a92c66ab6faf85b09fa77f2db5b546a8c630823395aefba7312ebca52f3051af9c28b0ac1f9a502cd2a8ba2fcfa60c2a92aa2420e92f9228dcac49b4c72da625ec96e89f78adeb2a48a467b31735d430e6266c354e329f30c22f47317b2c1dad48102e1e1cb5c73058251d344f322a20a3af22a94b349529bcaf923113a8a430baa84badfb26fe30d430a42b89a9bca3b430662955b487aefeb11a2928a6c42d9533ff250e1b87311b31812b29b04db0f5b33cb35fb405ae5ab2a7aebf3272ae239fef30f82b8d2572b4d5b1b5a2d624b42816a922b3be25adb3beb10eaf8927b2ad25b1e4324829e3b1e2340eb1a69cfa2ddbab1933122c5b3589ac1f2744ae04ab8f28702c63249ab46ca540b30d2ce7310834902ff62637acd92c0a06323492a9c8af8b2c00ac22a14db3c0b5b2a77b30273490afdba45b2ac0a4c52fada84e2aa0ad281be52c3029452f33a995a60ea0b2ac12316e28dcaac1b2332cfa2c08ac3fa500af502a712655b285350d333d2ed135af31f32ed030272f4425abad71a8622c85b4fb2f27293b3440b6542aac2c373324ab74271d2c49ab062bafaba12d62ac6d25672bf1a7db2e57a9caa3acaaf5adfe2f87a8b1a9b8b32a31ef2c11add2a932a6929a10acebb2e1342333662ef3358332612ff331a630a5285018deaeb928abb4522b80278933bb303830b0ad7d2d15b0362100302222352c89ada2aee53105b163b5d62855b4393140a937af8bb255afb1adf4b1e5b065af67b326b263b02a27f0330f2c172d2830402d1634372f263310b06e2fc122fe2dcb30d62fdaae75b0a9b030a82e2d7931dcb002b6fd2e4631772dbdaca131abaa302a20abddae4dac22a7742da2ad8e326f2dba2a133126a8fbaf12ac6bb1e82b093014b0b79c19b2e9314634ae2cb4b057b1ecabcbb412b0f0b36ba6c6b0f732431c6dad0432bca92c2f19b06b2e672e1d300b276b2bbfb29aa663300bae2428c6aeef206c3092b28cb5e6295bb5232f19a0f5b05cafa0a9f7ad3eb1bfb0c9b02ab3f4b294b1d7298430d2a2482e9e2e242c2133d02e41349fb1f32e802be82d2f30652e9bae27b20eade2ae022cc52e4f2c58a77d2c6db1361cda3036ac9b29f9a670adf63076b22db51a2e43b55c2f8aab91b0b0b1e3abf4add9b236b1abaff9b1d1b27eb19428c832972aea2f8d2e542b0934132c2533bdb0bc291f2ba530382fa83011af7bb095b04fafe62c2b2f6bb2e39e2e347c335a338c256db48a2e0ca8b1b1862c0c2dc2b4b5249f2f302e0baa65a5f41e0131162e5ca97da542b170a39f29cc282bb0c8a818b38ca8cda2c1abdd2aa232703415b200ae839cea2ef9af20a154aa8b2d4d34463510a61931d8b335b0c7308e34e631e82f86b4fa2e0025e8aecea115319eb4ac2a9e30bd2861ae88b0beac1b28a92f57b03cace7b135ad432921adddac3f2eabaed0a262a924ace026bf30f73455b0b229322d7c2e672186af63adbe3094342f3445aba7318cb0aea841343f3352323329f8b4bb2a8522dab1202e5c3005b5e1a4a229872bf2abbfab10a96b30b530edae89ae23ae8dad172e0325edb051acc5b349212123a0a5fe2a9031153425b1c1ae9823af2fc8adbbaaa5ada430b531423558aca1b456b291ac842f7ab3862d44203db078287db4c53105ae99b2c929f92f5e26d8268ea534a888a6eb335498acaab72744af4da0b6b0f19a122e5cb41ab43cb1de2c362ef228db316f3065b3c8299c2765ad61b0cc321db28bb08732a52d04304eb6572d00321993c1ae85250334f922c29c62afa531cc301fb13e15e129842b8d2621a7952bb7b5cc2f192c14ae972c85324aab862eb42c232083b46530fa275932942c2ba27a3094ac321bf0a88d3164b4f6ae21acb6a44b2ddba510352a2c06b53e2e68ab9a314db1f52e7331aea5a03187afad27b2a881abb0aeb7310dac0934692e8cad30ac0b2f2cb122ac85b43f30e52accb31aafdeab3ea98c2c54acb234d130e82e232f65300c29282fe5aa4b2944a3e8af0d2e5db55a2e742d5b33c1b0e5a549b2ae24c3331b3168b087ac14b2a12484328930b3b47326bf32acb276b1fda74ba86c2a6531702ea9302723aea744a907291d2411345329ab30b326be2d6f2a8330a4b3b1a97db25c2e0a2050ae94b0ddae90b651af75a0372c3dab59aa6224b5b402a7e830293235aca4b15aaf9230cb31e53051b441a6c22e0cb26fb3cf21392d0b2c4b30da32f922bb3091af6228b025e6af263291205431db2b562ef6a44732c6b268ad4db0642e5aac47ae6b1f641a62b62fa9dab1822e43ad12b67c275332fda7bbaa452cf333e4283a1822b18e313432cbb0cba6462dda2a47a57424012e0eb56f2f322d81a5f22c10325aac802ec52cd4281cb5c130ba2b692ff42c19ab4e306fac73a19da0e430b8b486ad07ada4a8893072a20e35252dedb5762c7b33d3ab6aae9a2c163312a73d06fcb11b30553195b00eac2e2e0d2c3824b0242e2e75b59431472b64ac4c28443117a5342c6926a027cbb4682cbb2c1432552dcd97ed303bacb0251b29103150b485ad59ac69ae372efda44c35112dd121f69fdaaea12f79b0bcad2bb17ab45baec42e2db141b0ea34472f1db4eb3574b1e9a5ee2d7babc33208305532a725d42980a3922dfe2c602b7221aeb47dad91b1099dd73284312bac0530eba8eb2da2a920314aa47eab452e70a473ad6eb124b482b2edaea42eb5b1c330ab1f10ae7f2cbab4d23090b02db31b2f432f182adb2499acf9a8759f3133fa296eacef2c4eb038a2a7b0bda8812e79b4b2b3a7b1372ebc2b6c2870312929d5b39c2cf72c6fa84ead49331ab138af67336b2d87310baf3faa6f9b7e2fea353aa5ebaa492e08b1f63274300db04f29a7a6c9b24a27a120bd30a0b3063444ac48a6bc3387aa99a175207ab389a548a78c2d7334ef25452df73172b4faada92f2bab6dacb32cc4b14f2f1db3cf2a3021c830a5267f3299b293319131dd2a29ae38a8e82c552e052fc7b1c531ae32fbb2d1b0df2f26ade4a2e6af58b0421d14b3f123d82e83a83624bbb00b2c122a983018b6283430a7ecb0db3044b0082ce6af8c2fd1ac23b155b50baf57ac26288131472cb72ba02904aeefaf11a9462e8b35152af1a9042d51b29631562d7da98c21b4acd2b3322c7c24e8274eb5b23494a852a16e321fa934ad74ac11b239add0aa142d17341e28ed2f1c3230b49828602f7eab04ad072ee6ae043009b40f9e70a7c031ed244332172b88ae90ad952d082d5b287a29073421ace0310fa950b0942733306e9861aaaab0780f502c292db5b294b43daf612ef02c1f31b731cfa97baee2302b3003a180a012b0fdae54b4f9b55eb06caf94aa243314b1ac2ee9a51a33e22f32b3efb2ca31cfa9b6b40f28c4334c2912b02c33e3ae8f28c71ea6ac67b0fd98e72d4ab0a52e6b30eb2ca0299caccfae2db05cb07cad0b2efa24292cd9ace0321335b929cfb323b12bb220b3a5b3e4b26bae11b1673164ab80287f3112a3802d7bb2281f5e1cfc9ff8adaa308bb0d0ac73b2e9b49daf203152b189b05b34b5305eb57f36d6b13aaaed2899ac462f722f3b31b42bb72b4aa5e32e122a3b2c5ca46ab223a913b06d2784306832c5ae022f3bab202e17a6252e77ab0caf0a307b277aaf2ab064b45fb117a91c2df2b16d301a27e8afe12c16b56b3179b071b27b2eab2df62c762cb1ac8fa9ffa59a319527c8a7172e0cb1c2a089b12fa5152e99b408b3f7b1b82d6e2cde261b31282e30b4f12acf2c51ad7ab0a3322bb029b05533b129b831f5b4a2b14ba4d12efbb2a52f412ad4b0e528fab4c231d2acdeb15c29b92ef52cba2b7da611ab0f223033df270ea65f291ab0dc9892b104a5872d83b413b485b0632b962a642ccb311331c1b2422c1a2a0aadbcb06a32fcb1f3b0fa31342d2e309f2fab2de1b1bda85232362968ac8330aca4553481ac8eb3aca71a34c72c52a3a32051adb2305832bcac68b0e5aeea2f662fbb2d8f3318a926ad5f31aa2f60acdfa976b25eb3adb519b06aa9e8b0662c02321fb364b0fc27f8a4472fe3b069aeadb44034272ccaa969a7c2a8b62f42b25a3334a640b3a3b184231faac2b11e306c289f3151a82f2961a1e62a5e1ca09c8c34cb2929b253a8f4b0e2a4c7b065b2d728712d0624b8342fad52332230c3ab29b29bac5db017b3f72a8632e12a3f3077b465339f256cada61f802cd62e00b2762f5a2db5b2cab1b893402c43b35631c02a112ef3ada72bc7268599be2eb82cbb345624bea989a882b0d8249bb441b2fba468a3052053345daefb33d12d08b1a1b139a4d1b08ab34130d331c89d1630423238af7da821aca6307eab95b06d9e8a225028bb2fbab2bfad4b31bba86c2fc9b05c9ec5331c2cf1b1ea2296b0b82f912a1ea7a63234b02ca4c734ca2d5da708ad1596d5aab7b45eaf1918a9b364ac9c306fb21bac05343d290baebeb451b41636b0ac03b409322933212c91ab512982306c28ff267bb30a20dd2f5e2876a0f8aaba3122b04b34d7254a304e29862f1eace730e3a8caac5230c13257b4a02d8e324f1b22b3a0ae0332392d9032a42af99d9e2b5b2d0bad94b2d91cbeac1a2e6c34472ac5ae0c2cde34f3a527a054a07f2d3f3258ac9ead5a2ba4351ea6ae31e8ac20a77d2a3a9486b194a358af25ab49a0762f7532d6a89f2c6734a0b053ac2bb18bac51b186ada7b3a3b04cb454aafe339227c4aecbb09d2b4a0e02b38faed0b3f53043313f2503a8b0a3f52a8e2e1e30c1b1ee319e3117b2dcb1a82d15ab032333ae67afe81bf6b312a88f2e9fa984a5a8b18828992ae83043b5b534b0a02fb0dd31ddb1102c24b12e3046af48b0d4b466b00fae2b2bd931982cc62af429822c5b9ea228d4afe0a847ad58b387b122269dac9eaf0ab0dd34b73267b07e33afb0a5ad4232c21ffe301b30b132372857a9e5a5a72d5332aeab7ba59aafebb1a2b32927fa34483463adb12d37aff130c8a52b31a81f0aa82d31f9a8d4ac11b3dda4582639b1522c31341a3133afe7ac0ab01227b33026320eb401a18130f8b138b08b2db43042266ea84a30432fe92e3db0ab2ea53014b05635a42c0f2ef92b2c328aadbc2e08b403b4f2ae5ea2e9a041283ca7462cf9b5d8a1e9b1fda4aa2701aee32322b466abab348d32a9a9f89a0aadf62d902a683179b4562f292b86ae41b1c7a6e621c31b3ca4be335b2ace24e2b17e20c02a63a00335ad2d703316259e315b22b52bffb1c7b438b1162ae5acc7a51eb0302ebbb4cda656b1ba2455b025b229315031ae24eaacbfa9022d222e2d2d93b18d300d327eb228b03b31b9addfa8a4ad31ae8c2504b497284c2e291aa82806b1782ec2284f3075b608345aa07cb2fe301ab0b22dcab0f02f12abe1b151b5bfac16ad1b2ab231392b1528fca55729352d6dac91aac41209aa2cb254af132594a9beaea0ad21352c33bfb10b34bcb0bfac96336ea893302e2c1c31042ea123ddaaf830a92f1fabd7a4b8b2a0af00b5f1ab7c33f53355b0b822ebb0542ed4abb32edb2cab8aaf3352a63aaf5db36428a12f06af1d1cb2ab5bad1ab349b3bfaddb2eddb01eb31b346031d5b21b355db1f2a6453032b14b309c2e5b32332c0727ddabc8a14c2f202bc62f3fb429aadcb33026742e9830a8a922a4e8b0522f1eab0a335aa794b145302ea7e5ac13b2b4b4732873164832f1b1ee2abc31aeadbe2c5bb022a8692cc6ae20b145316cb1de33872c0ca9c9ab722fdbb0fbab3fb3062f3c1d63b3bdb256a7a2a87b2a4329a334e62cfc325f9fa032371a222f55287d219925c9ad4095b1b5d026842f45332030dd2fc7ab6a9d2ea698ab48b42db361a69c2db4af55b25b35d03296b25e346eb3d2ac9d30ccab112b1c31c430ec2f38a49787bd2eca2f6128012c49b260aff0b3b6ab3b307e3216af2d2a20af0b2c4aa652314a18c6ad7930b7a974b02cb2c5b2202d2d30ccb26431f02c322d73293ca119ab0ead592c912eba33a5ac552e5caff9267e32b2b57b2f42b0d5b22f34782f652efc2e3e288aa86c3225b0ca28b131cfac76b223a934ad7ab224ae722dd923992cb8b027b3d12f40b3e1316ca9d5b5cfab7b30642f85b4f71e673438a8a21d8eb1392b531e98affbb239a6b3142a31be16a3a63fa50131e6a9d72d0cb00f2e1faceab263ae95af8daed128672728343c2db0309329a034c42fc22c972e81b05da775ada1b141b12e30c6338a3110b48c324e2eb7ac5aac039ebd2f4e28562fafaef7a724303fafe9af812c8baa3728872b8db14031bcb236290831371d84318ba70eaaeca82cace5b4352e8bb140b0613018a8593447ac3434d72c9db478b32faf74ad1c2b6e331d336b2e2c2f70b1932e4e2e76b2d732a62dd426052055a466a42cae712c342df43229982e29acaccc2bcb30dcb5202c81aeb0b317357231ec2c21318fa083a5ba34e3b1012df12c8dac63b2b3adb8ae66b3abac092d3c2988294cad11b4de2d39b10c2fd3a8f1b50f2851312f32e5b38facba339aafe6290caf0f2d7f1922aec1b1bf1c69a27b30092f96ac68aa8633a1ab652af5ad58244d25cab3ceb1f9b0e9aa2e18522b0334a12d3e3047206935282a0e31932b40af0ba79b276fb15ab02d2ebf32982f2a33aaafe4a4f5ac062ebaad4e254a2d6e30c7ae54ae402ce42e34233030dba4a105de2ea1303335e2a27e31aa2f342380b0962e5835292a00b4b8ab3f2e6cae3fb0a2aadb2e522686b09e31c9b062b097a3a5b37d2e823759962e269ca11dad94b6b5ad142f3b30fab4fa290f3351b01e9edeb250a6ec28e1ad91b0709c5ea5a232d3a012b1faa47c3101a3882f37b2e12cd0a8edb223afcdac2bac57a589a254322a29d530352d4f33592edb2d4f2bb9b06499f323c8ae8cae143087345f327cb44732ab3082acadac59a0a53277a949325eaa74ad4b2da7b0bfadb801ada8bf2f9d2926b1423044b26d27ed30bca96b3280a4beacaba993b0bbb35998e2aff6a9a130ad15c534cba5a034fd2fb3b2e9b119b0fcad8f24a2313534752e6531abafdf959aac463062b2b82500ad32b4f1aeec2859aa84adde333eabb2b5ac34bea653b0902a19ae9f33d630ab32dc2aed2933ae51ab1b26cc2cb3a951b400afa5ac6d2b653491346431de30502cd1308fad612b9225b0ad1b296527072e54ae26af05a154adc73081b3fb2540ad91b477b02a215bab61ac9232192792b5d534b2ab30b0a62a63ae2f34972e4033cc2cb42dc2ac96ad49a8c82c4fab64b474a8caa8d42c50337134822e0731ca2a1d300caf962dfc2940b05f221427422f9bae48b0e7263baa103115b41e2483ac1fb4cdada21cf7a8c5ad753100ac4bb56e33341b08b08c2853ad7e333a307433372cfe2b7aaac2af53aa7b25adabc0b40faf05a67d2c993444341d32383038308e30f3b02e2946243aaff026992a4f313f1c7b322612e6b08a24343309145cb06c2fabad73314eac9eb032ab6c30c93168aeca2ee52ac52f8ca1a3b166b2b7b13d24dea83130a92e012ce4aef232ba32ae2d04b195b108b010b5c3b259b466b057ae5631baaf14ac2b2d552b67a6f6b30aaf6928f71d26a655a2f6b2e226bcb285b344b0d0a807a6f1adea32381cd4b1d434bbb14a24643107b00931672d70345aaa9b298bb0bcaec62c852c68288eb2e4ab0eb4af1c2c343d33582f4e24f3af5a2dd32a79324fa8d3afd32fb0ad7bac1cb405ae0f20d0a5872fadb23f25b8ac06b530ae3c24ecad57afb532d8a597b52833b99d38acefa614b0d6330b303c332a288d2696ae0aad8b190e269ead0ab506ac8cac352c99349d33cf305b31972f323043b0562adc20b9afa52b18200b310daeaa64696d656e73696f6e7330	2027-01-02 14:21:48.441351+00	1000	0	{"synonyms":[["grommet","washer"]],"forbidden":[["cap","capacitor"]],"concepts":{"hardware":["nut","screw"]}}
\.
COPY partwise.skips (reviewer, review_id, until) FROM stdin;
ann	2fed74870d11c03c96b36d0b4c9df87f	2027-01-03 02:21:48.14402+00
\.
COPY partwise.taxonomy (revision) FROM stdin;
ba5b534b-faa0-4724-a28a-8bc1317b3a74
\.
COPY partwise.unreadable (topic, events) FROM stdin;
00000000-0000-0000-0000-000000000001	2
\.
COPY partwise.verdicts (number, verdict_id, review_id, answer, category_id, reviewer, decided_at, judgement, import_id, trusted, note, undoes, source, id) FROM stdin;
1	1610c0d3297d58a5cd5a66a229e5898d	114cf42a785ca2a7fd600918f3c259f2	category	908c30145608	ann	2025-01-01 00:00:00+00	\N	\N	f	\N	\N		V-0
2	v1	34393887b7c63910968f8d9273992644	parent_only	bbd5f9894435	ann	2025-01-01 00:00:00+00	\N	\N	f	\N	\N		V-1
3	58648feb3044563b8ef4dd0f25f705c1	15b626bd28e89697aec09990f7529859	not_enough_information	\N	ann	2025-01-01 00:00:00+00	\N	\N	f	\N	\N		V-2
4	b2f3877ed631c3b85238ffb586a7c349	01af7fad0e331333cdd23ccad7f113eb	new_category	\N	ann	2025-01-01 00:00:00+00	\N	\N	f	Drawings	\N		V-3
5	9cd8ae638417c7c4873aecc472b1f70e	b83d821ad0b545796290ea61f959fdd1	category	24396af320d6	ann	2025-01-01 00:00:00+00	75a334f6872c5cddcb101d662f965f42	\N	f	\N	\N		V-4
6	v5	2fed74870d11c03c96b36d0b4c9df87f	category	908c30145608	ann	2025-01-01 00:00:00+00	\N	\N	f	\N	\N		V-5
7	11f18f10c57f7b8eea2ec0379646542c	18101b337aa749ee54c580ce60fe1821	category	908c30145608	ann	2025-01-01 00:00:00+00	\N	\N	f	\N	\N		S1-11
8	3eec276a90065cfb6d4fc35576bb41d5	2fed74870d11c03c96b36d0b4c9df87f	undo	\N	ann	2025-01-01 00:00:00+00	\N	\N	f	\N	6		V-5
9	145f5e57b47c4872a8264b65ed000000	5227b09c3af214d59fab8631baf16cf2	category	908c30145608	bob	2027-01-02 14:21:48.145765+00	\N	\N	f	\N	\N		K-9
\.
SELECT pg_catalog.setval('partwise.attempts_number_seq', 1, true);
SELECT pg_catalog.setval('partwise.boms_imported_seq', 1, true);
SELECT pg_catalog.setval('partwise.offers', 2, true);
SELECT pg_catalog.setval('partwise.search_changes_number_seq', 4, true);
SELECT pg_catalog.setval('partwise.verdicts_number_seq', 9, true);
ALTER TABLE ONLY partwise.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (number);
ALTER TABLE ONLY partwise.bom_lines
    ADD CONSTRAINT bom_lines_pkey PRIMARY KEY (bom, line);
ALTER TABLE ONLY partwise.boms
    ADD CONSTRAINT boms_pkey PRIMARY KEY (name);
ALTER TABLE ONLY partwise.categories
    ADD CONSTRAINT categories_pkey PRIMARY KEY (id);
ALTER TABLE ONLY partwise.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (review_id);
ALTER TABLE ONLY partwise.closed_letters
    ADD CONSTRAINT closed_letters_pkey PRIMARY KEY (dead_id);
ALTER TABLE ONLY partwise.descriptive_keys
    ADD CONSTRAINT descriptive_keys_pkey PRIMARY KEY (key);
ALTER TABLE ONLY partwise.field_spellings
    ADD CONSTRAINT field_spellings_pkey PRIMARY KEY (key);
ALTER TABLE ONLY partwise.intake
    ADD CONSTRAINT intake_pkey PRIMARY KEY (hour, source, writer);
ALTER TABLE ONLY partwise.likeness
    ADD CONSTRAINT likeness_pkey PRIMARY KEY (review_id);
ALTER TABLE ONLY partwise.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY partwise.models
    ADD CONSTRAINT models_pkey PRIMARY KEY (version);
ALTER TABLE ONLY partwise.offsets
    ADD CONSTRAINT offsets_pkey PRIMARY KEY (topic, partition);
ALTER TABLE ONLY partwise.parts
    ADD CONSTRAINT parts_pkey PRIMARY KEY (source, id);
ALTER TABLE ONLY partwise.ranking
    ADD CONSTRAINT ranking_pkey PRIMARY KEY (kind, place);
ALTER TABLE ONLY partwise.refused_verdicts
    ADD CONSTRAINT refused_verdicts_pkey PRIMARY KEY (message_id);
ALTER TABLE ONLY partwise.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (review_id);
ALTER TABLE ONLY partwise.search_changes
    ADD CONSTRAINT search_changes_pkey PRIMARY KEY (number);
ALTER TABLE ONLY partwise.search_segments
    ADD CONSTRAINT search_segments_pkey PRIMARY KEY (id);
ALTER TABLE ONLY partwise.skips
    ADD CONSTRAINT skips_pkey PRIMARY KEY (reviewer, review_id);
ALTER TABLE ONLY partwise.unreadable
    ADD CONSTRAINT unreadable_pkey PRIMARY KEY (topic);
ALTER TABLE ONLY partwise.verdicts
    ADD CONSTRAINT verdicts_pkey PRIMARY KEY (number);
ALTER TABLE ONLY partwise.verdicts
    ADD CONSTRAINT verdicts_verdict_id_key UNIQUE (verdict_id);
CREATE INDEX likeness_series ON partwise.likeness USING btree (series);
CREATE INDEX likeness_wording ON partwise.likeness USING btree (wording);
CREATE INDEX requests_audits ON partwise.requests USING btree (opened_at) WHERE (kind = 'audit'::text);
CREATE UNIQUE INDEX requests_open ON partwise.requests USING btree (source, id, kind) WHERE (state = 'open'::text);
CREATE INDEX requests_unsent ON partwise.requests USING btree (review_id) WHERE unsent;
CREATE INDEX verdicts_of_part ON partwise.verdicts USING btree (source, id);
CREATE INDEX verdicts_of_request ON partwise.verdicts USING btree (review_id);
CREATE INDEX verdicts_of_reviewer ON partwise.verdicts USING btree (reviewer, decided_at);
CREATE UNIQUE INDEX verdicts_undone ON partwise.verdicts USING btree (undoes) WHERE (undoes IS NOT NULL);
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON partwise.verdicts FOR EACH STATEMENT EXECUTE FUNCTION partwise.refuse_change();
CREATE TRIGGER search_deletes AFTER DELETE ON partwise.parts REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION partwise.note_search_changes();
CREATE TRIGGER search_inserts AFTER INSERT ON partwise.parts REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION partwise.note_search_changes();
CREATE TRIGGER search_truncates AFTER TRUNCATE ON partwise.parts FOR EACH STATEMENT EXECUTE FUNCTION partwise.empty_search_index();
CREATE TRIGGER search_updates AFTER UPDATE ON partwise.parts REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION partwise.note_search_changes();
ALTER TABLE ONLY partwise.categories
    ADD CONSTRAINT categories_merged_into_fkey FOREIGN KEY (merged_into) REFERENCES partwise.categories(id);
ALTER TABLE ONLY partwise.former_names
    ADD CONSTRAINT former_names_category_id_fkey FOREIGN KEY (category_id) REFERENCES partwise.categories(id);
ALTER TABLE ONLY partwise.verdicts
    ADD CONSTRAINT verdicts_category_id_fkey FOREIGN KEY (category_id) REFERENCES partwise.categories(id);
ALTER TABLE ONLY partwise.verdicts
    ADD CONSTRAINT verdicts_review_id_fkey FOREIGN KEY (review_id) REFERENCES partwise.requests(review_id);
ALTER TABLE ONLY partwise.verdicts
    ADD CONSTRAINT verdicts_undoes_fkey FOREIGN KEY (undoes) REFERENCES partwise.verdicts(number);
