package catalog

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/trafny/trafny/internal/auction"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/topic"
)

// ShortlistSize is how many candidates a page keeps until an auction needs more.
const ShortlistSize = 8

// Shortlist is the best ads that a page admits. It is exactly the head of the
// full ranking, except that it keeps one ad of each campaign and price: the
// others pass or fail every later check with it, and so could never win.
type Shortlist struct {
	Sponsors []auction.Candidate
	// Ranked is in auction.Compare's order.
	Ranked []auction.Candidate
	// Complete is set when no admitted campaign is missing from Ranked.
	Complete bool

	// shelves are those that were searched, and checked the latest generation in which none had changed.
	shelves []uint16
	checked atomic.Uint64
}

// Shortlist returns the page's best candidates: at least size of them, or all that there are.
func (c *Catalog) Shortlist(page *Page, size int) *Shortlist {
	x, kept := c.index.Load(), page.shortlist.Load()
	if kept != nil && !kept.Complete {
		size = max(size, len(kept.Ranked))
	}
	if kept == nil || !kept.current(x) || !kept.Complete && len(kept.Ranked) < size {
		kept = x.search(&page.Page, size)
		page.shortlist.Store(kept)
	}
	return kept
}

// Search returns the shortlist of a page that the catalog need not hold.
func (c *Catalog) Search(page *auction.Page, size int) *Shortlist {
	return c.index.Load().search(page, size)
}

func (s *Shortlist) current(x *index) bool {
	checked := s.checked.Load()
	if checked >= x.generation {
		return true
	}
	for _, shelf := range s.shelves {
		if x.shelves[shelf].changed > checked {
			return false
		}
	}
	s.checked.Store(x.generation)
	return true
}

// slack covers rounding: an aim's weights may add up to a hair over 1.
const slack = 1.0001

var reaches = sync.Pool{New: func() any { return new(topic.Reach) }}

// search relies on an ad's fit being a weighted mean of the page's reach into the ad's topics.
// So only shelves whose reach clears the floor can hold a fitting ad, and on each of them
// reach times value bounds every score further down the list.
func (x *index) search(page *auction.Page, size int) *Shortlist {
	reach := reaches.Get().(*topic.Reach)
	defer reaches.Put(reach)
	*reach = x.topics.Reach(&page.Profile, *reach)
	s := search{page: page, reach: *reach, size: size, best: make([]auction.Candidate, 0, min(size, 64)+1)}

	var room [64]uint16
	shelves := room[:0]
	for n, r := range s.reach {
		if r*slack >= topic.Floor {
			shelves = append(shelves, uint16(n))
		}
	}
	slices.SortFunc(shelves, func(a, b uint16) int { return cmp.Compare(s.reach[b], s.reach[a]) })

	general := &x.shelves[x.generalShelf()]
	for place, kind := range auction.Tiers {
		if len(s.best) == size {
			break
		}
		if !auction.NeedsFit(kind) {
			s.scanGeneral(general.lists[place])
			continue
		}
		for _, n := range shelves {
			s.scanTopic(n, x.shelves[n].lists[place])
		}
	}
	list := &Shortlist{
		Sponsors: s.sponsors(general.lists[kindPlace(market.Sponsorship)]),
		Ranked:   s.best,
		Complete: len(s.best) < size,
		shelves:  slices.Concat(shelves, []uint16{uint16(x.generalShelf())}),
	}
	list.checked.Store(x.generation)
	return list
}

type search struct {
	page  *auction.Page
	reach topic.Reach
	size  int
	best  []auction.Candidate
	// bar is the score that an ad of the tier being searched must reach to enter best.
	bar float32
}

func (s *search) scanTopic(n uint16, list []posting) {
	mostBoost := float32(1)
	if len(s.page.Profile.Names) > 0 {
		mostBoost = topic.MaxBoost
	}
	mostFit := s.reach[n] * mostBoost * slack
	for i := range list {
		p := &list[i]
		if mostFit*p.value < s.bar {
			return
		}
		fit := s.reach.Fit(&p.aim)
		if fit < topic.Floor || fit*mostBoost*p.value < s.bar || !s.bestShelf(n, &p.aim) {
			continue
		}
		if p.named {
			fit *= topic.Boost(s.page.Profile.Names, p.ad.Profile.Names)
		}
		if fit*p.value >= s.bar {
			s.consider(auction.Candidate{Ad: p.ad, Fit: fit})
		}
	}
}

// bestShelf reports whether no other topic of the ad has more reach. Only there does the bound hold for it.
func (s *search) bestShelf(n uint16, aim *topic.Aim) bool {
	for i, other := range aim.Topics {
		if aim.Weights[i] > 0 && s.reach[other] > s.reach[n] {
			return false
		}
	}
	return true
}

func (s *search) scanGeneral(list []posting) {
	for i := 0; i < len(list) && list[i].value >= s.bar; i++ {
		s.consider(auction.Candidate{Ad: list[i].ad, Fit: s.reach.Fit(&list[i].aim)})
	}
}

func (s *search) consider(c auction.Candidate) {
	twin := slices.IndexFunc(s.best, func(other auction.Candidate) bool {
		return other.Ad.Campaign == c.Ad.Campaign && other.Ad.Price == c.Ad.Price
	})
	if twin >= 0 && auction.Compare(s.best[twin], c) <= 0 || s.page.Admits(c.Ad) != auction.Eligible {
		return
	}
	if twin >= 0 {
		s.best = slices.Delete(s.best, twin, twin+1)
	}
	place, _ := slices.BinarySearchFunc(s.best, c, auction.Compare)
	if s.best = slices.Insert(s.best, place, c); len(s.best) >= s.size {
		s.best = s.best[:s.size]
		s.bar = s.best[s.size-1].Score()
	}
}

// sponsors returns the best ad of each sponsorship that the page admits, oldest sponsorship first.
func (s *search) sponsors(list []posting) []auction.Candidate {
	all := search{page: s.page, reach: s.reach, size: len(list) + 1}
	all.scanGeneral(list)
	slices.SortFunc(all.best, func(a, b auction.Candidate) int { return cmp.Compare(a.Ad.Campaign.ID, b.Ad.Campaign.ID) })
	return all.best
}
