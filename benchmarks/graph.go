package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/agent-history/agent-history/model"
)

func graphCases() []benchCase {
	return []benchCase{
		{"graph/common", "graph, common word", func(b *bench) (result, error) { return b.answered("graph", b.common) }},
		{"graph/blame", "blame, the file that most sessions changed", (*bench).blameBusiest},
		{"graph/line", "blame, a line of that file", (*bench).blameLine},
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

func (b *bench) blameBusiest() (result, error) {
	var reply struct{ Sessions []model.Session }
	if err := b.ask(&reply, "sessions", "-n", "0"); err != nil {
		return result{}, err
	}
	var files []string
	counts := make(map[string]int)
	for _, s := range reply.Sessions {
		files = append(files, s.FilesEdited...)
		for _, file := range s.FilesEdited {
			counts[file]++
		}
	}
	if len(files) == 0 {
		return result{}, errors.New("no session changed a file")
	}
	return b.answered("blame", slices.MaxFunc(files, func(x, y string) int { return counts[x] - counts[y] }))
}
