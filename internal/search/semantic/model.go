// Package semantic finds the sessions that mean what a question does, whatever
// their words. It is off until the user installs a model.
//
// Each prompt, and each message that ends a turn, is cut into a few chunks, and
// each chunk becomes a vector (vectors.go). A question is compared with all of
// them. Calls and their output are left to the search by words, which is better
// at them.
package semantic

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/safefile"
	"github.com/agent-history/agent-history/internal/search/semantic/bert"
)

// A Choice is the model that the user turned on.
type Choice struct {
	Folder string `json:"folder"`
	// Checksum is of the model's files as they were then. It shows damage, and
	// names the vectors that the model made.
	Checksum string `json:"checksum"`
}

func choicePath(home string) string { return filepath.Join(home, "semantic.json") }

// Chosen returns the choice that is kept in our home folder, or nil if search by meaning is off.
func Chosen(home string) (*Choice, error) {
	data, err := os.ReadFile(choicePath(home))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var c Choice
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", choicePath(home), err)
	}
	return &c, nil
}

// A Model makes vectors.
type Model struct {
	Choice
	encoder *bert.Model
}

// Open loads the model in a folder.
func Open(folder string) (*Model, error) {
	var contents [len(published)][]byte
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	for i, file := range published {
		data, err := os.ReadFile(filepath.Join(folder, file.name))
		if err != nil {
			return nil, err
		}
		contents[i] = data
		sum.Write(data)
	}
	encoder, err := bert.Load(contents[0], contents[1], contents[2])
	if err != nil {
		return nil, fail.New(fail.Usage, "%s holds no model that can be used: %v", folder, err).
			Try("name a copy of %s, or of another uncased BERT model of sentence-transformers", Repository)
	}
	return &Model{Choice{folder, fmt.Sprintf("%08x", sum.Sum32())}, encoder}, nil
}

// Open loads the chosen model, unless its files have changed.
func (c *Choice) Open() (*Model, error) {
	m, err := Open(c.Folder)
	if err == nil && m.Checksum != c.Checksum {
		return nil, fmt.Errorf("the model in %s has changed or is damaged", c.Folder)
	}
	return m, err
}

// TurnOn makes m the chosen model.
func (m *Model) TurnOn(home string) error {
	data, err := json.Marshal(m.Choice)
	if err != nil {
		return err
	}
	return safefile.WritePrivate(choicePath(home), data)
}

// TurnOff drops the choice, and the model if we downloaded it.
func TurnOff(home string) error {
	return errors.Join(os.RemoveAll(choicePath(home)), os.RemoveAll(DownloadFolder(home)))
}
