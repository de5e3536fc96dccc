// Package kernel is the arithmetic of the model's layers, for each kind of
// processor. A [Set] holds one implementation; [Best] chooses among them.
//
// Products with weights, which are nearly all of the work, are done in int16.
// Each row of inputs and of weights is scaled to the Euclidean length
// quantizedNorm. By the Cauchy-Schwarz inequality no dot product can then
// overflow an int32, whatever the input, and a typical value keeps 11 bits.
package kernel

import "sync"

//go:generate go run -C gen .

// The model's shape. The generator in ./gen has its own copy of these.
const (
	// Dim is the number of values in a row.
	Dim = 384
	// MaxRows is the most tokens that a text can have.
	MaxRows = 128

	headDim       = 32
	quantizedNorm = 32000
)

// Row is the state of one token.
type Row [Dim]float32

// Matrix has a row for each token. Operations take the number of rows in use,
// n, from 1 to MaxRows; they may leave anything in the rows past it.
type Matrix [MaxRows]Row

// Quantized is a Matrix made ready for [Set.Linear].
type Quantized struct {
	values [MaxRows][Dim]int16
	scales [MaxRows]float32
}

// Weights is a square block of a layer's weights, laid out for the Set that packed it.
type Weights struct {
	// values is cut into panels of Set.width outputs. A panel holds, for each
	// pair of inputs in turn, that pair's weights for each of its outputs.
	values [Dim * Dim / 2][2]int16
	scales Row
}

// Norm is a layer normalisation, with a bias that is added before it.
type Norm struct {
	Bias, Gain, Shift Row
}

// Best returns the fastest Set that this processor has and that gives the same
// answers as the portable one.
var Best = sync.OnceValue(func() *Set { return firstProven(accelerated()) })

// Available returns every Set that this processor has, the fastest first. The
// last is the portable one.
func Available() []*Set { return append(accelerated(), portable) }
