package robots

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// An index holds one crawler's rules by their heads, the text before the first
// wildcard, so that a check meets only the rules whose head starts its path.
type index struct {
	dialect Dialect
	groups  []*agent
	rules   []rule  // the whole file's
	entries []entry // by head, then strongest first
	heads   []head  // sorted
}

// An entry is a rule in an index.
type entry struct {
	pattern
	pairs       uint64 // pairsOf the text after the head
	rule, group int32
	allow       bool
}

// A head is the common start of entries[from:to].
type head struct {
	text     string
	from, to int32
	parent   int32 // the longest other head that this one starts with, or -1
}

func newIndex(f *File, groups []*agent) *index {
	x := &index{dialect: f.dialect, groups: groups, rules: f.rules}
	size := 0
	for _, group := range groups {
		size += group.to - group.from
	}
	x.entries = make([]entry, 0, size)
	for g, group := range groups {
		for r := group.from; r < group.to; r++ {
			x.add(f.rules[r].value, r, g)
			if f.dialect == Google && f.rules[r].allow {
				if folder, ok := indexPageFolder(f.rules[r].value); ok {
					x.add(folder, r, g)
				}
			}
		}
	}
	slices.SortFunc(x.entries, func(a, b entry) int {
		if order := strings.Compare(a.text[:a.head], b.text[:b.head]); order != 0 {
			return order
		}
		return cmp.Compare(b.strength(), a.strength())
	})
	x.linkHeads()
	return x
}

func (x *index) add(value string, rule, group int) {
	p, ok := x.dialect.compile(value)
	if !ok {
		return
	}
	e := entry{pattern: p, rule: int32(rule), group: int32(group), allow: x.rules[rule].allow}
	if !p.plainQuery {
		e.pairs = pairsOf(p.text[p.head:])
	}
	x.entries = append(x.entries, e)
}

func (x *index) linkHeads() {
	for i := range x.entries {
		e := &x.entries[i]
		text, last := e.text[:e.head], int32(len(x.heads)-1)
		if last >= 0 && x.heads[last].text == text {
			x.heads[last].to++
			continue
		}
		x.heads = append(x.heads, head{text, int32(i), int32(i + 1), x.climb(last, text)})
	}
}

// climb returns the first of head h and its ancestors that starts s, or -1.
func (x *index) climb(h int32, s string) int32 {
	for h >= 0 && !strings.HasPrefix(s, x.heads[h].text) {
		h = x.heads[h].parent
	}
	return h
}

// longestHead returns the longest head that starts s, or -1. Whatever sorts
// between that head and s starts with it too, so it is an ancestor of s's neighbour.
func (x *index) longestHead(s string) int32 {
	low, high := 0, len(x.heads)
	for low < high {
		if mid := int(uint(low+high) >> 1); x.heads[mid].text <= s {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return x.climb(int32(low-1), s)
}

// strength orders matching rules: the longest wins, then Allow, then the earliest.
func (e *entry) strength() int64 {
	s := int64(e.length)<<32 - int64(e.rule)
	if e.allow {
		s += 1 << 31
	}
	return s
}

// pairsOf returns a 64-bit summary of the pairs of neighbouring bytes in s. A
// pattern with a bit that a path lacks cannot match it.
func pairsOf(s string) (pairs uint64) {
	for i := 1; i < len(s); i++ {
		if a, b := s[i-1], s[i]; a != '*' && b != '*' {
			pairs |= 1 << ((a*5 + b) & 63)
		}
	}
	return pairs
}

// scratch is the memory of one check.
type scratch struct {
	normal, plain   []byte
	path, plainPath haystack
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

// decide returns the rule that decides for a URL, or nil.
func (x *index) decide(url string) *entry {
	if len(x.heads) == 0 {
		return nil
	}
	s := scratchPool.Get().(*scratch)
	s.load(x.dialect, url)
	var best *entry
	if x.dialect == Google || s.path.text != "/robots.txt" {
		best = x.strongest(s)
	}
	scratchPool.Put(s)
	return best
}

func (x *index) strongest(s *scratch) (best *entry) {
	var strength int64
	var pairs uint64 // the path's, once a rule needs them
	for h := x.longestHead(s.path.text); h >= 0; h = x.heads[h].parent {
		entries := x.entries[x.heads[h].from:x.heads[h].to]
		for i := range entries {
			e := &entries[i]
			if e.pairs&^pairs != 0 {
				if pairs != 0 {
					continue
				}
				if pairs = pairsOf(s.path.text) | 1; e.pairs&^pairs != 0 {
					continue
				}
			}
			if e.strength() <= strength {
				break
			}
			if s.matches(&e.pattern) {
				best, strength = e, e.strength()
				break
			}
		}
	}
	return best
}

// load sets the path to be matched.
func (s *scratch) load(d Dialect, url string) {
	path := d.pathOf(url)
	rooted := strings.HasPrefix(path, "/")
	if !rooted || (d != Google && !isNormal(path)) {
		s.normal = s.normal[:0]
		if !rooted {
			s.normal = append(s.normal, '/')
		}
		if d == Google {
			s.normal = append(s.normal, path...)
		} else {
			s.normal = appendNormal(s.normal, path, literalStar)
		}
		path = borrow(s.normal)
	}
	s.path.reset(path)
	s.plainPath.reset("")
}

func (s *scratch) matches(p *pattern) bool {
	if !p.plainQuery {
		return (!p.anchored && int(p.head) == len(p.text) && strings.HasPrefix(s.path.text, p.text)) || p.matches(&s.path)
	}
	if s.plainPath.text == "" {
		s.plain = appendPlainQuery(s.plain[:0], s.path.text)
		s.plainPath.reset(borrow(s.plain))
	}
	return p.matches(&s.plainPath)
}

func isNormal(path string) bool {
	var seen uint8
	for i := range len(path) {
		seen |= classes[path[i]]
	}
	return seen&special == 0
}

// borrow views b as a string without copying. The string must not outlive the check.
func borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
