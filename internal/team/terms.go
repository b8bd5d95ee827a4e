package team

import (
	"encoding/binary"
	"iter"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/text/terms"
	"github.com/agent-history/agent-history/model"
)

// A page's tsvector holds our own terms (package terms), so that the server
// finds what the local index would, whatever the language:
//
//	'pool':3,17 'timeout':4 '<pooltimeout':1 '>fail':1
//
// The terms of its passages have their positions, counted through the page, and
// the page's directory says which passage each position is in. Those of tools'
// inputs and outputs are marked, and have no position to speak of.
const (
	inputMark  = "<"
	outputMark = ">"

	// These keep a page within what a tsvector can hold.
	maxPosition = 1<<14 - 1
	maxTerm     = 200
	maxVector   = 700 << 10
	// lexemeCost is what a tsvector takes for a lexeme besides its text.
	lexemeCost = 10
)

// A positionedPassage is a passage with the position of its first term.
type positionedPassage struct {
	index.Passage
	start int
}

// A vector gathers the terms of one page.
type vector struct {
	analyzer *terms.Analyzer

	text            []byte // the tsvector, as it is written
	size, position  int
	directory       []byte // varints: see readDirectory and BenchmarkDirectory
	passages, words int
}

// vectorOf leaves out what the local index does: echoes, and inherited events.
func vectorOf(a *terms.Analyzer, events []model.Event, inherited int, title string) *vector {
	v := &vector{analyzer: a, position: 1, directory: []byte{}}
	v.addSet("", []string{title})
	var inputs, outputs []string
	for i := range events {
		e := &events[i]
		if e.Echo || e.N < inherited {
			continue
		}
		v.addPassage(e, index.RoleOf(e), index.SearchText(e))
		if e.Call != nil {
			v.addPassage(e, index.Failure, e.Call.Cause)
			inputs, outputs = append(inputs, e.Call.Input), append(outputs, e.Text)
		}
	}
	v.addSet(inputMark, inputs)
	v.addSet(outputMark, outputs)
	return v
}

func (v *vector) addPassage(e *model.Event, role index.Role, text string) {
	list, words := v.analyzer.AppendAll(nil, text)
	if len(list) == 0 {
		return
	}
	v.passages, v.words = v.passages+1, v.words+words
	for _, n := range [...]int{e.N, e.Turn, int(role), words, v.position + 1} {
		v.directory = binary.AppendVarint(v.directory, int64(n))
	}
	for term := range strings.FieldsSeq(string(list)) {
		v.position++
		v.add(term, min(v.position, maxPosition))
	}
}

// addSet puts terms at position 1, which is before the first passage.
func (v *vector) addSet(mark string, texts []string) {
	for term := range strings.FieldsSeq(string(v.analyzer.AppendSet(nil, texts))) {
		v.add(mark+term, 1)
	}
}

func (v *vector) add(lexeme string, position int) {
	if len(lexeme) <= maxTerm && v.size < maxVector {
		v.size += len(lexeme) + lexemeCost
		v.text = append(strconv.AppendInt(append(append(v.text, quote(lexeme)...), ':'), int64(position), 10), ' ')
	}
}

// quote writes a lexeme for a tsvector or a tsquery. Terms are made of letters
// and digits, so there is nothing to escape.
func quote(lexeme string) string { return "'" + lexeme + "'" }

// readDirectory returns a page's passages, or none if it is damaged.
func readDirectory(data []byte) (passages []positionedPassage) {
	const most = 1 << 30
	for len(data) > 0 {
		var f [5]int
		for i := range f {
			n, size := binary.Varint(data)
			if size <= 0 || n < 0 || n > most {
				return nil
			}
			f[i], data = int(n), data[size:]
		}
		if f[2] >= int(index.Roles) || len(passages) > 0 && f[4] <= passages[len(passages)-1].start {
			return nil
		}
		passages = append(passages, positionedPassage{index.NewPassage(f[0], f[1], index.Role(f[2]), f[3]), f[4]})
	}
	return passages
}

// readVector yields each lexeme of a tsvector's text with each of its positions.
func readVector(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for entry := range strings.FieldsSeq(text) {
			lexeme, positions, _ := strings.Cut(strings.TrimPrefix(entry, "'"), "':")
			for position := range strings.SplitSeq(positions, ",") {
				if n, err := strconv.Atoi(strings.TrimRight(position, "ABC")); err == nil && !yield(lexeme, n) {
					return
				}
			}
		}
	}
}
