-- Format 2. Columns are only ever added, with a default: a salvage reads the
-- rows of any earlier format through today's tables.

-- How a block's records are laid out, see codec.go. A server of format 1 that is
-- still running names no columns when it inserts a block, so this also stops it.
ALTER TABLE blocks ADD COLUMN encoding INTEGER NOT NULL DEFAULT 1;

-- A working folder has a row for each project that it has held, see folders.go.
-- From this format on, sessions.sent_folder names the row of any session.
ALTER TABLE folders ADD COLUMN repository TEXT NOT NULL DEFAULT '';  -- a project.RepositoryID
ALTER TABLE folders ADD COLUMN former TEXT NOT NULL DEFAULT '';      -- the keys that it had before, one a line
ALTER TABLE folders ADD COLUMN presumed INTEGER NOT NULL DEFAULT 0;  -- its sessions are older than the repository
ALTER TABLE folders ADD COLUMN moved INTEGER NOT NULL DEFAULT 0;     -- the repository has left root for main

-- With source first, the planner took this index to look up one session, and
-- walked through all of that agent's.
DROP INDEX sessions_brief;
CREATE INDEX sessions_brief ON sessions (name, source, owner, machine, archived, cwd, sent_folder, folder, title, branch, started, ended);

-- What search by meaning made of each session, see vectors.go.
CREATE TABLE vectors (
  session  INTEGER PRIMARY KEY,
  revision INTEGER NOT NULL,
  model    TEXT NOT NULL,
  data     BLOB NOT NULL
);

-- What each thread was judged by, see rejudge.go.
ALTER TABLE threads ADD COLUMN rules INTEGER NOT NULL DEFAULT 0;
ALTER TABLE threads ADD COLUMN checks TEXT NOT NULL DEFAULT '';
ALTER TABLE threads ADD COLUMN masked INTEGER NOT NULL DEFAULT 0;
CREATE INDEX threads_by_rules ON threads (rules, checks, masked);

-- The branches, pull requests, plans and sessions that a thread refers to, see refs.go.
CREATE TABLE refs (
  thread  INTEGER NOT NULL,
  topic   TEXT NOT NULL,
  role    TEXT NOT NULL,
  scope   TEXT NOT NULL,
  message INTEGER NOT NULL,
  count   INTEGER NOT NULL,
  PRIMARY KEY (thread, topic, role)
) WITHOUT ROWID;
CREATE INDEX refs_by_topic ON refs (topic);

-- A term is sorted once for each batch of pending terms that it is in, so larger
-- batches make a first build quicker. A store with the earlier size works the same.
INSERT INTO prose (prose, rank) VALUES ('hashsize', 8388608);
INSERT INTO bulk (bulk, rank) VALUES ('hashsize', 8388608);
