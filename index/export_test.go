package index

import "database/sql"

// UseDB has the index run its statements on db, which it will close.
func (ix *Index) UseDB(db *sql.DB) error {
	old := ix.db.DB
	ix.db.DB = db
	return old.Close()
}
