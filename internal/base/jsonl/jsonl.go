// Package jsonl reads logs that another program is still writing.
//
// A log is one JSON object per line. A last line without "\n" counts only if
// it is a whole object, since no whole object is the start of another:
//
//	{"n":1}\n{"n":2}\n{"n"
//	                  ^ Cursor.Offset, 16
//
// The writer may rewind and grow the file again, so size proves nothing. A
// Cursor also holds checksums of the bytes before Offset; if those have
// changed, reading must start over.
//
// A file whose name ends in ".zst" is decompressed, and offsets count the
// decompressed bytes, so a cursor outlives the compression of its file. If it is
// damaged, the lines before the damage count.
package jsonl

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"strings"
	"sync"
	"unsafe"

	"github.com/klauspost/compress/zstd"

	"github.com/agent-history/agent-history/internal/base/regularfile"
)

// MaxLine is the longest line that is read. The longest seen in real
// transcripts is 22 MB.
const MaxLine = 128 << 20

const (
	bufferSize = 128 << 10
	// firstRead is small for the callers that stop after a file's first lines.
	firstRead = 32 << 10
	// maxZstdWindow is what "zstd --long" uses by default.
	maxZstdWindow = 128 << 20
	// padding may surround a line. A crash can leave zeros.
	padding = " \t\r\n\x00"
)

var (
	// ErrRewritten means that the bytes before the cursor are no longer the
	// ones that were read.
	ErrRewritten = errors.New("the file was rewritten")

	errDamaged = errors.New("damaged line")
	errTooLong = errors.New("line over 128 MB")
	errTooDeep = errors.New("line nested too deeply")
	errTooMany = errors.New("line with too many values")
	errUTF16   = errors.New("the file is UTF-16; save it as UTF-8")
	errBareCR  = errors.New("the lines end in CR; save the file with LF or CRLF")

	errCutShort = errors.New("the compressed file is damaged or cut short")
	errWindow   = errors.New("it was compressed with a window over 128 MB; decompress it")
	errLostEnd  = errors.New("damaged end of a compressed file")
)

// Read calls each for every line after *at that is not blank, having moved *at
// past it. each gets either a valid JSON object or the reason why the line is
// none. It may keep the line.
func Read(path string, at *Cursor, each func(line string, damage error) error) error {
	s := scanner{at: at, each: func(line Value, damage error) error { return each(line.Raw(), damage) }}
	return s.read(path)
}

// ReadValues is [Read] for a caller that looks into the lines: checking a line
// also parses it. A Value lasts until each returns.
func ReadValues(path string, at *Cursor, each func(line Value, damage error) error) error {
	s := scanner{at: at, each: each, parser: parser{index: true}}
	return s.read(path)
}

// A scanner is one reading of a log.
type scanner struct {
	at     *Cursor
	each   func(line Value, damage error) error
	parser parser
}

func (s *scanner) read(path string) error {
	f, size, err := regularfile.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()

	if !strings.HasSuffix(path, ".zst") {
		if err := s.at.seek(f, size); err != nil {
			return err
		}
		return s.scan(f)
	}
	z, err := zstd.NewReader(f, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxZstdWindow))
	if err != nil {
		return fmt.Errorf("decompress: %w", err)
	}
	defer z.Close()
	// Damage before the cursor is no rewrite: what was read then is the better record.
	if err := s.at.skip(decompressor{z}); err != nil {
		return err
	}
	if s.at.Cut {
		return ErrRewritten
	}
	err = s.scan(decompressor{z})
	if errors.Is(err, errCutShort) && s.at.Offset > 0 {
		s.at.Cut = true
		return s.each(Value{}, errLostEnd)
	}
	return err
}

// A decompressor says errCutShort for whatever keeps it from the stream's end.
type decompressor struct{ *zstd.Decoder }

func (d decompressor) Read(p []byte) (int, error) {
	n, err := d.Decoder.Read(p)
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return n, errWindow
	}
	if _, unreadable := errors.AsType[*fs.PathError](err); err != nil && !unreadable && !errors.Is(err, io.EOF) {
		err = errCutShort
	}
	return n, err
}

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// scan splits r into lines. Its one buffer grows to hold the longest.
func (s *scanner) scan(r io.Reader) error {
	usual, _ := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(usual)
	buf := usual[:0]
	for step := firstRead; ; step = bufferSize {
		if len(buf) == cap(buf) {
			if len(buf) >= MaxLine {
				return s.skipLongLine(r, buf)
			}
			buf = append(make([]byte, 0, min(2*len(buf), MaxLine)), buf...)
		}
		searched := len(buf) // buf[:searched] holds no newline
		n, err := r.Read(buf[len(buf):min(len(buf)+step, cap(buf))])
		buf = buf[:len(buf)+n]
		if s.at.Offset == 0 && (bytes.HasPrefix(buf, []byte("\xff\xfe")) || bytes.HasPrefix(buf, []byte("\xfe\xff"))) {
			return errUTF16
		}
		if end := bytes.LastIndexByte(buf[searched:], '\n'); end >= 0 {
			end += searched + 1
			for line := range bytes.Lines(buf[:end]) {
				if err := s.deliver(line, true); err != nil {
					return err
				}
			}
			buf = buf[:copy(buf, buf[end:])]
		}
		if errors.Is(err, io.EOF) {
			return s.deliver(buf, false)
		}
		if err != nil {
			return err
		}
	}
}

func (s *scanner) deliver(raw []byte, complete bool) error {
	// The string changes with the buffer, but only copies of it leave a Value.
	text := strings.TrimLeft(unsafe.String(unsafe.SliceData(raw), len(raw)), padding)
	text = strings.TrimPrefix(text, "\ufeff")
	s.parser.offset = s.at.Offset + int64(len(raw)-len(text))
	text = strings.TrimRight(text, padding)

	line, damage := s.parser.object(text)
	if !complete && damage != nil {
		if strings.Contains(text, "}\r{") { // which is no part of any one object
			return errBareCR
		}
		return nil
	}
	s.at.advance(raw)
	if text == "" {
		return nil
	}
	return s.each(line, damage)
}

// skipLongLine reads past the line that starts with head, and scans on.
func (s *scanner) skipLongLine(r io.Reader, head []byte) error {
	past := *s.at
	past.advance(head)
	buf := make([]byte, bufferSize)
	for {
		n, err := r.Read(buf)
		if i := bytes.IndexByte(buf[:n], '\n'); i >= 0 {
			past.advance(buf[:i+1])
			*s.at = past
			if err := s.each(Value{}, errTooLong); err != nil {
				return err
			}
			return s.scan(io.MultiReader(bytes.NewReader(buf[i+1:n]), r))
		}
		past.advance(buf[:n])
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func checksum(sum uint32, b []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, b) }
