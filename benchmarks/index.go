package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

func indexCases() []benchCase {
	return []benchCase{
		{"start/version", "--version", func(b *bench) (result, error) { return b.time("--version") }},
		{"build/cold", "first build", coldBuild},
		{"build/store", "store", storeSize},
		{"refresh/unchanged", "refresh, nothing changed", func(b *bench) (result, error) { return b.time("refresh") }},
		{"refresh/append", "refresh after a prompt is added", appendRefresh},
	}
}

func coldBuild(b *bench) (result, error) {
	if err := os.RemoveAll(b.data); err != nil {
		return result{}, err
	}
	s, err := measure(b.command("refresh"))
	if b.built = err == nil; err != nil {
		return result{}, err
	}
	var reply struct {
		Sources []struct{ Sessions int }
	}
	err = b.ask(&reply, "refresh")
	sessions := 0
	for _, source := range reply.Sources {
		sessions += source.Sessions
	}
	return result{sample: s, note: fmt.Sprintf("%d sessions", sessions)}, err
}

func storeSize(b *bench) (result, error) {
	if err := b.index(); err != nil {
		return result{}, err
	}
	var size int64
	err := filepath.WalkDir(b.data, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	return result{note: fmt.Sprintf("%s, %.1f%% of the source", megabytes(size), 100*float64(size)/float64(b.mirror.size))}, err
}

func appendRefresh(b *bench) (result, error) {
	largest := b.mirror.largest
	if largest.path == "" {
		return result{note: "no session is a log"}, nil
	}
	if err := b.index(); err != nil {
		return result{}, err
	}
	var word string
	s, err := warmMedian(b.runs, func() (_ sample, err error) {
		if word, err = b.mirror.grow(filepath.Join(b.dir, "appended")); err != nil {
			return sample{}, err
		}
		return measure(b.command("refresh"))
	})
	if err != nil {
		return result{}, err
	}
	return result{sample: s, note: fmt.Sprintf("to a %s session of %s", largest.source, megabytes(largest.size))}, b.finds(word)
}
