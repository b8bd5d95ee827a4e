-- Format 2. Columns are only ever added, with a default: a salvage reads the
-- rows of any earlier format through today's tables.

-- How a block's records are laid out, see codec.go. A server of format 1 that is
-- still running names no columns when it inserts a block, so this also stops it.
ALTER TABLE blocks ADD COLUMN encoding INTEGER NOT NULL DEFAULT 1;
