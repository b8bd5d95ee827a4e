// Package bert turns a text into a vector, with an uncased BERT encoder as
// sentence-transformers publishes them: the mean of the last layer's outputs,
// scaled to length 1.
//
// The Go libraries that could run such a model need either a shared ONNX
// runtime beside the program, or several times as long.
package bert

import (
	"math"
)

// maxTokens is where a text is cut. Time grows with it, and the models were
// trained on texts of about this length.
const maxTokens = 160

// A Model is safe for concurrent use.
type Model struct {
	vocabulary vocabulary
	heads      int

	words, positions, types matrix
	norm                    norm
	layers                  []layer
}

type layer struct {
	query, key, value, attended linear
	attentionNorm               norm
	expand, contract            linear
	outputNorm                  norm
}

type linear struct {
	weight matrix // a row for each output
	bias   []float32
}

type norm struct {
	weight, bias []float32
	epsilon      float64
}

// Dimensions returns the length of a vector.
func (m *Model) Dimensions() int { return m.words.columns }

// Embed returns the vector of a text.
func (m *Model) Embed(text string) []float32 {
	tokens := m.vocabulary.tokenize(text, min(maxTokens, m.positions.rows))
	x := newMatrix(len(tokens), m.words.columns)
	for i, token := range tokens {
		copy(x.row(i), m.words.row(token))
		add(x.row(i), m.positions.row(i))
		add(x.row(i), m.types.row(0))
	}
	m.norm.apply(x)
	for i := range m.layers {
		x = m.layers[i].apply(x, m.heads)
	}
	sum, squares := make([]float32, x.columns), 0.0
	for i := range x.rows {
		add(sum, x.row(i))
	}
	for _, v := range sum {
		squares += float64(v) * float64(v)
	}
	for i := range sum {
		sum[i] /= float32(max(math.Sqrt(squares), math.SmallestNonzeroFloat32))
	}
	return sum
}

func (l *layer) apply(x matrix, heads int) matrix {
	attended := l.attended.apply(l.attend(x, heads))
	add(attended.data, x.data)
	l.attentionNorm.apply(attended)

	expanded := l.expand.apply(attended)
	gelu(expanded.data)
	out := l.contract.apply(expanded)
	add(out.data, attended.data)
	l.outputNorm.apply(out)
	return out
}

// attend returns what each token takes from the others.
func (l *layer) attend(x matrix, heads int) matrix {
	tokens, size := x.rows, x.columns/heads
	padded := (tokens + lanes - 1) / lanes * lanes // with zeros
	queries, keys := l.query.apply(x), l.key.apply(x)
	values := newMatrix(x.columns, padded) // transposed
	values.setProduct(l.value.weight, x)

	shares, out := newMatrix(tokens, padded), newMatrix(tokens, x.columns)
	for first := 0; first < x.columns; first += size {
		shares.setProduct(queries.part(0, first, tokens, size), keys.part(0, first, tokens, size))
		for i := range tokens {
			softmax(shares.row(i)[:tokens], float32(1/math.Sqrt(float64(size))))
		}
		out.part(0, first, tokens, size).setProduct(shares, values.part(first, 0, size, padded))
	}
	for i := range tokens { // a token's shares add up to 1, so the bias of the values can come last
		add(out.row(i), l.value.bias)
	}
	return out
}

func (l *linear) apply(x matrix) matrix {
	out := newMatrix(x.rows, l.weight.rows)
	out.setProduct(x, l.weight)
	for i := range out.rows {
		add(out.row(i), l.bias)
	}
	return out
}

func (n *norm) apply(x matrix) {
	for i := range x.rows {
		row := x.row(i)
		var sum, squares float64
		for _, v := range row {
			sum, squares = sum+float64(v), squares+float64(v)*float64(v)
		}
		mean := sum / float64(len(row))
		scale := float32(1 / math.Sqrt(max(squares/float64(len(row))-mean*mean, 0)+n.epsilon))
		for j, v := range row {
			row[j] = (v-float32(mean))*scale*n.weight[j] + n.bias[j]
		}
	}
}
