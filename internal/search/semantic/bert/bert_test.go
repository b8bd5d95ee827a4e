package bert

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func randomMatrix(rows, columns int, seed uint64) matrix {
	m, random := newMatrix(rows, columns), rand.New(rand.NewPCG(seed, 1))
	for i := range m.data {
		m.data[i] = random.Float32() - 0.5
	}
	return m
}

func plainProduct(a, b matrix) matrix {
	out := newMatrix(a.rows, b.rows)
	for i := range a.rows {
		for j := range b.rows {
			sum, other := float32(0), b.row(j)
			for k, v := range a.row(i) {
				sum += v * other[k]
			}
			out.row(i)[j] = sum
		}
	}
	return out
}

func near(a, b []float32, tolerance float64) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Abs(float64(x-y)) <= tolerance })
}

func TestProductAgreesWithItsDefinition(t *testing.T) {
	size := rapid.IntRange(1, 9)
	rapid.Check(t, func(t *rapid.T) {
		k := lanes * size.Draw(t, "k")
		a, b := randomMatrix(size.Draw(t, "m"), k, 1), randomMatrix(size.Draw(t, "n"), k, 2)
		got := newMatrix(a.rows, b.rows)
		got.setProduct(a, b)
		if want := plainProduct(a, b); !near(got.data, want.data, 1e-5) {
			t.Fatalf("got %v, want %v", got.data, want.data)
		}
	})
}

func TestTokenize(t *testing.T) {
	v := vocabulary{opening: 1, closing: 2, unknown: 3, "cafe": 4, "re": 5, "##try": 6, "$": 7, "数": 8, "##t": 9}
	if got, want := v.tokenize("CAFÉ\u200b\tretry$数据 retx", 99), []int{1, 4, 5, 6, 7, 8, 3, 3, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got, want := v.tokenize("cafe retry cafe", 4), []int{1, 4, 5, 2}; !slices.Equal(got, want) {
		t.Errorf("cut: got %v, want %v", got, want)
	}
}

// realModel loads all-MiniLM-L6-v2 from the folder that MINILM_FOLDER names.
func realModel(tb testing.TB) *Model {
	tb.Helper()
	folder := os.Getenv("MINILM_FOLDER")
	if folder == "" {
		tb.Skip("MINILM_FOLDER names no copy of all-MiniLM-L6-v2")
	}
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			tb.Fatal(err)
		}
		return data
	}
	m, err := Load(read("config.json"), read("vocab.txt"), read("model.safetensors"))
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

// The reference is the model's ONNX export, run by ONNX Runtime behind Hugging
// Face's tokenizer. The file has every eighth number of each vector.
func TestVectorsMatchTheReference(t *testing.T) {
	m := realModel(t)
	data, err := os.ReadFile("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	var reference map[string][]float32
	if err := json.Unmarshal(data, &reference); err != nil || len(reference) == 0 {
		t.Fatal("no reference:", err)
	}
	for text, want := range reference {
		var got []float32
		for part := range slices.Chunk(m.Embed(text), 8) {
			got = append(got, part[0])
		}
		if !near(got, want, 2e-5) {
			t.Errorf("%.40q:\n got %v\nwant %v", text, got, want)
		}
	}
}

func BenchmarkMatmul(b *testing.B) {
	x, weight, out := randomMatrix(100, 384, 1), randomMatrix(1536, 384, 2), newMatrix(100, 1536)
	for name, multiply := range map[string]func(){
		"c":  func() { out.setProduct(x, weight) },
		"go": func() { plainProduct(x, weight) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				multiply()
			}
		})
	}
}

func BenchmarkGELU(b *testing.B) {
	x := randomMatrix(100, 1536, 1)
	b.Run("table", func(b *testing.B) {
		for b.Loop() {
			gelu(slices.Clone(x.data))
		}
	})
	b.Run("erf", func(b *testing.B) {
		for b.Loop() {
			values := slices.Clone(x.data)
			for i, v := range values {
				values[i] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
			}
		}
	})
}
