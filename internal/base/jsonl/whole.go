package jsonl

import (
	"errors"
	"io"
	"strings"

	"github.com/agent-history/agent-history/internal/base/regularfile"
)

// ReadWhole returns the text of a file that holds a single value, for [Parse].
func ReadWhole(path string) (string, error) {
	f, size, err := regularfile.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	const most = 4 * MaxLine
	if size > most {
		return "", errors.New("the file is over 512 MB; move it away")
	}
	var text strings.Builder
	text.Grow(int(size))
	if _, err := io.Copy(&text, io.LimitReader(f, most)); err != nil {
		return "", err
	}
	return strings.TrimPrefix(strings.Trim(text.String(), padding), "\ufeff"), nil
}
