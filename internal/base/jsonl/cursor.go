package jsonl

import (
	"errors"
	"io"
	"os"
)

const (
	// checkAllBelow is the offset up to which everything read before is checked
	// again, at about 0.3 ms per megabyte. Beyond it, a file that has grown is
	// checked only in its last stretch.
	checkAllBelow = 8 << 20
	// stretch is the least length of that last stretch.
	stretch = 64 << 10
)

// A Cursor is a place in a log. The zero value is its start.
type Cursor struct {
	Offset int64  `json:"offset"`
	Sum    uint32 `json:"sum"` // CRC-32 of all bytes before Offset

	// Marks are the two latest places, at least a stretch apart, at which Sum
	// was noted. Checking from the older one covers the end of what was read.
	Marks [2]mark `json:"marks"`

	// Cut says that a compressed file was damaged after Offset. Once it changes
	// it is read anew, so that the damage is not reported for ever.
	Cut bool `json:"cut,omitempty"`
}

type mark struct {
	Offset int64  `json:"offset"`
	Sum    uint32 `json:"sum"`
}

func (c *Cursor) advance(read []byte) {
	if c.Offset-c.Marks[1].Offset >= stretch {
		c.Marks = [2]mark{c.Marks[1], {c.Offset, c.Sum}}
	}
	c.Offset += int64(len(read))
	c.Sum = checksum(c.Sum, read)
}

// seek moves f to the cursor, checking what lies before it. A file that changed
// without growing was not appended to, so all of it is checked.
func (c *Cursor) seek(f *os.File, size int64) error {
	if size < c.Offset {
		return ErrRewritten
	}
	if c.Offset <= checkAllBelow || size == c.Offset {
		return c.skip(f)
	}
	if _, err := f.Seek(c.Marks[0].Offset, io.SeekStart); err != nil {
		return err
	}
	return c.verify(f, c.Marks[0])
}

// skip reads r from its start up to the cursor, checking all of it.
func (c *Cursor) skip(r io.Reader) error { return c.verify(r, mark{}) }

func (c *Cursor) verify(r io.Reader, from mark) error {
	left, sum := c.Offset-from.Offset, from.Sum
	buf := make([]byte, min(left, stretch))
	for left > 0 {
		n, err := io.ReadFull(r, buf[:min(left, stretch)])
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return ErrRewritten
		}
		if err != nil {
			return err
		}
		left, sum = left-int64(n), checksum(sum, buf[:n])
	}
	if sum != c.Sum {
		return ErrRewritten
	}
	return nil
}
