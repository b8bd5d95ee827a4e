package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/model"
)

// The limits that every shape is held to.
const (
	inputGrowth    = 10
	maxGrowth      = 12 // of CPU time
	maxBuildMemory = 300e6
)

// growthCommands are the commands that read or write the stores. {newest} and
// {before} stand for two sessions. Those that delete come last.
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
handoff show
handoff history
handoff log
handoff pack
handoff status
handoff timeline
handoff stats
handoff list
handoff copy
handoff init
notes add Prices are cents
notes list
notes search test
export --all --sessions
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
refresh --rebuild
forget --before 1d`

func growthCases() []benchCase {
	shared, _ := selectCases(allCases(), "build/cold,refresh,search,hook/pre-compact,hook/pre-compact-unseen") // a test runs this
	hook := func(name string, p payload) benchCase {
		return benchCase{"hook/" + name, name + " hook", func(b *bench) (result, error) {
			p.Session, p.Dir, p.Prompt = "bench", b.mirror.project, b.sentence
			return b.timeHook(name, model.Gemini, p)
		}}
	}
	cases := slices.Concat(shared, []benchCase{
		hook("session-start", payload{Event: "SessionStart"}),
		hook("user-prompt", payload{Event: "BeforeAgent"}),
	})
	for line := range strings.SplitSeq(growthCommands, "\n") {
		cases = append(cases, benchCase{"command/" + strings.Fields(line)[0], line, func(b *bench) (result, error) {
			ids := strings.NewReplacer("{before}", b.mirror.newest[0].ID, "{newest}", b.mirror.newest[1].ID)
			return b.timeFirst(strings.Fields(ids.Replace(line))...)
		}})
	}
	return cases
}

// timeFirst measures the first run of a command, which finds no digests to help it.
func (b *bench) timeFirst(args ...string) (result, error) {
	if err := b.index(); err != nil {
		return result{}, err
	}
	s, err := measure(b.command(args...))
	return result{sample: s}, err
}

// measureShapes prints a table for each shape, and fails if a limit is passed.
func measureShapes(b *bench, t table) error {
	cases, err := selectCases(growthCases(), b.cases)
	if err != nil {
		return err
	}
	shapes := allShapes()
	if b.shapes != "all" {
		shapes = nil
		for name := range strings.SplitSeq(b.shapes, ",") {
			i := slices.IndexFunc(allShapes(), func(s shape) bool { return s.name == name })
			if i < 0 {
				return fmt.Errorf("no shape is named %q; see -list", name)
			}
			shapes = append(shapes, allShapes()[i])
		}
	}
	for _, s := range shapes {
		err = errors.Join(err, s.measure(b, cases, t))
	}
	return err
}

func (s shape) measure(b *bench, cases []benchCase, t table) error {
	n := max(1, int(float64(s.usual)*b.scale))
	usual, err := s.history(b, n)
	if err != nil {
		return err
	}
	big, err := s.history(b, inputGrowth*n)
	if err != nil {
		return err
	}
	fmt.Fprintf(t.out, "\n%d and %d %s; ", n, inputGrowth*n, s.unit)
	t.begin("case", "CPU", "at ten times the size", "growth", "peak memory", "note")
	var failures []error
	for _, c := range cases {
		before, errBefore := c.run(usual)
		after, errAfter := c.run(big)
		if b.ctx.Err() != nil {
			return b.ctx.Err()
		}
		note := excess(c.name, before.sample, after.sample)
		if err := errors.Join(errBefore, errAfter); err != nil {
			note = "failed"
			failures = append(failures, fmt.Errorf("%s, %s: %w", s.name, c.about, err))
		} else if note != "" {
			failures = append(failures, fmt.Errorf("%s, %s: %s", s.name, c.about, note))
		}
		t.cells(c.about, duration(before.cpu), duration(after.cpu), multiple(after.cpu, before.cpu), megabytes(after.peak), note)
	}
	return errors.Join(append(failures, os.RemoveAll(big.mirror.home), os.RemoveAll(big.data))...)
}

// excess names the limit that a case has passed, if any.
func excess(name string, usual, big sample) string {
	switch {
	case big.cpu > maxGrowth*usual.cpu:
		return "grows too fast"
	case strings.HasPrefix(name, "build/") && big.peak > maxBuildMemory:
		return "takes too much memory"
	}
	return ""
}
