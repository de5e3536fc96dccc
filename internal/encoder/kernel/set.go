package kernel

import "math"

// Set is the model's operations for one kind of processor. It is safe for
// concurrent use.
type Set struct {
	// Name is "avx512-vnni", "avx512", "avx2", "neon" or "portable".
	Name string
	// width is how many columns the routines take at once: two vectors' worth.
	width int
	routines
}

const (
	maxWidth = 32
	// attentionRows is how many rows score and blend take at once.
	attentionRows = 4
)

// routines are the inner loops. Each pointer is to the first value of a block
// whose rows are Dim values apart, or width values apart for a strip.
type routines struct {
	// linear sets width columns of dst to base plus the product of x and a panel.
	// The rows of base are baseStep bytes apart. rows is even.
	linear func(dst, base *float32, baseStep int, x *int16, xScales *float32, rows int, panel *int16, panelScales *float32)
	// quantize scales a row to quantizedNorm, and gives the factor that undoes it.
	quantize func(dst *int16, scale, src *float32)
	// normalize applies a Norm to a row.
	normalize func(row, bias, gain, shift *float32)
	// gelu applies the activation to a row.
	gelu func(row *float32)
	// score multiplies one head's keys by a strip with a query in each column,
	// giving a strip with a key in each row. rows is a multiple of attentionRows.
	score func(scores, keys *float32, rows int, queries *float32)
	// softmax turns each column of a strip into weights, in base 2.
	softmax func(scores *float32, rows int)
	// blend sets attentionRows rows and width columns of dst to sums of the rows
	// of values, weighted by that many columns of a strip.
	blend func(dst, weights, values *float32, rows int)
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// Pack fills w from the rows that weightsOf gives, one for each output.
func (s *Set) Pack(w *Weights, weightsOf func(output int) *Row) {
	var row [Dim / 2][2]int16
	for output := range Dim {
		s.quantize(&row[0][0], &w.scales[output], &weightsOf(output)[0])
		column := output % s.width
		panel := w.values[(output-column)*len(row):]
		for i := range row {
			panel[i*s.width+column] = row[i]
		}
	}
}

// Quantize prepares the first n rows of src for Linear and AddLinear.
func (s *Set) Quantize(dst *Quantized, src *Matrix, n int) {
	for i := range n {
		s.quantize(&dst.values[i][0], &dst.scales[i], &src[i][0])
	}
}

// Linear sets each row of dst to bias plus the product of x's row and w.
func (s *Set) Linear(dst *Matrix, x *Quantized, w *Weights, bias *Row, n int) {
	s.panels(dst, bias, 0, x, w, n)
}

// AddLinear adds to each row of dst the product of x's row and w.
func (s *Set) AddLinear(dst *Matrix, x *Quantized, w *Weights, n int) {
	s.panels(dst, &dst[0], 4*Dim, x, w, n)
}

func (s *Set) panels(dst *Matrix, base *Row, baseStep int, x *Quantized, w *Weights, n int) {
	rows := len(dst[:roundUp(n, 2)]) // a bounds check, as the routines have none
	for c := 0; c < Dim; c += s.width {
		s.linear(&dst[0][c], &base[c], baseStep, &x.values[0][0], &x.scales[0], rows, &w.values[c*Dim/2][0], &w.scales[c])
	}
}

// Normalize applies norm to the first n rows of m.
func (s *Set) Normalize(m *Matrix, norm *Norm, n int) {
	for i := range n {
		s.normalize(&m[i][0], &norm.Bias[0], &norm.Gain[0], &norm.Shift[0])
	}
}

// GELU applies the activation to the first n rows of m.
func (s *Set) GELU(m *Matrix, n int) {
	for i := range n {
		s.gelu(&m[i][0])
	}
}

// Attention is the input and the working space of [Set.Attend].
type Attention struct {
	Queries, Keys, Values Matrix

	strip  [headDim * maxWidth]float32
	scores [MaxRows * maxWidth]float32
}

// Attend sets dst to the multi-head self-attention of the first n tokens.
func (s *Set) Attend(dst *Matrix, a *Attention, n int) {
	scale := float32(math.Log2E / math.Sqrt(headDim))
	for head := 0; head < Dim; head += headDim {
		for first := 0; first < n; first += s.width {
			queries := min(s.width, n-first)
			for q := range queries {
				for d, value := range a.Queries[first+q][head : head+headDim] {
					a.strip[d*s.width+q] = value * scale
				}
			}
			s.score(&a.scores[0], &a.Keys[0][head], roundUp(n, attentionRows), &a.strip[0])
			s.softmax(&a.scores[0], n)
			for c := head; c < head+headDim; c += s.width {
				for q := 0; q < queries; q += attentionRows {
					s.blend(&dst[first+q][c], &a.scores[q], &a.Values[0][c], n)
				}
			}
		}
	}
}
