-- Times are Unix milliseconds.

-- Work that was done, or is owed: see the mark constants.
CREATE TABLE marks (name TEXT PRIMARY KEY) WITHOUT ROWID;

-- What the adapters list. Read whole at every refresh, so it is kept narrow.
CREATE TABLE units (
  id       INTEGER PRIMARY KEY,
  source   TEXT NOT NULL,
  key      TEXT NOT NULL,
  path     TEXT NOT NULL,
  stamp    TEXT NOT NULL,              -- empty until the unit was read to its end
  version  INTEGER NOT NULL,           -- the adapter's
  modified INTEGER NOT NULL,
  gone     INTEGER NOT NULL DEFAULT 0,
  excluded TEXT NOT NULL DEFAULT '',   -- the folder for which it was left unread
  UNIQUE (source, key)
);
CREATE INDEX units_excluded ON units (source, gone, path) WHERE excluded != '';

CREATE TABLE readings (
  unit    INTEGER PRIMARY KEY,
  skipped TEXT,                        -- JSON: records left out, by reason
  cursor  BLOB
);
CREATE INDEX readings_skipped ON readings (unit, skipped) WHERE skipped IS NOT NULL;

CREATE TABLE containers (
  source  TEXT NOT NULL,
  path    TEXT NOT NULL,
  stamp   TEXT NOT NULL,
  version INTEGER NOT NULL,
  PRIMARY KEY (source, path)
) WITHOUT ROWID;

-- Working folders and their projects, kept because worktrees get deleted.
CREATE TABLE folders (
  path   TEXT PRIMARY KEY,
  remote TEXT NOT NULL,                -- as a transcript named it
  key    TEXT NOT NULL,
  name   TEXT NOT NULL,
  root   TEXT NOT NULL,
  main   TEXT NOT NULL,
  seen   INTEGER NOT NULL,
  sent   INTEGER NOT NULL DEFAULT 0    -- it is another machine's, and path is only a name for the row
) WITHOUT ROWID;

-- From cwd on, all is summed up from the threads.
CREATE TABLE sessions (
  id          INTEGER PRIMARY KEY,
  source      TEXT NOT NULL,
  name        TEXT NOT NULL,           -- the agent's id for it
  owner       TEXT NOT NULL DEFAULT '',
  machine     TEXT NOT NULL DEFAULT '', -- set for a copy, see import.go
  sent_folder TEXT,                     -- a copy's row of folders
  stamp       TEXT NOT NULL DEFAULT '', -- set for a copy that mirrors a server's
  revision    INTEGER NOT NULL DEFAULT 0, -- drawn anew at every change
  folder      TEXT AS (coalesce(sent_folder, cwd)),
  cwd         TEXT NOT NULL DEFAULT '',
  branch      TEXT NOT NULL DEFAULT '',
  title       TEXT NOT NULL DEFAULT '',
  model       TEXT NOT NULL DEFAULT '',
  started     INTEGER NOT NULL DEFAULT 0,
  ended       INTEGER NOT NULL DEFAULT 0,
  archived    INTEGER NOT NULL DEFAULT 0,
  events      INTEGER NOT NULL DEFAULT 0,
  prompts     INTEGER NOT NULL DEFAULT 0,
  tool_calls  INTEGER NOT NULL DEFAULT 0,
  compactions INTEGER NOT NULL DEFAULT 0,
  subagents   INTEGER NOT NULL DEFAULT 0,
  input       INTEGER NOT NULL DEFAULT 0,
  output      INTEGER NOT NULL DEFAULT 0,
  cache_read  INTEGER NOT NULL DEFAULT 0,
  cache_write INTEGER NOT NULL DEFAULT 0,
  files       TEXT NOT NULL DEFAULT '', -- one path a line
  UNIQUE (name, source, owner)
);
-- All that a search reads of every session, without the lists of files.
CREATE INDEX sessions_brief ON sessions (source, archived, name, cwd, sent_folder, folder, title, branch, started, ended, owner, machine);

CREATE TABLE threads (
  id        INTEGER PRIMARY KEY,
  session   INTEGER NOT NULL,
  subagent  TEXT NOT NULL,
  unit      INTEGER NOT NULL,          -- the one unit that writes it; 0 in a copy
  rank      INTEGER NOT NULL,
  inherited INTEGER NOT NULL DEFAULT 0,
  UNIQUE (session, subagent)
);
CREATE INDEX threads_by_unit ON threads (unit);

CREATE TABLE tallies (
  thread INTEGER PRIMARY KEY,
  whole  TEXT NOT NULL,                -- JSON, see tally.go
  own    TEXT                          -- the same without what was inherited, if anything was
);

-- Keys of the events at which a fork's copy may begin, see forks.go.
CREATE TABLE anchors (
  key    INTEGER NOT NULL,
  thread INTEGER NOT NULL,
  PRIMARY KEY (key, thread)
) WITHOUT ROWID;
CREATE INDEX anchors_by_thread ON anchors (thread);

CREATE TABLE blocks (
  id     INTEGER PRIMARY KEY,
  thread INTEGER NOT NULL,
  lane   INTEGER NOT NULL,
  first  INTEGER NOT NULL,             -- the least and the greatest [mN] that it tells of
  last   INTEGER NOT NULL,
  open   INTEGER NOT NULL,             -- not yet full: the next append replaces it
  data   BLOB NOT NULL
);
CREATE INDEX blocks_by_thread ON blocks (thread, lane, id, first, last, open);
CREATE INDEX bulk_blocks ON blocks (id, thread, lane, first, last) WHERE lane >= 3;

CREATE TABLE spans (
  first    INTEGER PRIMARY KEY,        -- rowid in prose of the first passage
  thread   INTEGER NOT NULL,
  count    INTEGER NOT NULL,
  words    INTEGER NOT NULL,
  passages BLOB NOT NULL
);
CREATE INDEX spans_by_thread ON spans (thread, count, words);

CREATE VIRTUAL TABLE prose USING fts5 (terms, tokenize = ascii, content = '', contentless_delete = 1);
CREATE VIRTUAL TABLE bulk USING fts5 (terms, tokenize = ascii, content = '', contentless_delete = 1, detail = none);
CREATE VIRTUAL TABLE prose_uses USING fts5vocab (prose, instance);
CREATE VIRTUAL TABLE prose_terms USING fts5vocab (prose, row);
-- Pending terms that fit the processor's cache, and fewer merges of what they become.
INSERT INTO prose (prose, rank) VALUES ('hashsize', 2097152);
INSERT INTO prose (prose, rank) VALUES ('automerge', 8);
INSERT INTO bulk (bulk, rank) VALUES ('hashsize', 2097152);
INSERT INTO bulk (bulk, rank) VALUES ('automerge', 8);

-- What readers worked out from a session. Any row may be dropped, see digest.go.
CREATE TABLE digests (
  key      INTEGER PRIMARY KEY,
  session  INTEGER NOT NULL,
  name     TEXT NOT NULL,
  checksum INTEGER NOT NULL,
  data     BLOB NOT NULL,
  UNIQUE (session, name)
);

CREATE TABLE forgotten (
  source TEXT NOT NULL,
  name   TEXT NOT NULL,
  owner  TEXT NOT NULL,
  PRIMARY KEY (source, name, owner)
) WITHOUT ROWID
