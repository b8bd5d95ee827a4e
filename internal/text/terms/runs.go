package terms

import (
	"encoding/binary"
	"hash/maphash"
	"iter"
	"math"
	"math/bits"
	"math/rand/v2"
)

// A run is a stretch of text between ASCII bytes that no word can hold. Most
// are one word, but "a+b" and "→" are runs too: only [Words] knows what a word is.
type run struct {
	text string
	hash uint64 // never 0
}

// inRun is 1 for the bytes of runs.
const inRun = "" +
	"0000000000000000" + "0000000000000000" + "0001000000010000" + "1111111111000000" +
	"0111111111111111" + "1111111111100001" + "0111111111111111" + "1111111111100000" +
	"1111111111111111" + "1111111111111111" + "1111111111111111" + "1111111111111111" +
	"1111111111111111" + "1111111111111111" + "1111111111111111" + "1111111111111111"

// batchSize is about how many runs a cutter hands over at a time.
const batchSize = 256

// A cutter cuts text into runs. Words end at places that no processor can
// predict, so it sorts 64 bytes at a time into the bits of a number, and finds
// the runs there.
type cutter struct {
	seed maphash.Seed
	keys [2]uint64
	runs []run
}

func newCutter() *cutter {
	return &cutter{seed: maphash.MakeSeed(), keys: [2]uint64{rand.Uint64(), rand.Uint64()}}
}

// batches yields the runs of text, many at a time. A batch is the caller's
// until it asks for the next.
func (c *cutter) batches(text string) iter.Seq[[]run] {
	return func(yield func([]run) bool) {
		for text != "" {
			if text = c.cut(text); !yield(c.runs) {
				return
			}
		}
	}
}

// cut fills c.runs with the first runs of text.
func (c *cutter) cut(text string) (rest string) {
	runs := c.runs[:0]
	for text != "" && len(runs) < batchSize {
		in := classify(text)
		starts, ends := in&^(in<<1), in<<1&^in
		for ; ends != 0; starts, ends = starts&(starts-1), ends&(ends-1) {
			start := bits.TrailingZeros64(starts)
			runs = append(runs, c.first(text[start:], bits.TrailingZeros64(ends)-start))
		}
		// A run that goes on starts the next window, unless it fills this one.
		done := min(bits.TrailingZeros64(starts), len(text))
		if done == 0 {
			for done < len(text) && inRun[text[done]] == '1' {
				done++
			}
			runs = append(runs, c.first(text, done))
		}
		text = text[done:]
	}
	c.runs = runs
	return text
}

// classify returns a bit for each of the first 64 bytes of text that is in a run.
func classify(text string) (in uint64) {
	if len(text) < 64 {
		for i := len(text) - 1; i >= 0; i-- {
			in = in<<1 | uint64(inRun[text[i]]&1)
		}
		return in
	}
	for i := 56; i >= 0; i -= 8 {
		s := text[i : i+8]
		eight := uint(inRun[s[0]]) + 2*uint(inRun[s[1]]) + 4*(uint(inRun[s[2]])+2*uint(inRun[s[3]])) +
			16*(uint(inRun[s[4]])+2*uint(inRun[s[5]])+4*(uint(inRun[s[6]])+2*uint(inRun[s[7]])))
		in = in<<8 | uint64(eight-255*'0')
	}
	return in
}

// first returns the run of the first n bytes of text.
func (c *cutter) first(text string, n int) run {
	const short = 16
	r := run{text: text[:n]}
	if n > short {
		r.hash = maphash.String(c.seed, r.text) | 1
		return r
	}
	var head [short]byte
	if len(text) >= short {
		head = [short]byte([]byte(text[:short]))
	} else {
		copy(head[:], text)
	}
	// No run holds a zero byte, so the two halves tell its length too.
	low := binary.LittleEndian.Uint64(head[:]) &^ (math.MaxUint64 << uint(8*n))
	high := binary.LittleEndian.Uint64(head[8:]) & (math.MaxUint64 >> uint(8*(short-n)))
	high, low = bits.Mul64(low^c.keys[0], high^c.keys[1])
	r.hash = (high ^ low) | 1
	return r
}

// hash returns the hash that s has as a run.
func (c *cutter) hash(s string) uint64 { return c.first(s, len(s)).hash }
