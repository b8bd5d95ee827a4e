package e2e

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/model"
)

// A cell is a column of an agent's database.
type cell struct{ table, column string }

// recordCells are where the agents that have a database keep their JSON.
func recordCells(source model.Source) []cell {
	return map[model.Source][]cell{
		model.OpenCode: {{"message", "data"}, {"part", "data"}},
		model.Cursor:   {{"cursorDiskKV", "value"}},
	}[source]
}

// editRecords passes each JSON record in a session's file through edit: the lines
// of a log, without their ends, or the cells of a database.
func editRecords(t *testing.T, s fixtures.Session, edit func(record string) string) {
	t.Helper()
	if cells := recordCells(s.Source); cells != nil {
		editCells(t, s.Path, cells, edit)
		return
	}
	var log strings.Builder
	for line := range strings.Lines(string(readFile(t, s.Path))) {
		log.WriteString(edit(strings.TrimSuffix(line, "\n")) + "\n")
	}
	rewrite(t, s.Path, []byte(log.String()))
}

func editCells(t *testing.T, path string, cells []cell, edit func(string) string) {
	t.Helper()
	db, err := sql.Open("sqlite3", path+"?_sync=0")
	check(t, err)
	defer db.Close()
	for _, c := range cells {
		var encoded []byte
		var rows map[int]string
		check(t, db.QueryRowContext(t.Context(), fmt.Sprintf("SELECT json_group_object(CAST(rowid AS TEXT), %s) FROM %s", c.column, c.table)).Scan(&encoded))
		check(t, json.Unmarshal(encoded, &rows))
		for row, value := range rows {
			_, err := db.ExecContext(t.Context(), fmt.Sprintf("UPDATE %s SET %s = ? WHERE rowid = ?", c.table, c.column), edit(value), row)
			check(t, err)
		}
	}
}

// allSteps returns a machine with one session that has every kind of step.
func allSteps(t *testing.T, source model.Source) (*machine, fixtures.Session) {
	t.Helper()
	script, err := fixtures.Script("everything")
	check(t, err)
	m := newMachine(t)
	return m, m.History(source, "session all-steps\n"+strings.Replace(script, "as CSV.", "as CSV, part one: café 数据 🙂", 1))[0]
}

func replacing(pattern, with string) func(string) string {
	expression := regexp.MustCompile(pattern)
	return func(record string) string { return expression.ReplaceAllString(record, with) }
}

// tokenCount matches the member of an object that is one, in any format.
const tokenCount = `("(?:\w+_tokens|\w+Tokens|input|output|cached|read|write|total)":)(\d+)`

// variants are the ways in which another program would save the same record.
func variants(t *testing.T) map[string]func(record string) string {
	t.Helper()
	times := func(spell func(time.Time) string) func(string) string {
		return func(record string) string {
			return regexp.MustCompile(`"\d{4}-\d\d-\d\dT[\d:.]+Z"|\b1\d{12}\b`).ReplaceAllStringFunc(record, func(old string) string {
				var at time.Time
				var millis int64
				if json.Unmarshal([]byte(old), &at) != nil {
					check(t, json.Unmarshal([]byte(old), &millis))
					at = time.UnixMilli(millis)
				}
				return spell(at.UTC())
			})
		}
	}
	return map[string]func(string) string{
		"CRLF": func(record string) string { return record + "\r" },
		"BOM":  func(record string) string { return "\uFEFF" + record },
		"spaces": func(record string) string {
			spaced, err := json.MarshalIndent(json.RawMessage(record), "", "\t")
			check(t, err)
			return " " + strings.ReplaceAll(string(spaced), "\n", " ") + " "
		},
		"sorted keys": func(record string) string {
			var value any
			check(t, json.Unmarshal([]byte(record), &value))
			sorted, err := json.Marshal(value)
			check(t, err)
			return string(sorted)
		},
		"ASCII only": func(record string) string {
			return regexp.MustCompile(`[^\x00-\x7f]`).ReplaceAllStringFunc(record, func(letter string) string {
				var escaped []byte
				for _, unit := range utf16.Encode([]rune(letter)) {
					escaped = fmt.Appendf(escaped, `\u%04x`, unit)
				}
				return string(escaped)
			})
		},
		"times in a zone": times(func(at time.Time) string {
			return at.In(time.FixedZone("", 330*60)).Format(`"2006-01-02T15:04:05.000000-07:00"`)
		}),
		"times with a space":    times(func(at time.Time) string { return at.Format(`"2006-01-02 15:04:05.000"`) }),
		"times in milliseconds": times(func(at time.Time) string { return fmt.Sprint(at.UnixMilli(), ".0") }),
		"counts in quotes":      replacing(tokenCount, `$1"$2"`),
		"counts as floats":      replacing(tokenCount, `$1$2.0e0`),
	}
}

func TestRecordsSavedOtherwise(t *testing.T) {
	t.Parallel()
	for _, source := range fixtures.Sources() {
		for name := range variants(t) {
			if name == "BOM" && recordCells(source) != nil {
				continue // only files have one
			}
			t.Run(string(source)+"/"+name, func(t *testing.T) {
				m, s := allSteps(t, source)
				want, changed := m.Holdings(), false
				wantIn(t, want, "found: [all-steps]")
				resave := variants(t)[name]
				editRecords(t, s, func(record string) string {
					saved := resave(record)
					changed = changed || saved != record
					return saved
				})
				if !changed {
					t.Fatal("no record has changed")
				}
				wantSame(t, m.Fresh(t).Holdings(), want)
			})
		}
	}
}

func TestSenselessTokenCounts(t *testing.T) {
	t.Parallel()
	for _, source := range fixtures.Sources() {
		t.Run(string(source), func(t *testing.T) {
			m, s := allSteps(t, source)
			editRecords(t, s, replacing(tokenCount, `$1"lots"`))
			out, _ := m.Try("doctor")
			wantIn(t, out, "a token count that is negative or no whole number")
			wantIn(t, m.Run("show", s.ID), "The export works.")
		})
	}
}

func TestEveryLineWrittenTwice(t *testing.T) {
	t.Parallel()
	for _, source := range []model.Source{model.Claude, model.Codex, model.Gemini} {
		t.Run(string(source), func(t *testing.T) {
			m, s := allSteps(t, source)
			want := m.Holdings()
			editRecords(t, s, func(line string) string { return line + "\n" + line })
			wantSame(t, m.Fresh(t).Holdings(), want)
		})
	}
}
