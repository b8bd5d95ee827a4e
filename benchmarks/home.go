package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// measureHome prints each row as it is measured. A case that fails costs only its row.
func measureHome(b *bench, t table) error {
	cases, err := selectCases(allCases(), b.cases)
	if err != nil {
		return err
	}
	m, err := newMirror(b.home, filepath.Join(b.dir, "home"))
	if err != nil {
		return err
	}
	measured, baseline := b.with(m, "measured"), b.with(m, "baseline")
	baseline.binary = b.baseline

	fmt.Fprintf(t.out, "%s of history in %d files; ", megabytes(m.size), m.files)
	t.begin("case", "CPU", "baseline's", "ratio", "wall", "peak memory", "note")
	var failures []error
	for _, c := range cases {
		r, before, err := inTurns(c, measured, baseline)
		if b.ctx.Err() != nil {
			return b.ctx.Err()
		}
		if err != nil {
			r = result{note: "failed"}
			failures = append(failures, fmt.Errorf("%s: %w", c.name, err))
		}
		t.cells(comparison(c.about, r, before)...)
	}
	return errors.Join(failures...)
}

// inTurns has two programs take turns at a case, since a machine's speed drifts. A
// baseline that is missing, or lacks the command, has no figures.
func inTurns(c benchCase, measured, baseline *bench) (r result, before sample, err error) {
	var ours, theirs []sample
	for range measured.rounds {
		if r, err = measured.turn(c); err != nil || r.cpu == 0 {
			return r, before, err
		}
		ours = append(ours, r.sample)
		if baseline.binary == "" {
			continue
		}
		if r, err := baseline.turn(c); err == nil {
			theirs = append(theirs, r.sample)
		}
	}
	r.sample = medianOf(ours)
	return r, medianOf(theirs), nil
}

// turn runs a case on a new copy of the program. How a file happens to lie in the page
// cache changes its start by up to a fifth, and many copies even that out.
func (b *bench) turn(c benchCase) (result, error) {
	original := b.binary
	b.binary = filepath.Join(b.dir, "program", filepath.Base(original))
	defer func() { b.binary = original }()
	if err := cmp.Or(os.RemoveAll(b.binary), copyFile(original, b.binary), os.Chmod(b.binary, 0o700)); err != nil {
		return result{}, err
	}
	return c.run(b)
}

func comparison(label string, r result, before sample) []string {
	return []string{label, duration(r.cpu), duration(before.cpu), multiple(r.cpu, before.cpu), duration(r.wall), megabytes(r.peak), r.note}
}

// floorCases do part of our work on the same files, and nothing else. They are the
// same for both programs, so their ratios show the noise.
func floorCases() []benchCase {
	floor := func(program string, before, after []string) func(*bench) (result, error) {
		return func(b *bench) (result, error) {
			s, err := measure(exec.CommandContext(b.ctx, program, slices.Concat(before, b.mirror.sources, after)...))
			return result{sample: s}, err
		}
	}
	return []benchCase{
		{"floor/zstd", "`zstd -3 -T1`, the floor of a build", floor("zstd", []string{"-3", "-T1", "-q", "-r", "-c"}, nil)},
		{"floor/find", "`find -size`, the floor of a refresh", floor("find", nil, []string{"-type", "f", "-size", "+0"})},
	}
}
