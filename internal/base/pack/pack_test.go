package pack

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func passAll(c *Codec, texts []string) []string {
	List(c, &texts, func(s *string) { c.Strings(s) })
	return texts
}

func TestStringsComeBack(t *testing.T) {
	repetitive := rapid.StringMatching(`(abcdefgh|\x00|x{150}|.){0,6}`)
	rapid.Check(t, func(t *rapid.T) {
		texts, writer := rapid.SliceOf(repetitive).Draw(t, "texts"), new(Codec)
		passAll(writer, texts)
		reader := Reader(writer.Bytes())
		if got := passAll(reader, nil); reader.Failed() || !slices.Equal(got, texts) {
			t.Fatalf("got %q (failed: %t)", got, reader.Failed())
		}
		cut := Reader(writer.Bytes()[:rapid.IntRange(0, len(writer.Bytes())-1).Draw(t, "length")])
		if passAll(cut, nil); !cut.Failed() {
			t.Fatal("a part of the data was taken for the whole")
		}
	})
}

func TestAnyBytesYieldOnlyPartsOfThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := rapid.SliceOf(rapid.Byte()).Draw(t, "data")
		for _, s := range passAll(Reader(data), nil) {
			if !strings.Contains(string(data), s) {
				t.Fatalf("read %q", s)
			}
		}
	})
}
