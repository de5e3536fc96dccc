package robots

import (
	"cmp"
	"slices"
	"strings"
)

// An index holds one crawler's rules by their heads, the text before the first
// wildcard, so that a check meets only the rules whose head starts its path.
type index struct {
	leads   []lead   // of heads
	heads   []head   // sorted
	entries []entry  // by head, then strongest first
	needs   []sketch // for each entry, what a path must have to match it
	name    string   // of the first group
	line    int      // of the first group
	dialect Dialect
	text    string // the whole file's
	file    *File
	groups  []*agent
}

// An entry is a rule in an index. It repeats what a verdict needs from the
// rule, since a check's time goes mostly on reaching memory.
type entry struct {
	pattern
	rule, group      int32
	line, start, end int32
	allow            bool
}

// A head is the common start of entries[from:to].
type head struct {
	text     string
	from, to int32
	parent   int32 // the longest other head that this one starts with, or -1
}

func newIndex(f *File, groups []*agent) *index {
	x := &index{name: groups[0].name, line: groups[0].line, dialect: f.dialect, text: f.text, file: f, groups: groups}
	size := 0
	for _, group := range groups {
		size += group.to - group.from
	}
	x.entries = make([]entry, 0, size)
	for g, group := range groups {
		for i := group.from; i < group.to; i++ {
			r := f.rule(i)
			x.add(r.value, i, g)
			if f.dialect == Google && r.allow {
				if folder, ok := indexPageFolder(r.value); ok {
					x.add(folder, i, g)
				}
			}
		}
	}
	x.sort()
	return x
}

func (x *index) add(value string, rule, group int) {
	p, ok := x.dialect.compile(value)
	if !ok {
		return
	}
	s := &x.file.rules[rule]
	e := entry{pattern: p, rule: int32(rule), group: int32(group), line: s.line, start: s.start, end: s.end, allow: s.allow}
	x.entries = append(x.entries, e)
}

// sort orders the entries, and lists their heads.
func (x *index) sort() {
	type place struct {
		lead lead
		at   int
	}
	unsorted := x.entries
	order := make([]place, len(unsorted))
	for i := range unsorted {
		order[i] = place{leadOf(unsorted[i].headText()), i}
	}
	slices.SortFunc(order, func(a, b place) int {
		if a.lead != b.lead {
			return cmp.Or(cmp.Compare(a.lead.high, b.lead.high), cmp.Compare(a.lead.low, b.lead.low))
		}
		first, second := &unsorted[a.at], &unsorted[b.at]
		return cmp.Or(strings.Compare(first.headText(), second.headText()), cmp.Compare(second.strength(), first.strength()))
	})
	x.entries, x.heads = make([]entry, len(order)), make([]head, 0, len(order))
	x.needs, x.leads = make([]sketch, len(order)), make([]lead, 0, len(order))
	for i, p := range order {
		x.entries[i], x.needs[i] = unsorted[p.at], unsorted[p.at].sketch()
		text, last := x.entries[i].headText(), int32(len(x.heads)-1)
		if last >= 0 && x.heads[last].text == text {
			x.heads[last].to++
			continue
		}
		x.heads = append(x.heads, head{text, int32(i), int32(i + 1), x.climb(last, text, p.lead)})
		x.leads = append(x.leads, p.lead)
	}
}

func (x *index) ruleOf(e *entry) rule { return x.file.rule(int(e.rule)) }

// climb returns the first of a head and its ancestors that starts s, or -1. l is leadOf(s).
func (x *index) climb(at int32, s string, l lead) int32 {
	for ; at >= 0; at = x.heads[at].parent {
		text, same := x.heads[at].text, x.leads[at].shared(l)
		if len(text) <= len(s) && (len(text) <= same || (same == leadSize && s[:len(text)] == text)) {
			break
		}
	}
	return at
}

// longestHead returns the longest head that starts s, or -1. Whatever sorts
// between that head and s starts with it too, so it is an ancestor of s's neighbour.
func (x *index) longestHead(s string) int32 {
	l, leads := leadOf(s), x.leads
	low, high := 0, len(leads)
	for low < high {
		mid := int(uint(low+high) >> 1)
		if l.below(leads[mid]) || (l == leads[mid] && len(x.heads[mid].text) > leadSize && s < x.heads[mid].text) {
			high = mid
		} else {
			low = mid + 1
		}
	}
	return x.climb(int32(low-1), s, l)
}

// strength orders matching rules: the longest wins, then Allow, then the earliest.
func (e *entry) strength() int64 {
	s := int64(e.length)<<32 - int64(e.rule)
	if e.allow {
		s += 1 << 31
	}
	return s
}

// decide returns the rule that decides for a URL, or nil.
func (x *index) decide(url string) (best *entry) {
	if len(x.heads) == 0 {
		return nil
	}
	var s subject
	s.load(x.dialect, url)
	if x.dialect == Google || s.path.text != "/robots.txt" {
		best = x.strongest(&s)
	}
	s.release()
	return best
}

func (x *index) strongest(s *subject) (best *entry) {
	var strength int64
	for h := x.longestHead(s.path.text); h >= 0; h = x.heads[h].parent {
		from := int(x.heads[h].from)
		for i, needs := range x.needs[from:x.heads[h].to] {
			if !s.sketch.has(needs) {
				continue
			}
			e := &x.entries[from+i]
			if e.strength() <= strength {
				break
			}
			if (int(e.head) == len(e.text) && !e.anchored) || s.matchesTail(&e.pattern) {
				best, strength = e, e.strength()
				break
			}
		}
	}
	return best
}
