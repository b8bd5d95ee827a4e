package app

import (
	"github.com/agent-history/agent-history/internal/base/safefile"
)

// replaceFile applies a change to the file that the caller named as path. What
// it held is backed up, with a note, unless it is empty or ours says we wrote it.
func (a *App) replaceFile(path string, change safefile.Change, ours func(content []byte) bool) error {
	backups := a.Env.BackupDir()
	if len(change.Old) == 0 || ours(change.Old) {
		backups = ""
	}
	backup, err := change.Apply(backups)
	if backup != "" {
		a.Notef("%s held something else, which is now in %s", path, backup)
	}
	return err
}
