package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/model"
)

func graphCases() []benchCase {
	return []benchCase{
		{"graph/common", "graph, common word", func(b *bench) (result, error) { return b.answered("graph", b.common) }},
		{"graph/blame", "blame, the file that most sessions changed", (*bench).blameBusiest},
		{"graph/line", "blame, a line of a file that 200 sessions changed", (*bench).blameLine},
		{"graph/unknown", "fix, a new error of common words", func(b *bench) (result, error) {
			return b.time("fix", "cannot use value of type string in file")
		}},
	}
}

// answered times a command that must have results.
func (b *bench) answered(args ...string) (result, error) {
	var reply struct{ Results []json.RawMessage }
	if err := b.ask(&reply, args...); err != nil {
		return result{}, err
	}
	if len(reply.Results) == 0 {
		return result{}, fmt.Errorf("%q has no results", args)
	}
	return b.time(args...)
}

// blameLine asks for the oldest line of a file that many sessions have edited. The
// folders of the history are not there to be read, so it adds a project of its own.
func (b *bench) blameLine() (result, error) {
	const sessions = 200
	dir := filepath.Join(b.mirror.home, "busy")
	var script, text strings.Builder
	for i := range sessions {
		line := fmt.Sprintf("value, err = read(file, %s, limit%d)", b.common, i)
		fmt.Fprintf(&script, "session busy-%d\ncwd %s\nstart -%dh\nuser Read more.\nedit main.go\n  +%s\n\n", i, dir, sessions-i, line)
		text.WriteString(line + "\n")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return result{}, err
	}
	file := filepath.Join(dir, "main.go")
	_, err := fixtures.Write(b.mirror.home, model.Claude, script.String(), b.started)
	if err := errors.Join(err, os.WriteFile(file, []byte(text.String()), 0o600)); err != nil {
		return result{}, err
	}
	return b.answered("blame", file+":1")
}

func (b *bench) blameBusiest() (result, error) {
	sessions, err := b.allSessions()
	if err != nil {
		return result{}, err
	}
	file, err := busiestFile(sessions)
	if err != nil {
		return result{}, err
	}
	return b.answered("blame", file)
}

// busiestFile returns the file that most sessions changed.
func busiestFile(sessions []model.Session) (string, error) {
	var files []string
	counts := make(map[string]int)
	for _, s := range sessions {
		files = append(files, s.FilesEdited...)
		for _, file := range s.FilesEdited {
			counts[file]++
		}
	}
	if len(files) == 0 {
		return "", errors.New("no session changed a file")
	}
	return slices.MaxFunc(files, func(x, y string) int { return counts[x] - counts[y] }), nil
}
