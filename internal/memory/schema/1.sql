-- The columns before data repeat the parts of it that queries select by.
CREATE TABLE IF NOT EXISTS entry (
	id      TEXT NOT NULL UNIQUE,
	kind    TEXT NOT NULL,
	project TEXT NOT NULL,    -- its key; empty for what holds everywhere
	saved   INTEGER NOT NULL, -- Unix microseconds
	owner   TEXT NOT NULL,    -- empty for the user's own
	session TEXT NOT NULL,
	data    TEXT NOT NULL     -- the whole entry, as JSON
) STRICT;
CREATE INDEX IF NOT EXISTS entry_order ON entry (kind, project, saved, id);

-- Finds entries by their terms, see terms.go.
CREATE VIRTUAL TABLE IF NOT EXISTS entry_terms USING fts5 (terms, content = '', tokenize = 'ascii');
