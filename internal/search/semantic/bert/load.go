package bert

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"
)

type config struct {
	Type         string  `json:"model_type"`
	Activation   string  `json:"hidden_act"`
	Hidden       int     `json:"hidden_size"`
	Intermediate int     `json:"intermediate_size"`
	Heads        int     `json:"num_attention_heads"`
	Layers       int     `json:"num_hidden_layers"`
	Positions    int     `json:"max_position_embeddings"`
	Types        int     `json:"type_vocab_size"`
	Words        int     `json:"vocab_size"`
	Epsilon      float64 `json:"layer_norm_eps"`
}

func (c *config) check() error {
	switch {
	case c.Type != "bert" || c.Activation != "gelu":
		return errors.New("it is not of a BERT model")
	case min(c.Hidden, c.Intermediate, c.Heads, c.Layers, c.Types, c.Words) < 1 || c.Positions < 2:
		return errors.New("a size is missing")
	case c.Heads > c.Hidden || c.Hidden%(c.Heads*lanes) != 0 || c.Intermediate%lanes != 0:
		return fmt.Errorf("its sizes are no multiples of %d", lanes)
	}
	return nil
}

// Load returns the model in the contents of config.json, vocab.txt and
// model.safetensors. The model keeps using weights.
func Load(configJSON, vocabularyText, weights []byte) (*Model, error) {
	var c config
	if err := json.Unmarshal(configJSON, &c); err != nil {
		return nil, fmt.Errorf("config.json: %w", err)
	}
	if err := c.check(); err != nil {
		return nil, fmt.Errorf("config.json: %w", err)
	}
	m := &Model{heads: c.Heads, vocabulary: vocabulary{}}
	words := strings.Split(strings.TrimSpace(string(vocabularyText)), "\n")
	for i, word := range words {
		m.vocabulary[strings.TrimSuffix(word, "\r")] = i
	}
	if _, has := m.vocabulary[opening]; !has || len(words) > c.Words {
		return nil, errors.New("vocab.txt is not this model's vocabulary")
	}
	t := readTensors(weights)
	m.words = t.matrix("embeddings.word_embeddings.weight", c.Words, c.Hidden)
	m.positions = t.matrix("embeddings.position_embeddings.weight", c.Positions, c.Hidden)
	m.types = t.matrix("embeddings.token_type_embeddings.weight", c.Types, c.Hidden)
	m.norm = t.norm("embeddings.LayerNorm", &c)
	for i := 0; i < c.Layers && t.err == nil; i++ {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		m.layers = append(m.layers, layer{
			query:         t.linear(name+"attention.self.query", c.Hidden, c.Hidden),
			key:           t.linear(name+"attention.self.key", c.Hidden, c.Hidden),
			value:         t.linear(name+"attention.self.value", c.Hidden, c.Hidden),
			attended:      t.linear(name+"attention.output.dense", c.Hidden, c.Hidden),
			attentionNorm: t.norm(name+"attention.output.LayerNorm", &c),
			expand:        t.linear(name+"intermediate.dense", c.Intermediate, c.Hidden),
			contract:      t.linear(name+"output.dense", c.Hidden, c.Intermediate),
			outputNorm:    t.norm(name+"output.LayerNorm", &c),
		})
	}
	if t.err != nil {
		return nil, fmt.Errorf("model.safetensors: %w", t.err)
	}
	return m, nil
}

// tensors reads a safetensors file, and keeps its first error. The file is the
// length of a JSON header in 8 bytes, the header, and the numbers.
type tensors struct {
	header map[string]tensor
	data   []byte
	err    error
}

type tensor struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

func readTensors(file []byte) *tensors {
	const lengthSize = 8
	if len(file) < lengthSize || binary.LittleEndian.Uint64(file) > uint64(len(file)-lengthSize) {
		return &tensors{err: errors.New("it is cut short, or of another format")}
	}
	end := lengthSize + binary.LittleEndian.Uint64(file)
	t := &tensors{data: file[end:]}
	t.err = json.Unmarshal(file[lengthSize:end], &t.header)
	return t
}

// floats returns a tensor's numbers in place. Every platform that we build for is little-endian.
func (t *tensors) floats(name string, shape ...int) []float32 {
	const size = 4
	found, count := t.header[name], 1
	for _, n := range shape {
		count *= n
	}
	start, end := found.Offsets[0], found.Offsets[1]
	inFile := 0 <= start && start < end && end <= len(t.data) && end-start == count*size
	if !inFile || found.Type != "F32" || !slices.Equal(found.Shape, shape) {
		t.err = cmp.Or(t.err, fmt.Errorf("it has no 32-bit tensor %s of the shape %v", name, shape))
		return nil
	}
	return unsafe.Slice((*float32)(unsafe.Pointer(&t.data[start])), count)
}

func (t *tensors) matrix(name string, rows, columns int) matrix {
	return matrix{t.floats(name, rows, columns), rows, columns, columns}
}

func (t *tensors) linear(name string, outputs, inputs int) linear {
	return linear{t.matrix(name+".weight", outputs, inputs), t.floats(name+".bias", outputs)}
}

func (t *tensors) norm(name string, c *config) norm {
	return norm{t.floats(name+".weight", c.Hidden), t.floats(name+".bias", c.Hidden), c.Epsilon}
}
