package fit

import (
	"slices"
	"sync"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/match/topic"
)

// Bars are the scores that an ad must reach to be of use: any ad, and one of the group that was just visited.
type Bars struct{ Any, Group float32 }

// scratch is one search's memory. Between searches, every mark is zero.
type scratch struct {
	// marks goes by the places in the band that is being read, and touched lists those that are not zero.
	marks      []mark
	touched    []uint32
	candidates []candidate
	// lists are the unread parts of the kinds' and topics' lists, the likeliest first, and terms those of the page's terms.
	lists [][]posting
	terms []termList
}

type termList struct {
	market.Term
	postings []posting
}

type mark struct {
	overlap
	flags uint32
}

const (
	touchedFlag = 1 << iota
	// listedFlag marks an ad that is in a kind's or a topic's list.
	listedFlag
)

type candidate struct {
	overlap
	place uint32
	value float32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Search visits, in no order, the ads that clear the floor on a page, but for those that score below the
// bars. Their matches are exact. It misses an ad now and then: one that suits by meaning alone, or
// whose vector is much closer to the page's than their signs or their words suggest.
func (x *Index[T]) Search(page *Page, bar float32, visit func(T, Match) Bars) {
	s := scratches.Get().(*scratch)
	x.openLists(page, s)
	ceiling := page.ceiling()
	var groups [64]struct {
		group uint32
		bar   float32
	}
	for b := bandCount - 1; b >= 0; b-- {
		entries := x.bands[b]
		if len(entries) == 0 {
			continue
		}
		top := band(b).top()
		if top*MaxBoost < bar {
			break
		}
		if top*ceiling < bar {
			s.lists = s.lists[:0] // only ads that share words can still win
		}
		candidates := s.gather(band(b), len(entries))
		// A loop that does nothing else lets the processor wait for many entries' memory at once.
		for i := range candidates {
			if e := &entries[candidates[i].place]; e.live() {
				candidates[i].value = e.Value
			}
		}
		for _, c := range candidates {
			e := &entries[c.place]
			need, known := bar, &groups[e.Group%uint32(len(groups))]
			if known.group == e.Group {
				need = max(need, known.bar)
			}
			if c.value*MaxBoost < need || !e.live() {
				continue
			}
			if match, ok := page.reaches(&e.ad, c.overlap, c.value, need); ok {
				bars := visit(e.Item, match)
				bar, known.group, known.bar = bars.Any, e.Group, bars.Group
			}
		}
	}
	scratches.Put(s) // not after a panic, which leaves marks behind
}

// mostMeaning is the highest cosine that is expected of a page and an ad that share no words.
const mostMeaning = 0.45

// ceiling is the most weight that an ad can have on the page if they share no words.
func (p *Page) ceiling() float32 {
	reach := slices.Max(p.reach)
	most := floorOdds + offerByTopic*(reach-topic.Close)/2 // the log-odds of an ad which goes by its topics
	for _, w := range [...]*weights{&withModel, &byTerms, &unread} {
		if (w == &unread) == p.read() {
			continue
		}
		var kinds float32
		for _, kind := range p.kinds {
			kinds = max(kinds, w.apt*kind.apt+w.acceptable*kind.acceptable+w.cued*kind.cued)
		}
		most = max(most, w.base+w.topic*reach+w.meaning*mostMeaning+kinds)
	}
	return odds{most, most + 1}.mostWeight()
}

// reaches returns an ad's match if it clears the floor and scores what it needs. Most ads are ruled out by the signs of their vectors.
func (p *Page) reaches(ad *Ad, shared overlap, value, need float32) (Match, bool) {
	var signs Signs
	p.quickSigns(ad, shared, &signs)
	if p.profile.Vector != nil && ad.hasVector {
		signs.Meaning = mostCosine(&p.profile.Vector[0], &ad.signs)
	}
	if most := p.odds(ad, &signs); most.best < floorOdds || value*most.mostWeight() < need {
		return Match{}, false
	}
	p.finishSigns(ad, &signs)
	match := p.odds(ad, &signs).match()
	return match, match.Serves() && value*match.Weight() >= need
}

// openLists finds the posting lists that a page points to.
func (x *Index[T]) openLists(page *Page, s *scratch) {
	s.lists, s.terms = s.lists[:0], s.terms[:0]
	for _, least := range [...]float32{3 * leastSuit, leastSuit} {
		for n, kind := range page.kinds {
			if suit := kind.apt + kind.acceptable + kind.cued; suit >= least && (least > leastSuit || suit < 3*leastSuit) {
				s.lists = append(s.lists, x.byKind[n])
			}
		}
	}
	for n, reach := range page.reach {
		if reach >= leastReach {
			s.lists = append(s.lists, x.byTopic[n])
		}
	}
	for _, term := range page.profile.Terms {
		if postings := x.byTerm[term.Hash]; postings != nil {
			s.terms = append(s.terms, termList{term, postings})
		}
	}
}

// gather reads a band of some size from the head of every list, and returns its candidates with the terms that they share with the page.
func (s *scratch) gather(b band, size int) []candidate {
	if len(s.marks) < size {
		s.marks, s.touched = make([]mark, size+size/8), make([]uint32, size+size/8+1)
	}
	marks, touched, count := s.marks, s.touched, 0
	// touch notes a place without a branch, which the processor could not predict.
	touch := func(p posting) *mark {
		m := &marks[p.slot.place()]
		touched[count] = p.slot.place()
		count += int(m.flags&touchedFlag ^ touchedFlag)
		m.flags |= touchedFlag
		return m
	}
	for i, list := range s.lists {
		for ; len(list) > 0 && list[0].slot.band() == b; list = list[1:] {
			touch(list[0]).flags |= listedFlag
		}
		s.lists[i] = list
	}
	for i := range s.terms {
		term, list := s.terms[i].Term, s.terms[i].postings
		for ; len(list) > 0 && list[0].slot.band() == b; list = list[1:] {
			touch(list[0]).add(term, list[0].text, list[0].title)
		}
		s.terms[i].postings = list
	}
	s.candidates = s.candidates[:0]
	for _, place := range touched[:count] {
		// An ad that only its terms bring must share telling ones.
		if m := &marks[place]; m.flags&listedFlag != 0 || m.text >= leastOverlap {
			s.candidates = append(s.candidates, candidate{overlap: m.overlap, place: place})
		}
		marks[place] = mark{}
	}
	return s.candidates
}

// leastOverlap is a cosine of 0.05, in the units of overlap.
const leastOverlap = 1 << 24 / 20
