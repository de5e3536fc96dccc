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

func (h *haystack) reset(text string) { h.text, h.searches, h.stride = text, 0, 0 }

// find returns the first place of piece at or after from, or -1.
func (h *haystack) find(piece string, from int) int {
	if strings.HasPrefix(h.text[from:], piece) {
		return from
	}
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
	step := 1
	if len(piece) >= gramSize {
		step = gramSize
	}
	// The last bytes go first: patterns that share a start differ there.
	last := len(piece) - step
	lastRow := h.row(piece[last:], step)
	for base := from; base+len(piece) <= len(h.text); base += 64 {
		places := h.window(lastRow, base+last)
		for i := 0; i < last && places != 0; i += step {
			places &= h.window(h.row(piece[i:], step), base+i)
		}
		for ; places != 0; places &= places - 1 {
			if at := base + bits.TrailingZeros64(places); strings.HasPrefix(h.text[at:], piece) {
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

// window returns the 64 bits of a bitmap that start at a place in the path.
func (h *haystack) window(row, at int) uint64 {
	word, shift := row+at>>6, uint(at)&63
	return h.bitmaps[word]>>shift | h.bitmaps[word+1]<<1<<(63-shift)
}
