package robots

import (
	"strings"
	"sync"
	"unsafe"
)

// A subject is the path that one check is about.
type subject struct {
	path    haystack
	sketch  sketch   // of path
	buffers *buffers // nil until needed, which is rare
}

// buffers is the memory that a check may borrow.
type buffers struct {
	normal, plain []byte
	bitmaps       []uint64
	plainPath     haystack // the path after appendPlainQuery, once a rule needs it
}

var bufferPool = sync.Pool{New: func() any { return new(buffers) }}

func (s *subject) borrow() *buffers {
	if s.buffers == nil {
		s.buffers = bufferPool.Get().(*buffers)
		s.path.bitmaps = s.buffers.bitmaps
	}
	return s.buffers
}

// release returns what was borrowed. The subject's strings are void after it.
func (s *subject) release() {
	if b := s.buffers; b != nil {
		b.bitmaps, b.plainPath = s.path.bitmaps, haystack{bitmaps: b.plainPath.bitmaps}
		bufferPool.Put(b)
	}
}

// load takes the path and query from a URL, spelled as the dialect compares them.
func (s *subject) load(d Dialect, url string) {
	path := url
	if !strings.HasPrefix(url, "/") || d == Google {
		path = d.pathOf(url)
	}
	s.sketch = sketchOf(path)
	if s.sketch.bytes&specialBytes != 0 || !strings.HasPrefix(path, "/") {
		if done := normalPrefix(path); done < len(path) || !strings.HasPrefix(path, "/") {
			path = s.respell(d, path, done)
			s.sketch = sketchOf(path)
		}
	}
	if s.path.text = path; len(path) >= minIndexedPath {
		s.borrow()
	}
}

// respell returns the path with its slash and without a fragment. Its first done bytes need no other change.
func (s *subject) respell(d Dialect, path string, done int) string {
	if end := strings.IndexByte(path, '#'); end >= 0 {
		path = path[:end]
	}
	b := s.borrow()
	normal := b.normal[:0]
	if !strings.HasPrefix(path, "/") {
		normal = append(normal, '/')
	}
	if d == Google {
		done = len(path)
	}
	b.normal = appendNormal(append(normal, path[:done]...), path[done:], literalStar)
	return view(b.normal)
}

func (s *subject) matches(p *pattern) bool {
	return strings.HasPrefix(s.path.text, p.headText()) && s.matchesTail(p)
}

// matchesTail is matches for a path that is known to start with the pattern's head.
func (s *subject) matchesTail(p *pattern) bool {
	if !p.plainQuery {
		return p.matchesFrom(&s.path, int(p.head))
	}
	b := s.borrow()
	if b.plainPath.text == "" {
		b.plain = appendPlainQuery(b.plain[:0], s.path.text)
		b.plainPath.text = view(b.plain)
	}
	first, _, _ := cutStar(p.text)
	return strings.HasPrefix(b.plainPath.text, first) && p.matchesFrom(&b.plainPath, len(first))
}

// view returns b as a string without copying it. b must not change while the string is in use.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// A sketch tells, by hashing each to one bit, which bytes and which pairs of
// neighbouring bytes a text has. A pattern that needs a bit which the path lacks
// cannot match, and that settles most wildcard rules without a search.
type sketch struct{ bytes, pairs uint64 }

// specialBytes is the bit of sketch.bytes that all bytes of the class special share.
const specialBytes = 1 << 63

// The bits for each byte, and for each hash of a pair.
var byteBits, pairBits = func() (bytes, pairs [256]uint64) {
	for c := range 256 {
		bytes[c], pairs[c] = 1<<(c%63), 1<<(c%64)
		if classes[c] == special {
			bytes[c] = specialBytes
		}
	}
	return bytes, pairs
}()

func sketchOf(s string) sketch {
	if s == "" {
		return sketch{}
	}
	before := s[0]
	k := sketch{bytes: byteBits[before]}
	for _, c := range []byte(s[1:]) {
		k.bytes |= byteBits[c]
		k.pairs |= pairBits[before*5+c]
		before = c
	}
	return k
}

func (k sketch) has(needed sketch) bool { return needed.bytes&^k.bytes|needed.pairs&^k.pairs == 0 }
