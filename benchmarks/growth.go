package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// The limits that every shape is held to.
const (
	inputGrowth    = 10
	maxGrowth      = 12 // of CPU time
	maxBuildMemory = 300e6
)

// tries is how often a case is measured before it counts as over a limit.
const tries = 3

// measureShapes prints a table for each shape, and fails if a limit is passed.
func measureShapes(b *bench, t table) error {
	cases, err := selectCases(growthCases(), b.cases)
	if err != nil {
		return err
	}
	b.runs = 1 // see atBothSizes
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
	if err = compare(usual, big, cases, t); err != nil {
		err = fmt.Errorf("shape %s: %w", s.name, err)
	}
	return errors.Join(err, os.RemoveAll(big.mirror.home), os.RemoveAll(big.data))
}

// compare prints a row for each case. One that fails costs only its row.
func compare(usual, big *bench, cases []benchCase, t table) (failures error) {
	t.begin("case", "CPU", "at ten times the size", "growth", "peak memory", "note")
	for _, c := range cases {
		before, after, err := atBothSizes(c, usual, big)
		if big.ctx.Err() != nil {
			return big.ctx.Err()
		}
		note := excess(c.name, before, after)
		if err != nil {
			note = "failed"
		} else if note != "" {
			err = errors.New(note)
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", c.about, err))
		}
		t.cells(c.about, duration(before.cpu), duration(after.cpu), multiple(after.cpu, before.cpu), megabytes(after.peak), note)
	}
	return failures
}

// atBothSizes measures a case once. If that is over a limit, it measures again and returns
// the quickest run at each size. Single runs are noisy, and a server refreshes twice if a
// request arrives while it starts.
func atBothSizes(c benchCase, usual, big *bench) (before, after sample, _ error) {
	var small, large []sample
	for range tries {
		r, errUsual := c.run(usual)
		tenfold, errBig := c.run(big)
		if err := errors.Join(errUsual, errBig); err != nil {
			return r.sample, tenfold.sample, err
		}
		small, large = append(small, r.sample), append(large, tenfold.sample)
		if excess(c.name, small[0], large[0]) == "" {
			break
		}
	}
	byCPU := func(a, b sample) int { return cmp.Compare(a.cpu, b.cpu) }
	return slices.MinFunc(small, byCPU), slices.MinFunc(large, byCPU), nil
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
