package terms

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// sourceTexts returns this repository's Go files, which read much like tool output.
func sourceTexts(b *testing.B) (texts []string) {
	b.Helper()
	files, _ := filepath.Glob("../../*/*.go") // the pattern is valid
	size := 0
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			b.Fatal(err)
		}
		texts, size = append(texts, string(data)), size+len(data)
	}
	b.SetBytes(int64(size))
	return texts
}

// BenchmarkAnalyzer sets the cutter and the table against [Words] and Go maps.
func BenchmarkAnalyzer(b *testing.B) {
	b.Run("analyzer", func(b *testing.B) {
		var a Analyzer
		var dst []byte
		for texts := sourceTexts(b); b.Loop(); {
			for i := range texts {
				dst = a.AppendSet(dst[:0], texts[i:i+1])
			}
		}
	})
	b.Run("maps", func(b *testing.B) {
		known, listed := map[string][]string{}, map[string]bool{}
		var dst []byte
		for texts := sourceTexts(b); b.Loop(); {
			for _, text := range texts {
				dst = dst[:0]
				clear(listed)
				for _, word := range Words(text) {
					list, ok := known[word]
					if !ok {
						list = Of(word)
						known[word] = list
					}
					for _, term := range list {
						if !listed[term] {
							listed[term], dst = true, append(append(dst, term...), ' ')
						}
					}
				}
			}
		}
	})
}

// BenchmarkSet sets the test of a word's first letters against stemming each new word.
func BenchmarkSet(b *testing.B) {
	query := []string{"redi", "timeout"}
	for name, holds := range map[string]func() func(word string) bool{
		"set": func() func(string) bool {
			set := NewSet(query)
			return func(word string) bool { return set.In(word) != 0 }
		},
		"map": func() func(string) bool {
			known := map[string]bool{}
			return func(word string) bool {
				if _, ok := known[word]; !ok {
					known[word] = slices.ContainsFunc(Of(word), func(term string) bool { return slices.Contains(query, term) })
				}
				return known[word]
			}
		},
	} {
		b.Run(name, func(b *testing.B) {
			for texts := sourceTexts(b); b.Loop(); {
				in := holds()
				for _, text := range texts {
					for _, word := range Words(text) {
						in(word)
					}
				}
			}
		})
	}
}
