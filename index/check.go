package index

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
)

// maxFaults is how many of SQLite's complaints are worth reading.
const maxFaults = 3

// Check reads the whole index and returns what is damaged in it, in a few lines.
// It changes nothing, and works while another process refreshes.
func (ix *Index) Check(ctx context.Context) (faults []string, err error) {
	checks := []func(context.Context, querier) ([]string, error){
		checkPages, checkLinks, checkBlocks, checkDirectories, checkTallies,
	}
	err = ix.view(ctx, func(q querier) error {
		for _, check := range checks {
			if faults, err = check(ctx, q); err != nil || len(faults) > 0 {
				return err // the later checks rest on this one
			}
		}
		return nil
	})
	if IsDamage(err) {
		return []string{err.Error()}, nil
	}
	if err != nil {
		return nil, fmt.Errorf("check the index %s: %w", ix.path, err)
	}
	return faults, nil
}

// checkPages has SQLite check its own structures, those of full text included.
func checkPages(ctx context.Context, q querier) ([]string, error) {
	lines, err := column[string](ctx, q, fmt.Sprintf("PRAGMA integrity_check(%d)", maxFaults))
	if err != nil || len(lines) == 1 && lines[0] == "ok" {
		return nil, err
	}
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(strings.TrimPrefix(line, "*** in database main ***\n"), "\n", "; ")
	}
	return lines, nil
}

// checkLinks looks for rows whose owner is missing.
func checkLinks(ctx context.Context, q querier) (faults []string, _ error) {
	for _, link := range []struct{ table, column, owners string }{
		{"threads", "session", "sessions"},
		{"blocks", "thread", "threads"},
		{"spans", "thread", "threads"},
	} {
		var orphans int
		query := fmt.Sprintf("SELECT count(*) FROM %s WHERE %s NOT IN (SELECT id FROM %s)", link.table, link.column, link.owners)
		if err := queryRow(ctx, q, query).Scan(&orphans); err != nil {
			return nil, err
		}
		if orphans > 0 {
			faults = append(faults, fmt.Sprintf("%s without a %s: %d", link.table, link.column, orphans))
		}
	}
	return faults, nil
}

// checkBlocks unpacks all stored text. SQLite cannot tell that a byte of it has
// changed; the checksum of its frame can.
func checkBlocks(ctx context.Context, q querier) ([]string, error) {
	var data []byte
	var session, first string
	damaged := 0
	err := eachRow(ctx, q, `
		SELECT b.data, s.name FROM blocks b CROSS JOIN threads t ON t.id = b.thread CROSS JOIN sessions s ON s.id = t.session`,
		nil, []any{&data, &session}, func() error {
			if _, err := unpack(data); err != nil {
				damaged, first = damaged+1, cmp.Or(first, session)
			}
			return nil
		})
	if err != nil || damaged == 0 {
		return nil, err
	}
	return []string{fmt.Sprintf("blocks of text that cannot be read: %d, the first in session %s", damaged, first)}, nil
}

// checkDirectories reads the passages of each span, as a search does.
func checkDirectories(ctx context.Context, q querier) ([]string, error) {
	var directory string
	var count, damaged int
	err := eachRow(ctx, q, "SELECT CAST(passages AS TEXT), count FROM spans", nil, []any{&directory, &count}, func() error {
		d := decoder{data: directory}
		for read := 0; read < count && d.err == nil; read++ {
			d.passage(Passage{}, 1)
		}
		if d.err != nil || d.more() {
			damaged++
		}
		return nil
	})
	return unreadable("directories of passages", damaged), err
}

// checkTallies decodes the tallies, without which no thread is read.
func checkTallies(ctx context.Context, q querier) ([]string, error) {
	var whole, own []byte
	damaged := 0
	err := eachRow(ctx, q, "SELECT whole, coalesce(own, '{}') FROM tallies", nil, []any{&whole, &own}, func() error {
		if json.Unmarshal(whole, new(tally)) != nil || json.Unmarshal(own, new(tally)) != nil {
			damaged++
		}
		return nil
	})
	return unreadable("tallies of threads", damaged), err
}

func unreadable(what string, count int) []string {
	if count == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s that cannot be read: %d", what, count)}
}
