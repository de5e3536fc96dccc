package robots

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	gramSize = 4
	// A path is indexed once searches have passed over it this many times,
	// which is about what indexing costs.
	searchesBeforeIndex = 64
	minIndexedPath      = 128
	maxIndexedPath      = 128 << 10 // the index takes 64 bytes for each of the path's
)

// gramSeed is random so that no file can be written to collide with a given path.
var gramSeed = rand.Uint64() | 1

// A haystack is a path in which pieces of patterns are sought. With tens of
// thousands of wildcard rules, reading a long path once for each is too slow,
// so a haystack that is searched often builds bitmaps of where each byte and
// each run of four bytes stands, and then tries 64 places at a time.
type haystack struct {
	text     string
	searches int
	stride   int      // words in a bitmap; 0 until they are built
	bitmaps  []uint64 // 256 for bytes, then 256 for hashed runs
}

// find returns the first place of piece at or after from, or -1.
func (h *haystack) find(piece string, from int) int {
	if h.stride == 0 {
		h.searches++
		if h.searches < searchesBeforeIndex || len(h.text) < minIndexedPath || len(h.text) > maxIndexedPath {
			if i := strings.Index(h.text[from:], piece); i >= 0 {
				return from + i
			}
			return -1
		}
		h.build()
	}
	if strings.HasPrefix(h.text[from:], piece) {
		return from
	}
	return h.findIndexed(piece, from)
}

func (h *haystack) findIndexed(piece string, from int) int {
	step := 1
	if len(piece) >= gramSize {
		step = gramSize
	}
	last, blocks := len(piece)-step, (len(h.text)-len(piece)-from+64)/64
	if blocks <= 0 {
		return -1
	}
	probeAt := func(i int) probe {
		return probe{h.bitmaps[h.row(piece[i:], step)+(from+i)/64:], uint(from+i) % 64}
	}
	// The two parts that last ruled out a block go first, since paths repeat themselves.
	a, b := probeAt(0), probeAt(last)
	for block := a.meet(b, 0, blocks); block < blocks; block = a.meet(b, block+1, blocks) {
		places := a.window(block) & b.window(block)
		for next := 0; next < len(piece) && places != 0; next += step {
			p := probeAt(min(next, last))
			if places &= p.window(block); places == 0 {
				a, b = b, p
			}
		}
		for ; places != 0; places &= places - 1 {
			if at := from + 64*block + bits.TrailingZeros64(places); strings.HasPrefix(h.text[at:], piece) {
				return at
			}
		}
	}
	return -1
}

func (h *haystack) build() {
	h.stride = len(h.text)/64 + 2
	h.bitmaps = slices.Grow(h.bitmaps[:0], 512*h.stride)[:512*h.stride]
	clear(h.bitmaps)
	for i := range len(h.text) {
		h.bitmaps[h.row(h.text[i:], 1)+i/64] |= 1 << (i % 64)
		if i+gramSize <= len(h.text) {
			h.bitmaps[h.row(h.text[i:], gramSize)+i/64] |= 1 << (i % 64)
		}
	}
}

// row returns where the bitmap for the first size bytes of s starts.
func (h *haystack) row(s string, size int) int {
	if size == 1 {
		return int(s[0]) * h.stride
	}
	gram := uint64(binary.LittleEndian.Uint32([]byte(s[:gramSize])))
	return (256 + int(gram*gramSeed>>56)) * h.stride
}

// A probe is a bitmap from some place in the path on.
type probe struct {
	words []uint64
	shift uint
}

// meet returns the first block in [from, to) where both probes have a bit, or else to.
func (p probe) meet(q probe, from, to int) int {
	these, those := p.words[:to+1], q.words[:to+1]
	for n := from; n < to; n++ {
		if these[n]|these[n+1] != 0 && those[n]|those[n+1] != 0 && p.window(n)&q.window(n) != 0 {
			return n
		}
	}
	return to
}

// window returns the probe's nth 64 bits.
func (p probe) window(n int) uint64 {
	return p.words[n]>>(p.shift&63) | p.words[n+1]<<1<<(^p.shift&63)
}
