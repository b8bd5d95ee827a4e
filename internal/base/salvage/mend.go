package salvage

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/agent-history/agent-history/internal/base/migrate"
	"github.com/agent-history/agent-history/internal/base/sqlitefile"
)

// An object is a table or an index that has pages.
type object struct {
	name, definition string
	root             int
}

func listObjects(ctx context.Context, db *sql.DB) (map[string]object, error) {
	objects := make(map[string]object)
	var o object
	err := eachRow(ctx, db, "SELECT name, coalesce(sql, ''), rootpage FROM sqlite_schema WHERE rootpage > 1",
		[]any{&o.name, &o.definition, &o.root}, func() { objects[o.name] = o })
	return objects, err
}

// openReadable returns old itself if it has today's schema, and else a copy at the
// path mended that has.
func openReadable(ctx context.Context, old *sqlitefile.Own, mended string) (*sql.DB, error) {
	today, err := describe(ctx, old.Schema.Plan)
	if err != nil {
		return nil, err
	}
	found, err := listObjects(ctx, old.DB)
	if err == nil && maps.EqualFunc(found, today.objects, func(a, b object) bool { return a.definition == b.definition }) {
		return old.DB, nil
	}
	roots := today.rootsByName(found)
	if err != nil || len(roots) == 0 {
		if roots, err = today.rootsByShape(old.Path, old.Schema.PageSize); err != nil {
			return nil, err
		}
	}
	if err := mend(ctx, old, mended, roots); err != nil {
		return nil, err
	}
	return sqlitefile.Connect(mended, "immutable=1")
}

// mend copies a damaged database behind a blank first page, which is where SQLite
// finds the length, the free pages and the schema, and refuses the whole file for a
// fault in any. It then makes today's tables, and points them at the old rows.
func mend(ctx context.Context, old *sqlitefile.Own, path string, roots map[string]int) error {
	db, err := old.Schema.Blank(ctx, path)
	if err != nil {
		return err
	}
	if err := errors.Join(db.Close(), appendPages(path, old.Path, int64(old.Schema.PageSize))); err != nil {
		return err
	}
	if db, err = sqlitefile.Connect(path, "_journal_mode=MEMORY&_writable_schema=1"); err != nil {
		return err
	}
	err = old.Schema.Plan.Run(ctx, path, migrate.SQLite{DB: db})
	for name, root := range roots {
		if err == nil {
			_, err = db.ExecContext(ctx, "UPDATE sqlite_schema SET rootpage = ?2 WHERE name = ?1 AND ?2 < rootpage", name, root)
		}
	}
	return errors.Join(err, db.Close())
}

// appendPages adds all but the first page of the file damaged to a blank database.
func appendPages(blank, damaged string, pageSize int64) error {
	from, err := os.Open(damaged)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(blank, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	const pageCountOffset = 28 // a count of 0 has SQLite go by the file's size
	if _, err = to.WriteAt(make([]byte, 4), pageCountOffset); err == nil {
		_, err = io.Copy(io.NewOffsetWriter(to, pageSize), io.NewSectionReader(from, pageSize, math.MaxInt64-pageSize))
	}
	return errors.Join(err, to.Close())
}

// A layout is what the steps of a plan make.
type layout struct {
	objects map[string]object
	tables  map[string]*table // without those that belong to a virtual table
}

// describe runs a plan in memory, to see the tables of every format.
func describe(ctx context.Context, plan migrate.Plan[*sql.Conn]) (l layout, _ error) {
	db, err := sql.Open("sqlite3", ":memory:")
	if err != nil {
		return l, err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	l.tables = make(map[string]*table)
	for format := range plan.Format() {
		if err := plan[:format+1].Run(ctx, "an empty database", migrate.SQLite{DB: db}); err != nil {
			return l, err
		}
		if err := l.addTables(ctx, db); err != nil {
			return l, err
		}
	}
	l.objects, err = listObjects(ctx, db)
	return l, err
}

func (l layout) addTables(ctx context.Context, db *sql.DB) error {
	var name string
	var withoutRowid bool
	var c column
	tables := make(map[string]*table)
	// A table without rowids stores its key first. In any other, an integer key is
	// the rowid, and the row holds NULL in its place.
	err := eachRow(ctx, db, `
		SELECT t.name, t.wr, c.type, c."notnull" AND NOT (c.pk AND NOT t.wr)
		FROM pragma_table_list t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'
		ORDER BY t.name, iif(t.wr AND c.pk, c.pk - 1000, c.cid)`,
		[]any{&name, &withoutRowid, &c.declared, &c.required}, func() {
			if tables[name] == nil {
				tables[name] = &table{withoutRowid: withoutRowid}
			}
			tables[name].columns = append(tables[name].columns, c)
		})
	for name, t := range tables {
		if earlier := l.tables[name]; earlier != nil {
			t.widths = slices.Clone(earlier.widths)
		}
		t.widths = append(t.widths, len(t.columns))
		l.tables[name] = t
	}
	return err
}

// rootsByName returns the first pages of today's tables in a schema that can be
// read, and of the indexes that have not changed.
func (l layout) rootsByName(found map[string]object) map[string]int {
	roots := make(map[string]int)
	for name, o := range found {
		if today, known := l.objects[name]; known && (l.tables[name] != nil || today.definition == o.definition) {
			roots[name] = o.root
		}
	}
	return roots
}

// rootsByShape finds the tables of a file that has lost its schema, by what their
// rows look like. The first pages of the tables come first in a file, and there the
// tree with the most rows wins. Later pages may have been freed and hold old rows.
func (l layout) rootsByShape(path string, pageSize int) (map[string]int, error) {
	trees, err := findTrees(path, pageSize)
	early := trees
	if late := slices.IndexFunc(trees, func(t tree) bool { return t.root > 1+len(l.objects) }); late >= 0 {
		early = trees[:late]
	}
	slices.SortStableFunc(early, func(a, b tree) int { return len(b.sample) - len(a.sample) })
	roots := make(map[string]int)
	for name, t := range l.tables {
		if i := slices.IndexFunc(trees, t.fits); i >= 0 {
			roots[name] = trees[i].root
		}
	}
	return roots, err
}

type table struct {
	withoutRowid bool
	columns      []column // as they are stored
	widths       []int    // the number of columns in each format
}

type column struct {
	declared string
	required bool
}

func (t *table) fits(found tree) bool {
	misfit := func(row []storageClass) bool {
		return !slices.Contains(t.widths, len(row)) || !slices.EqualFunc(t.columns[:len(row)], row, column.holds)
	}
	return found.hasRowids != t.withoutRowid && !slices.ContainsFunc(found.sample, misfit)
}

func (c column) holds(class storageClass) bool {
	if class == null {
		return !c.required
	}
	return c.declared == string(class) || c.declared == "REAL" && class == integer
}

func eachRow(ctx context.Context, db *sql.DB, query string, dest []any, visit func(), args ...any) error {
	rows, err := db.QueryContext(context.WithoutCancel(ctx), query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := errors.Join(ctx.Err(), rows.Scan(dest...)); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}
