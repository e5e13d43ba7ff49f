-- The first letters and digits of the part number, or '' without one. Open requests are described
-- again when the queue is next ranked.
DELETE FROM likeness USING requests r WHERE r.review_id = likeness.review_id AND r.state = 'open';
ALTER TABLE likeness ADD COLUMN stem text COLLATE "C" NOT NULL DEFAULT '';
