-- Run once, by the role that is to administer the team. Every key starts with
-- the project, so that the tables can be partitioned or distributed by it.

CREATE SCHEMA agent_history;
SET LOCAL search_path = agent_history, pg_temp;

CREATE TABLE format (version integer NOT NULL);

-- Who may read a project and push to it. Only the administrator can see or
-- change this table.
CREATE TABLE grants (
  project text NOT NULL,               -- a key, in which * stands for any text
  member  name NOT NULL,               -- a role, and so every member of it
  PRIMARY KEY (project, member)
);
INSERT INTO grants VALUES ('*', session_user);

CREATE TABLE sessions (
  project      text NOT NULL,
  id           bigint GENERATED ALWAYS AS IDENTITY,
  owner        name NOT NULL DEFAULT session_user,
  source       text NOT NULL,
  session_id   text NOT NULL,          -- the agent's
  machine      text NOT NULL,
  installation text NOT NULL,          -- that pushed it; machines' names need not differ
  revision     bigint NOT NULL,        -- in that installation's index
  digest       text NOT NULL,          -- of the head and the pages
  started      timestamptz NOT NULL,
  ended        timestamptz NOT NULL CHECK (isfinite(ended) AND ended < '10000-01-01' AND ended >= '0001-01-01Z'),
  passages     integer NOT NULL DEFAULT 0 CHECK (passages >= 0),
  words        integer NOT NULL DEFAULT 0 CHECK (words >= 0),
  head         bytea NOT NULL CHECK (octet_length(head) <= 16 << 20), -- JSON, in zstd
  PRIMARY KEY (project, id, owner),
  UNIQUE (project, owner, source, session_id)
);
CREATE INDEX sessions_by_id ON sessions (id);
CREATE INDEX sessions_by_owner ON sessions (owner);
CREATE INDEX sessions_by_name ON sessions (session_id text_pattern_ops);

CREATE TABLE pages (
  project   text NOT NULL,
  session   bigint NOT NULL,
  number    integer NOT NULL,
  owner     name NOT NULL DEFAULT session_user,
  digest    bytea NOT NULL,
  thread    integer NOT NULL,
  first     integer NOT NULL,          -- the [mN] of its first event
  passages  integer NOT NULL,
  words     integer NOT NULL,
  directory bytea NOT NULL CHECK (octet_length(directory) <= 1 << 20), -- see terms.go
  terms     tsvector NOT NULL,
  data      bytea NOT NULL CHECK (octet_length(data) <= 128 << 20), -- JSON, in zstd
  PRIMARY KEY (project, session, number),
  FOREIGN KEY (project, session, owner) REFERENCES sessions (project, id, owner) ON DELETE CASCADE
) WITH (toast_tuple_target = 1024);
-- The data is compressed already, and a search reads hundreds of terms columns.
ALTER TABLE pages ALTER data SET STORAGE EXTERNAL, ALTER terms SET STORAGE EXTERNAL, ALTER terms SET STATISTICS 0;
CREATE INDEX pages_by_term ON pages USING gin (terms) WITH (gin_pending_list_limit = 16384);

CREATE TABLE handoffs (
  project      text NOT NULL,
  id           text NOT NULL,
  owner        name NOT NULL DEFAULT session_user,
  installation text NOT NULL,
  pushed       timestamptz NOT NULL DEFAULT now(),
  data         bytea NOT NULL CHECK (octet_length(data) <= 1 << 20), -- JSON
  PRIMARY KEY (project, id)
);
CREATE INDEX handoffs_by_owner ON handoffs (owner);

-- Keeps an owner's other machines from pushing again what was forgotten on one.
CREATE TABLE forgotten (
  project    text NOT NULL,
  owner      name NOT NULL DEFAULT session_user,
  source     text NOT NULL,
  session_id text NOT NULL,
  PRIMARY KEY (project, owner, source, session_id)
);

-- The projects granted to the role that logged in, as patterns for LIKE.
CREATE FUNCTION granted() RETURNS text[]
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
  SELECT coalesce(array_agg(replace(regexp_replace(g.project, '([\\%_])', '\\\1', 'g'), '*', '%')), '{}')
  FROM agent_history.grants g JOIN pg_roles r ON r.rolname = g.member
  WHERE pg_has_role(session_user, r.oid, 'MEMBER')
$$;

-- Members read what is granted, and write their own rows there. Their own rows
-- they can always see and delete, so that they can forget after a grant ends.
DO $$
DECLARE
  t text;
  granted constant text := 'project LIKE ANY ((SELECT agent_history.granted())::text[])';
BEGIN
  FOREACH t IN ARRAY ARRAY['sessions', 'pages', 'handoffs'] LOOP
    EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY', t);
    EXECUTE format('CREATE POLICY own ON %I USING (owner = session_user) WITH CHECK (owner = session_user AND %s)', t, granted);
    EXECUTE format('CREATE POLICY shared ON %I FOR SELECT USING (%s)', t, granted);
  END LOOP;
END $$;
ALTER TABLE forgotten ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON forgotten USING (owner = session_user);

GRANT USAGE ON SCHEMA agent_history TO PUBLIC;
GRANT SELECT ON format TO PUBLIC;
GRANT SELECT, DELETE ON sessions, pages, handoffs TO PUBLIC;
GRANT SELECT, INSERT, DELETE ON forgotten TO PUBLIC;
GRANT INSERT ON pages TO PUBLIC;
GRANT INSERT (project, id, installation, data) ON handoffs TO PUBLIC;
GRANT INSERT (project, source, session_id, machine, installation, revision, digest, started, ended, head),
  UPDATE (machine, installation, revision, digest, started, ended, passages, words, head) ON sessions TO PUBLIC;

-- The sessions that a search covers. A key that the filter lacks narrows nothing.
CREATE FUNCTION searched(filter jsonb) RETURNS TABLE (id bigint, passages integer, words integer)
LANGUAGE sql STABLE AS $$
  SELECT s.id, s.passages, s.words
  FROM agent_history.sessions s, jsonb_to_record(filter)
    AS f (projects text[], sources text[], since timestamptz, until timestamptz, owner name, machine text, installation text)
  WHERE s.project LIKE ANY ((SELECT agent_history.granted())::text[])
    AND (s.owner = session_user AND s.installation = f.installation) IS NOT TRUE
    AND (s.project = ANY (f.projects) AND s.source = ANY (f.sources) AND s.ended >= f.since AND s.started < f.until
      AND s.owner = f.owner AND s.machine = f.machine) IS NOT FALSE
$$;

-- For each query, up to "most" of the pages that match it.
--
-- Under row-level security PostgreSQL will not use an index for @@, which is not
-- leakproof. So this runs as the tables' owner, and searched() applies the
-- grants. The settings rule out every plan that would read the terms themselves.
CREATE FUNCTION find(queries text[], most integer, filter jsonb) RETURNS TABLE (sessions bigint[], pages integer[])
LANGUAGE sql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off SET work_mem = '64MB' AS $$
  WITH scope AS MATERIALIZED (SELECT id FROM agent_history.searched(filter))
  SELECT hits.* FROM unnest(queries) WITH ORDINALITY q (query, n), LATERAL (
    SELECT array_agg(session), array_agg(number) FROM (
      SELECT p.session, p.number FROM agent_history.pages p
      WHERE p.terms @@ q.query::tsquery AND (p.session IN (SELECT id FROM scope)) IS TRUE
      LIMIT most) matched) hits
  ORDER BY q.n
$$;

-- Files what a push added to the index, which each search would have to scan.
CREATE FUNCTION settle() RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
  SELECT gin_clean_pending_list(c.oid)
  FROM pg_class c JOIN pg_am a ON a.oid = c.relam
  WHERE c.relnamespace = 'agent_history'::regnamespace AND c.relkind = 'i' AND a.amname = 'gin'
$$;
