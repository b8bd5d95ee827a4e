// Package modeltest writes a tiny embedding model, for tests that download nothing.
package modeltest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const width = 16

// Write writes a model to a folder. The words of one group mean the same, and
// those of different groups have nothing in common. Other words mean nothing.
func Write(folder string, groups ...string) error {
	words, vectors := []string{"[CLS]", "[SEP]", "[UNK]"}, slices.Repeat([]float32{0}, 3*width)
	for i, group := range groups {
		for word := range strings.FieldsSeq(group) {
			vector := make([]float32, width)
			vector[2*i], vector[2*i+1] = 1, -1
			words, vectors = append(words, word), append(vectors, vector...)
		}
	}
	const positions = 160
	w := weights{header: map[string]tensor{}}
	w.add("embeddings.word_embeddings.weight", vectors, len(words), width)
	w.add("embeddings.position_embeddings.weight", make([]float32, positions*width), positions, width)
	w.add("embeddings.token_type_embeddings.weight", make([]float32, width), 1, width)
	for _, name := range []string{"embeddings.", "encoder.layer.0.attention.output.", "encoder.layer.0.output."} {
		w.add(name+"LayerNorm.weight", slices.Repeat([]float32{1}, width), width)
		w.add(name+"LayerNorm.bias", make([]float32, width), width)
	}
	// The layer adds nothing to what it is given.
	for name := range strings.FieldsSeq(
		"attention.self.query attention.self.key attention.self.value attention.output.dense intermediate.dense output.dense") {
		w.add("encoder.layer.0."+name+".weight", make([]float32, width*width), width, width)
		w.add("encoder.layer.0."+name+".bias", make([]float32, width), width)
	}
	header, err := json.Marshal(w.header)
	if err != nil {
		return err
	}
	header = append(header, strings.Repeat(" ", -len(header)&7)...)
	config := fmt.Appendf(nil, `{"model_type": "bert", "hidden_act": "gelu", "hidden_size": %d, "intermediate_size": %[1]d,
		"num_attention_heads": 1, "num_hidden_layers": 1, "max_position_embeddings": %d, "type_vocab_size": 1, "vocab_size": %d,
		"layer_norm_eps": 1e-12}`, width, positions, len(words))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	for name, data := range map[string][]byte{
		"config.json":       config,
		"vocab.txt":         []byte(strings.Join(words, "\n")),
		"model.safetensors": slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, w.data),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

type tensor struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

type weights struct {
	header map[string]tensor
	data   []byte
}

func (w *weights) add(name string, values []float32, shape ...int) {
	start := len(w.data)
	w.data, _ = binary.Append(w.data, binary.LittleEndian, values) // floats have a fixed size
	w.header[name] = tensor{"F32", shape, [2]int{start, len(w.data)}}
}
