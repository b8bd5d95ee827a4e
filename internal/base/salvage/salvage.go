// Package salvage reads what is left of a damaged SQLite database of ours, and
// sets the file aside.
package salvage

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Mend copies a damaged database to path, with the first page of an empty one
// of the same schema. SQLite refuses a whole file for a wrong length, header or
// schema, and all three are on that page.
func Mend(path, damaged, empty string) error {
	sound, err := os.ReadFile(empty)
	if err != nil {
		return err
	}
	pageSize := int64(binary.BigEndian.Uint16(sound[16:]))
	clear(sound[28:32]) // the number of pages: 0 has SQLite go by the file's size
	from, err := os.Open(damaged)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, io.MultiReader(bytes.NewReader(sound[:pageSize]), io.NewSectionReader(from, pageSize, math.MaxInt64-pageSize)))
	return errors.Join(err, to.Close())
}

// Scan visits the rows of a table, stepping over the pages that are damaged.
// The first column must be the rowid, scanned into *id.
func Scan(ctx context.Context, db *sql.DB, table, columns string, id *int64, dest []any, visit func()) {
	const patience, giveUp = 1 << 10, 1 << 32 // more rows than a page holds; more than a table does

	if _, err := db.ExecContext(ctx, "SELECT 1 FROM "+table+" WHERE FALSE"); err != nil { // the name is ours
		return // the schema is damaged, and no step gets past that
	}
	var after int64
	failures, step := 0, int64(1)
	readOn := func() error {
		rows, err := db.QueryContext(context.WithoutCancel(ctx), "SELECT "+columns+" FROM "+table+" NOT INDEXED WHERE rowid > ? ORDER BY rowid", after)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			if err := errors.Join(ctx.Err(), rows.Scan(dest...)); err != nil {
				return err
			}
			after, failures, step = max(after, *id), 0, 1
			visit()
		}
		return rows.Err()
	}
	for ; after < giveUp && ctx.Err() == nil && readOn() != nil; after += step {
		if failures++; failures > patience {
			step *= 2
		}
	}
}

// Settle moves the log of db into its file, if the damage allows. [Replace] takes
// the two away one after the other, and may be killed in between.
func Settle(ctx context.Context, db *sql.DB) {
	_, _ = db.ExecContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)")
}

const asideMark = ".damaged-"

// Replace moves replacement to path, and returns the name, made from now, under
// which the damaged file stays. Where links can be made, path is never missing.
func Replace(path, replacement string, now time.Time) (aside string, _ error) {
	aside = path + asideMark + now.UTC().Format("20060102T150405.000")
	if os.Link(path, aside) != nil {
		if err := os.Rename(path, aside); err != nil {
			return "", err
		}
	}
	for _, suffix := range []string{"-wal", "-shm"} {
		if err := os.Rename(path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return aside, os.Rename(replacement, path)
}

// Asides returns the files that [Replace] has left beside path.
func Asides(path string) (files []string) {
	dir, name := filepath.Split(path)
	entries, _ := os.ReadDir(dir) // without the folder there are none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name+asideMark) {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}
