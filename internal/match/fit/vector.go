package fit

import (
	"math/bits"

	"github.com/trafny/trafny/internal/market"
)

const dimensions = 64 * len(market.Vector{}[0])

// agreement is the number of dimensions in which two planes have the same bit, less the number in which they differ.
func agreement(a, b *[6]uint64) int {
	return dimensions - 2*(bits.OnesCount64(a[0]^b[0])+bits.OnesCount64(a[1]^b[1])+bits.OnesCount64(a[2]^b[2])+
		bits.OnesCount64(a[3]^b[3])+bits.OnesCount64(a[4]^b[4])+bits.OnesCount64(a[5]^b[5]))
}

// cosine is right to about 0.015. A packed dimension stands for ±4 ±2 ±1, so the product of two is a sum over pairs of planes.
func cosine(a, b *market.Vector) float32 {
	// packedSquare is the mean product of two packed dimensions that were equal.
	const packedSquare = 10.8
	sum := 0
	for i := range a {
		for j := range b {
			sum += agreement(&a[i], &b[j]) << (4 - i - j)
		}
	}
	return float32(sum) / (packedSquare * float32(dimensions))
}

// mostCosine goes by the signs alone, at a ninth of the cost. The cosine is above it for about one pair in a hundred.
func mostCosine(a, b *[6]uint64) float32 {
	return 1.5*float32(agreement(a, b))/float32(dimensions) + 0.15
}
