package robots

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// groups checks what the lines mean together.
func (l *linter) groups(f *File) {
	groupsOf := map[string]int{}
	for i := range f.agents {
		groupsOf[strings.ToLower(f.agents[i].name)]++
	}
	for _, g := range f.groups() {
		merged := false
		for i := range g.agents {
			merged = merged || groupsOf[strings.ToLower(g.agents[i].name)] > 1
		}
		x := newIndex(f, []*agent{&g.agents[0]})
		if reported := l.overridden(x); !merged {
			l.covered(x, reported)
		}
	}
	l.adCrawler(f)
}

func (l *linter) adCrawler(f *File) {
	ours := Crawlers()[0]
	policy := f.For(ours.Agents()...)
	if policy.index == nil {
		return
	}
	if group := policy.index.groups[0]; f.named(everyone).index == nil {
		l.report(group.line, msgAdsOnly, group.name)
	}
	// An unlikely page, since a closed site often leaves its home page open.
	if e := policy.index.decide("/\x7F"); e != nil && policy.index.ruleOf(e).closesSite() {
		r := policy.index.ruleOf(e)
		l.report(int(r.line), msgAdsBlocked, ours.Name, "Allow: "+r.value)
	}
}

// overridden reports the rules that always lose to another for the same paths, and returns them.
func (l *linter) overridden(x *index) map[*entry]bool {
	type paths struct {
		text     string
		anchored bool
	}
	pathsOf := func(e *entry) paths {
		text := strings.TrimRight(e.text, "*")
		if e.anchored && text == e.text {
			return paths{text, true}
		}
		return paths{cmp.Or(text, "/"), false} // "*" is "/"
	}
	winners, losers := map[paths]*entry{}, map[*entry]bool{}
	for i := range x.entries {
		e := &x.entries[i]
		if winner := winners[pathsOf(e)]; winner == nil || e.strength() > winner.strength() {
			winners[pathsOf(e)] = e
		}
	}
	for i := range x.entries {
		e := &x.entries[i]
		if winner := winners[pathsOf(e)]; winner != e {
			losers[e] = true
			l.shadowed(x, e, winner)
		}
	}
	return losers
}

// covered reports the plain rules that add nothing to a shorter plain rule, but for those in skip.
// It holds only for a group that merges with no other.
func (l *linter) covered(x *index, skip map[*entry]bool) {
	// A rule with wildcards might come between the two, if it is short enough.
	shortestWild := map[bool]int32{true: math.MaxInt32, false: math.MaxInt32}
	plain := make([]*entry, len(x.heads)) // each head's strongest plain rule
	for h, head := range x.heads {
		for i := head.from; i < head.to; i++ {
			if e := &x.entries[i]; e.length != e.head {
				shortestWild[e.allow] = min(shortestWild[e.allow], e.length)
			} else if plain[h] == nil {
				plain[h] = e
			} else if e.allow != plain[h].allow {
				skip[plain[h]] = true // it is there to beat this one
			}
		}
	}
	for h, e := range plain {
		if e == nil || skip[e] || shortestWild[!e.allow] <= e.length {
			continue
		}
		parent := x.heads[h].parent
		for parent >= 0 && plain[parent] == nil {
			parent = x.heads[parent].parent
		}
		if parent >= 0 && plain[parent].allow == e.allow {
			l.shadowed(x, e, plain[parent])
		}
	}
}

func (l *linter) shadowed(x *index, e, by *entry) {
	m, other := msgRedundant, x.ruleOf(by)
	if e.allow != by.allow {
		m = msgOverridden
	}
	l.report(int(x.ruleOf(e).line), m, strconv.Itoa(int(other.line)), other.String())
}
