package adapters

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkFolder lists a folder of transcripts and stats each, as a refresh does.
func BenchmarkFolder(b *testing.B) {
	dir := filepath.Join(b.TempDir(), ".agent", "projects", "-home-me-src-shop")
	err := os.MkdirAll(dir, 0o700)
	for i := range 200 {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%036d.jsonl", i)), nil, 0o600))
	}
	if err != nil {
		b.Fatal(err)
	}
	for name, walk := range map[string]func(string) error{"openFolder": statByFolder, "standard": statByPath} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := walk(dir); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func statByFolder(dir string) error {
	folder, err := workingFolder().open(dir)
	if err != nil {
		return err
	}
	defer folder.close()
	entries, err := folder.entries()
	for i := 0; i < len(entries) && err == nil; i++ {
		_, err = folder.stat(dir + "/" + entries[i].name)
	}
	return err
}

func statByPath(dir string) error {
	entries, err := os.ReadDir(dir)
	for i := 0; i < len(entries) && err == nil; i++ {
		_, err = os.Stat(dir + "/" + entries[i].Name())
	}
	return err
}
