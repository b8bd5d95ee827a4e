package bert

/*
#cgo CFLAGS: -O2
#cgo noescape bert_matmul
#cgo noescape bert_matmul_avx2
void bert_matmul(float *, int, const float *, int, const float *, int, int, int, int);
void bert_matmul_avx2(float *, int, const float *, int, const float *, int, int, int, int);
*/
import "C"

import (
	"math"
	"sync"

	"golang.org/x/sys/cpu"
)

// lanes divides the length of every row that is multiplied.
const lanes = 8

// A matrix is some rows of numbers, or a band of their columns.
type matrix struct {
	data                  []float32
	rows, columns, stride int
}

func newMatrix(rows, columns int) matrix {
	return matrix{make([]float32, rows*columns), rows, columns, columns}
}

func (m matrix) row(i int) []float32 { return m.data[i*m.stride:][:m.columns] }

// part returns so many rows and columns, from a row and a column on.
func (m matrix) part(row, column, rows, columns int) matrix {
	return matrix{m.data[row*m.stride+column:], rows, columns, m.stride}
}

// setProduct sets m to a times the transpose of b.
func (m matrix) setProduct(a, b matrix) {
	_, _, _ = m.row(a.rows - 1)[b.rows-1], a.row(a.rows-1), b.row(b.rows - 1)[a.columns-1] // C checks no bounds
	c, x, y := (*C.float)(&m.data[0]), (*C.float)(&a.data[0]), (*C.float)(&b.data[0])
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		C.bert_matmul_avx2(c, C.int(m.stride), x, C.int(a.stride), y, C.int(b.stride), C.int(a.rows), C.int(b.rows), C.int(a.columns))
	} else {
		C.bert_matmul(c, C.int(m.stride), x, C.int(a.stride), y, C.int(b.stride), C.int(a.rows), C.int(b.rows), C.int(a.columns))
	}
}

func add(dst, src []float32) {
	for i, v := range src[:len(dst)] {
		dst[i] += v
	}
}

func softmax(row []float32, scale float32) {
	most, sum := row[0], float32(0)
	for _, v := range row {
		if v > most {
			most = v
		}
	}
	for i, v := range row {
		row[i] = float32(math.Exp(float64((v - most) * scale)))
		sum += row[i]
	}
	for i := range row {
		row[i] /= sum
	}
}

// GELU is read from a table, between whose entries it is straight to within
// 1e-5: calling math.Erf would take a third of the time of a text.
const geluRange, geluSteps = 8, 256 // the table has so many steps a unit, on each side of 0

var geluTable = sync.OnceValue(func() []float32 {
	table := make([]float32, 2*geluRange*geluSteps+2)
	for i := range table {
		x := float64(i)/geluSteps - geluRange
		table[i] = float32(x * (1 + math.Erf(x/math.Sqrt2)) / 2)
	}
	return table
})

func gelu(values []float32) {
	table := geluTable()
	for i, x := range values {
		switch {
		case x <= -geluRange:
			values[i] = 0
		case x < geluRange:
			at := (x + geluRange) * geluSteps
			step := int(at)
			values[i] = table[step] + (at-float32(step))*(table[step+1]-table[step])
		}
	}
}
