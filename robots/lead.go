package robots

import (
	"encoding/binary"
	"math/bits"
)

const leadSize = 16

// A lead is the first 16 bytes of a text, padded with zeros, as a number that
// sorts as the text does. Most heads are no longer, and compare without a look at their text.
type lead struct{ high, low uint64 }

func leadOf(s string) lead {
	switch n := len(s); {
	case n >= leadSize:
		return lead{word(s), word(s[8:])}
	case n >= 8:
		return lead{word(s), word(s[n-8:]) << (8 * uint(leadSize-n))}
	}
	var l lead
	for i := range len(s) {
		l.high = l.high<<8 | uint64(s[i])
	}
	l.high <<= 8 * uint(8-len(s))
	return l
}

func word(s string) uint64 { return binary.BigEndian.Uint64([]byte(s[:8])) }

// below reports whether l sorts before other.
func (l lead) below(other lead) bool {
	_, borrow := bits.Sub64(l.low, other.low, 0)
	_, borrow = bits.Sub64(l.high, other.high, borrow)
	return borrow != 0
}

// shared returns how many bytes the two have in common at the start.
func (l lead) shared(other lead) int {
	if l.high != other.high {
		return bits.LeadingZeros64(l.high^other.high) / 8
	}
	return 8 + bits.LeadingZeros64(l.low^other.low)/8
}
