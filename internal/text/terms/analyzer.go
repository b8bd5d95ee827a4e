package terms

import (
	"bytes"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// The table of an Analyzer starts small, for a refresh that reads a few lines,
// and grows to 8 MB. When that is half full, it starts over.
const minSlots, maxSlots = 1 << 12, 1 << 19

// An Analyzer writes the terms of much text, quickly: it remembers the runs
// that it has met. Its zero value is ready. It is for one goroutine.
//
// A gigabyte of history has thirty million words. A Go map costs three cache
// misses for each, and the garbage collector a walk through all its entries, so
// this is an open-addressed table without pointers. A run is known by its
// 64-bit hash alone: a collision is less likely than a fault in memory.
type Analyzer struct {
	*cutter
	slots []slot
	used  int
	terms []byte // of all runs in slots; each term is followed by a space
	found []slot // scratch: those of one batch

	set    uint64   // numbers the calls of AppendSet
	met    []uint64 // hash + set of runs that were met lately
	listed []uint64 // scratch for dropRepeats
}

type slot struct {
	hash        uint64 // 0 if the slot is free
	start       uint32 // of the run's terms
	size, words uint16
}

// AppendAll appends the terms of text in order, each followed by a space, and
// returns the number of words too.
func (a *Analyzer) AppendAll(dst []byte, text string) (_ []byte, words int) {
	a.begin()
	for runs := range a.batches(text) {
		var n int
		dst, n = a.appendRuns(dst, runs)
		words += n
	}
	return dst, words
}

// AppendSet is like AppendAll for texts in which only a term's presence
// matters: each comes once.
func (a *Analyzer) AppendSet(dst []byte, texts []string) []byte {
	a.begin()
	a.set++
	start := len(dst)
	for _, text := range texts {
		for runs := range a.batches(text) {
			dst, _ = a.appendRuns(dst, a.dropMet(runs))
		}
	}
	return dst[:start+a.dropRepeats(dst[start:])]
}

func (a *Analyzer) begin() {
	if a.cutter == nil {
		a.cutter, a.slots, a.met = newCutter(), make([]slot, minSlots), make([]uint64, metSlots)
	}
}

// metSlots is a few times the distinct runs of a block, and fits the processor's cache.
const metSlots = 1 << 13

// dropMet takes out most of the runs that the set has already.
// Those that it has forgotten are left to dropRepeats.
func (a *Analyzer) dropMet(runs []run) []run {
	met, set, kept := (*[metSlots]uint64)(a.met), a.set, 0
	for _, r := range runs {
		if last := &met[r.hash>>1%metSlots]; *last != r.hash+set<<1 {
			*last, runs[kept] = r.hash+set<<1, r
			kept++
		}
	}
	return runs[:kept]
}

// appendRuns appends the terms of a batch, and counts its words.
func (a *Analyzer) appendRuns(dst []byte, runs []run) (_ []byte, words int) {
	for a.used+len(runs) > len(a.slots)/2 {
		a.makeRoom()
	}
	// The table is larger than the processor's cache. In a loop that does nothing
	// else, the waits for memory overlap.
	found, mask := slices.Grow(a.found[:0], len(runs))[:len(runs)], uint64(len(a.slots)-1)
	for i := range runs {
		found[i] = a.slots[runs[i].hash>>1&mask]
	}
	a.found = found
	for i, r := range runs {
		s := &found[i]
		if s.hash != r.hash {
			if s = a.find(r.hash); s.hash == 0 {
				var n int
				dst, n = a.learn(dst, r, s)
				words += n
				continue
			}
		}
		dst, words = appendShort(dst, a.termsOf(s)), words+int(s.words)
	}
	return dst, words
}

// appendShort is append, without a call for the few bytes that most terms have.
func appendShort(dst, src []byte) []byte {
	const short = 16
	if len(src) > short || cap(src) < short || cap(dst)-len(dst) < short {
		return append(dst, src...)
	}
	*(*[short]byte)(dst[len(dst):][:short]) = [short]byte(src[:short])
	return dst[:len(dst)+len(src)]
}

// learn appends the terms of a new run, and keeps them in its free slot.
func (a *Analyzer) learn(dst []byte, r run, free *slot) (_ []byte, words int) {
	start := len(dst)
	for _, word := range Words(r.text) {
		dst, words = appendTerms(dst, word, a.known), words+1
	}
	if worthKeeping(r.text) {
		*free = slot{hash: r.hash, start: uint32(len(a.terms)), size: uint16(len(dst) - start), words: uint16(words)}
		a.terms = append(a.terms, dst[start:]...)
		a.used++
	}
	return dst, words
}

func (a *Analyzer) find(hash uint64) *slot {
	mask := uint64(len(a.slots) - 1)
	for i := hash >> 1; ; i++ {
		if s := &a.slots[i&mask]; s.hash == hash || s.hash == 0 {
			return s
		}
	}
}

func (a *Analyzer) termsOf(s *slot) []byte { return a.terms[s.start:][:s.size] }

// known returns the terms of a part of a word, if it was met as a word. The
// parts of a new identifier mostly were, and stemming is the slowest step.
func (a *Analyzer) known(part string) []byte {
	if part[0] >= utf8.RuneSelf {
		return nil // it may be a mark, with which no word starts
	}
	return a.termsOf(a.find(a.hash(part)))
}

func (a *Analyzer) makeRoom() {
	old := a.slots
	if len(old) == maxSlots {
		clear(a.slots)
		a.used, a.terms = 0, a.terms[:0]
		return
	}
	a.slots = make([]slot, 2*len(old))
	for _, s := range old {
		if s.hash != 0 {
			*a.find(s.hash) = s
		}
	}
}

// dropRepeats moves the distinct terms of a list to its start, and returns their
// length. Different words share terms, and FTS5 pays for each repeat.
func (a *Analyzer) dropRepeats(list []byte) (kept int) {
	size := 2 << bits.Len(uint(bytes.Count(list, []byte(" "))))
	a.listed = append(a.listed[:0], make([]uint64, size)...)
	// The list is read and compacted at once. That is safe, since a term is only
	// ever copied over terms that were read before it.
	for terms := range a.batches(unsafe.String(unsafe.SliceData(list), len(list))) {
		for _, term := range terms {
			i := int(term.hash>>1) & (size - 1)
			for a.listed[i] != 0 && a.listed[i] != term.hash {
				i = (i + 1) & (size - 1)
			}
			if a.listed[i] == 0 {
				a.listed[i] = term.hash
				kept += copy(list[kept:], term.text) + 1
				list[kept-1] = ' '
			}
		}
	}
	return kept
}

// worthKeeping tells runs that come again from hashes, ids and encoded data,
// which would only push them out of the table.
func worthKeeping(run string) bool {
	const longestNumber = 5 // line numbers and ports recur
	if len(run) <= longestNumber {
		return true
	}
	return len(run) <= maxTerm && !isDigit(run[0]) && (!isDigit(run[1]) || !isDigit(run[2]))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Of returns the terms of one word.
func Of(word string) []string {
	return strings.FieldsFunc(string(appendTerms(nil, word, nil)), func(r rune) bool { return r == ' ' })
}
