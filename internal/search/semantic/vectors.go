package semantic

import (
	"encoding/binary"
	"hash/fnv"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/text/markdown"
	"github.com/agent-history/agent-history/internal/text/prose"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

const (
	chunkSize        = 600 // bytes: about as much as the model takes in
	leastChunk       = 40  // "yes, do that" means nothing by itself
	chunksPerMessage = 4   // the rest of a long message is mostly pasted
)

// A chunk is a few sentences of event n.
type chunk struct {
	n    int
	text string
}

func chunksOf(t *model.Thread) (chunks []chunk) {
	for _, e := range t.Own() {
		if !e.Echo && (e.Kind == model.User || work.Concludes(t, &e)) {
			for _, text := range cut(markdown.WithoutFileLinks(markdown.Plain(e.Text, ""))) {
				chunks = append(chunks, chunk{e.N, text})
			}
		}
	}
	return chunks
}

func cut(message string) []string {
	texts := []string{""}
	for _, sentence := range prose.Sentences(message) {
		last := &texts[len(texts)-1]
		if *last == "" || len(*last)+len(sentence) < chunkSize {
			*last = strings.TrimSpace(*last + " " + sentence[:min(len(sentence), 2*chunkSize)])
			continue
		}
		if len(texts) == chunksPerMessage {
			break
		}
		texts = append(texts, sentence[:min(len(sentence), 2*chunkSize)])
	}
	return slices.DeleteFunc(texts, func(text string) bool { return len(text) < leastChunk })
}

func (c chunk) hash() uint64 {
	h := fnv.New64a()
	h.Write([]byte(c.text))
	return h.Sum64()
}

// A record is a chunk as it is stored. A session's records stand one after the
// other. Numbers are little-endian:
//
//	[mN]  hash of the text  scale    the vector, divided by the scale
//	4     8                 float32  one signed byte for each dimension
//
// A byte for a number costs less than 0.002 of a similarity.
type record []byte

const recordHead = 16

func newRecord(c chunk, vector []float32) record {
	scale := max(slices.Max(vector), -slices.Min(vector), math.SmallestNonzeroFloat32) / math.MaxInt8
	r := binary.LittleEndian.AppendUint32(make([]byte, 0, recordHead+len(vector)), uint32(c.n))
	r = binary.LittleEndian.AppendUint64(r, c.hash())
	r = binary.LittleEndian.AppendUint32(r, math.Float32bits(scale))
	for _, v := range vector {
		r = append(r, byte(int8(math.Round(float64(v/scale)))))
	}
	return r
}

// records yields the whole records in data.
func records(data []byte, dimensions int) iter.Seq[record] {
	size := recordHead + dimensions
	return slices.Chunk(record(data[:len(data)/size*size]), size)
}

func (r record) n() int       { return int(binary.LittleEndian.Uint32(r)) }
func (r record) hash() uint64 { return binary.LittleEndian.Uint64(r[4:]) }

// at returns a copy of the record for another event with the same text.
func (r record) at(n int) record {
	return append(binary.LittleEndian.AppendUint32(nil, uint32(n)), r[4:]...)
}

// similarity returns the cosine between the record's vector and another of length 1.
func (r record) similarity(vector []float32) float64 {
	var even, odd float32 // two sums, so that neither waits for the other
	numbers := r[recordHead:][:len(vector)]
	for i := 1; i < len(vector); i += 2 {
		even += vector[i-1] * float32(int8(numbers[i-1]))
		odd += vector[i] * float32(int8(numbers[i]))
	}
	return float64((even + odd) * math.Float32frombits(binary.LittleEndian.Uint32(r[12:])))
}
