package main

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "github.com/mattn/go-sqlite3" // to drop digests

	"github.com/agent-history/agent-history/model"
)

// growthCommands are the commands that read or write the stores, but for those of a
// team, which package team measures. {newest} and {before} stand for two sessions.
const growthCommands = `sessions
show {newest}
show {newest} --tail
recall {newest} --query timeout
resume {newest}
fix undefined: bacedi
blame main.go
blame main.go:2
graph test
handoff
handoff --branch fix-0
checkpoint Halfway
handoff save -s Halfway
handoff save -s Nearly
handoff show
handoff history
handoff log
handoff diff
handoff pack
handoff commit Done
handoff status
handoff timeline
handoff stats
handoff list
handoff where
handoff copy
handoff init
handoff render
handoff doctor
notes add Prices are cents
notes list
notes search test
memory
rules
sync-memory
instructions
skills suggest
skills health
analyze
token-report
friction
report
score
scorecard {newest}
compare {newest} {before}
semantic status
doctor
setup --dry-run
forget --before 1d
refresh --rebuild`

// growthCases can each be run again, and then do the same work.
func growthCases() []benchCase {
	shared, _ := selectCases(allCases(), "build/cold,refresh,search,hook/pre-tool-use,hook/pre-compact,hook/pre-compact-unseen") // a test runs this
	cases := slices.Concat(shared, growthHooks(), []benchCase{
		firstRun("analysis", "analyze"), firstRun("tokens", "token-report"), firstRun("episodes", "skills", "suggest"),
		{"server/search", "a server that searches once", func(b *bench) (result, error) {
			return b.once(func() (sample, error) { return b.serve(b.sentence, 1) })
		}},
	})
	for _, page := range webPages() {
		run := func(b *bench) (result, error) { return b.servePage(page) }
		cases = append(cases, benchCase{"web/" + page.name, "web app, " + page.about, run})
	}
	for line := range strings.SplitSeq(growthCommands, "\n") {
		cases = append(cases, benchCase{"command/" + strings.Fields(line)[0], line, func(b *bench) (result, error) {
			ids := strings.NewReplacer("{before}", b.mirror.newest[0].ID, "{newest}", b.mirror.newest[1].ID)
			return b.timeOnce(strings.Fields(ids.Replace(line))...)
		}})
	}
	return append(cases,
		benchCase{"transfer/export", "export --all --sessions", (*bench).export},
		benchCase{"transfer/import", "import, into an empty store", (*bench).importExport})
}

func growthHooks() []benchCase {
	// A new session has no transcript yet. The others are the newest one.
	hook := func(name string, client model.Source, p payload) benchCase {
		return benchCase{"hook/" + name, name + " hook", func(b *bench) (result, error) {
			p.Session, p.Dir, p.Prompt = "bench", b.mirror.project, b.sentence
			if client == model.Claude {
				p.Session, p.Transcript = b.mirror.newest[1].ID, b.mirror.newest[1].Path
			}
			return b.timeHook(name, client, p)
		}}
	}
	return []benchCase{
		hook("session-start", model.Gemini, payload{Event: "SessionStart"}),
		hook("user-prompt", model.Gemini, payload{Event: "BeforeAgent"}),
		hook("post-tool-use", model.Claude, payload{
			Event: "PostToolUseFailure", Tool: "Bash", Input: map[string]string{"command": "go test ./part1"},
			Error: "Exit code 1\npart1/part.go:9:2: undefined: bacedi",
		}),
		hook("stop", model.Claude, payload{Event: "Stop"}),
		hook("session-end", model.Claude, payload{Event: "SessionEnd"}),
	}
}

// once takes one sample on a whole index.
func (b *bench) once(take func() (sample, error)) (result, error) {
	if err := b.index(); err != nil {
		return result{}, err
	}
	s, err := take()
	return result{sample: s}, err
}

func (b *bench) timeOnce(args ...string) (result, error) {
	return b.once(func() (sample, error) { return measure(b.command(args...)) })
}

// firstRun is a command without the digests that it keeps under a name.
func firstRun(digests string, args ...string) benchCase {
	return benchCase{"first/" + args[0], strings.Join(args, " ") + ", its first run", func(b *bench) (result, error) {
		return b.once(func() (sample, error) {
			db, err := sql.Open("sqlite3", filepath.Join(b.data, "index.db"))
			if err != nil {
				return sample{}, err
			}
			defer db.Close()
			if _, err := db.ExecContext(b.ctx, "DELETE FROM digests WHERE name = ?", digests); err != nil {
				return sample{}, err
			}
			s, err := measure(b.command(args...))
			if err == nil && db.QueryRowContext(b.ctx, "SELECT 1 FROM digests WHERE name = ?", digests).Scan(new(int)) != nil {
				err = fmt.Errorf("it keeps no digests named %q", digests)
			}
			return s, err
		})
	}}
}

// servePage measures a web app that draws one page.
func (b *bench) servePage(page webPage) (result, error) {
	s, err := b.withWeb(func(get func(webPage) (sample, int, error)) error {
		_, _, err := get(page)
		return err
	})
	return result{sample: s}, err
}

func (b *bench) exportFile() string { return filepath.Join(b.mirror.home, "export.jsonl") }

func (b *bench) export() (result, error) {
	return b.timeOnce("export", "--all", "--sessions", "-o", b.exportFile())
}

func (b *bench) importExport() (result, error) {
	if _, err := os.Stat(b.exportFile()); err != nil {
		if _, err := b.export(); err != nil {
			return result{}, err
		}
	}
	empty := b.with(&mirror{home: filepath.Join(b.dir, "empty")}, "empty")
	if err := os.MkdirAll(empty.mirror.home, 0o700); err != nil {
		return result{}, err
	}
	s, err := measure(empty.command("import", b.exportFile()))
	return result{sample: s}, errors.Join(err, os.RemoveAll(empty.data))
}
