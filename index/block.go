package index

import (
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/klauspost/compress/zstd"
)

// A lane is one of the streams that a thread's records are sorted into, so
// that a reader decompresses only what it needs. Each lane is cut into blocks,
// and a block is a run of records (codec.go) in one zstd frame.
type lane int

// The numbers are stored.
const (
	outlineLane lane = iota // events and results: all but their long texts
	usageLane               // model requests
	proseLane               // pieces: the text of events other than calls
	inputLane               // pieces: edits, and the arguments of other calls
	outputLane              // pieces: what the calls returned
	lanes
)

// isBulk reports whether a lane's blocks are rows of the bulk table.
func (l lane) isBulk() bool { return l == inputLane || l == outputLane }

const (
	// blockSize is where a block counts as full. Blocks of 32, 128 and 512 KB
	// hold real transcripts in 1.15, 1 and 0.87 times the space, and a snippet
	// costs the decompression of one.
	blockSize = 128 << 10
	// maxBlock is above any block that we write: a full one, and then one
	// command as long as the longest line.
	maxBlock = 256 << 20
)

// A block is a run of one lane's records.
type block struct {
	lane        lane
	first, last int  // the least and the greatest event number that it tells of
	open        bool // it has room, and the next append replaces it
	encoding    encoding
	data        []byte
	terms       string // for a bulk lane, on the way to the store
}

// cut returns the longest start of text of at most limit bytes that ends a
// line, else a word, else a character.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for _, ends := range [...]string{"\n", " \t,;"} {
		if i := strings.LastIndexAny(text[limit/2:limit], ends); i >= 0 {
			return text[:limit/2+i+1]
		}
	}
	for end := limit; end > limit-utf8.UTFMax; end-- {
		if utf8.RuneStart(text[end]) {
			return text[:end]
		}
	}
	return text[:limit]
}

// newCompressor returns an encoder for one goroutine.
func newCompressor() *zstd.Encoder {
	z, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(2*blockSize))
	if err != nil {
		panic(err) // the options are constant
	}
	return z
}

var decompressor = sync.OnceValue(func() *zstd.Decoder {
	z, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(maxBlock))
	if err != nil {
		panic(err) // the options are constant
	}
	return z
})

// unpack returns the records of a stored block.
func unpack(data []byte) (string, error) {
	raw, err := unpackInto(nil, data)
	return frozen(raw), err
}

// unpackInto appends them to room.
func unpackInto(room, data []byte) ([]byte, error) {
	raw, err := decompressor().DecodeAll(data, room)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errCorrupt, err)
	}
	return raw, nil
}

// records returns a decoder for the block's records.
func (b *block) records() (decoder, error) {
	data, err := unpack(b.data)
	return decoder{data: data, encoding: b.encoding}, err
}

// frozen returns b as a string, without a copy (BenchmarkUnpackWithoutACopy).
// b must not be written again while the string is in use.
func frozen(b []byte) string {
	return unsafe.String(unsafe.SliceData(b), len(b)) // see above
}
