package catalog

import (
	"cmp"
	"slices"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/match/fit"
	"github.com/trafny/trafny/internal/serve/auction"
)

// search finds a page's best size groups, with up to each of one advertiser.
type search struct {
	page *auction.Page
	// round, if set, leaves out the ads that cannot serve in it.
	round      *auction.Round
	size, each int
	// deep keeps perDeepGroup ads of each group.
	deep bool

	// best is in the order of the groups' first ads.
	best []group
	// bar is the score that an ad of the tier being searched must reach to start a group.
	bar     float32
	crowded bool
	room    []auction.Candidate
}

// perGroup is how many of a campaign's ads a shortlist keeps, so that close ones can take turns or share a slot.
// A deep one keeps enough for three slots of products, or for a banner of every common size.
const perGroup, perDeepGroup = 4, 12

// group is the best ads of one campaign that have one price, best first. They pass or fail every later check together.
type group struct {
	// ads has the capacity of what the group may hold.
	ads []auction.Candidate
}

func (g *group) first() auction.Candidate { return g.ads[0] }

func (g *group) add(c auction.Candidate) {
	place, _ := slices.BinarySearchFunc(g.ads, c, auction.Compare)
	if place < cap(g.ads) {
		g.ads = g.ads[:min(cap(g.ads), len(g.ads)+1)]
		copy(g.ads[place+1:], g.ads[place:])
		g.ads[place] = c
	}
}

func (g *group) full() bool { return len(g.ads) == cap(g.ads) }

// bar is the score that a further ad must reach to enter the group.
func (g *group) bar() float32 {
	if !g.full() {
		return 0
	}
	return g.ads[len(g.ads)-1].Score()
}

func (x *index) search(s search) *Shortlist {
	page := fit.NewPage(x.topics, &s.page.Profile)
	defer page.Release()
	x.mu.RLock()
	defer x.mu.RUnlock()

	s.best = make([]group, 0, s.size+1)
	for _, kind := range auction.Tiers {
		if len(s.best) == s.size {
			break
		}
		for key, part := range x.fitting {
			if language := s.page.Profile.Language; key.kind == kind && (key.language == language || key.language == "" || language == "") {
				part.Search(page, s.bar, func(ad *auction.Ad, match fit.Match) fit.Bars {
					groupBar := s.consider(auction.Candidate{Ad: ad, Fit: match.Weight()})
					return fit.Bars{Any: s.bar, Group: groupBar}
				})
			}
		}
		x.scanGeneral(&s, page, kind)
	}
	list := &Shortlist{Sponsors: x.sponsors(s.page, page), extent: extent{groups: int32(len(s.best)), complete: len(s.best) < s.size, crowded: s.crowded, deep: s.deep}}
	count := 0
	for i := range s.best {
		count, list.cut = count+len(s.best[i].ads), list.cut || !s.deep && s.best[i].full()
	}
	list.Ranked = make([]auction.Candidate, 0, count)
	for i := range s.best {
		list.Ranked = append(list.Ranked, s.best[i].ads...)
	}
	slices.SortFunc(list.Ranked, auction.Compare)
	list.searched = x.generation.Load()
	list.checked.Store(list.searched)
	return list
}

// scanGeneral goes through a kind that needs no fit. There, fit only chooses among ads of one value.
func (x *index) scanGeneral(s *search, page *fit.Page, kind market.Kind) {
	for _, ad := range x.general[kind] {
		if ad.Value < s.bar {
			return
		}
		if s.page.Admits(ad) == auction.Eligible {
			s.consider(auction.Candidate{Ad: ad, Fit: page.Match(new(fit.NewAd(x.topics, &ad.Profile))).Weight()})
		}
	}
}

// consider keeps a candidate if it is good enough, and returns the score that another ad of its group must reach.
func (s *search) consider(c auction.Candidate) (groupBar float32) {
	// rival is the group that must go if c starts a new one: the last of an advertiser who has enough.
	own, rival, count := -1, -1, 0
	for i := range s.best {
		first := s.best[i].first()
		if !c.SameAdvertiser(first) {
			continue
		}
		if c.SameGroup(first) {
			own = i
		}
		if count++; count == s.each {
			rival = i
		}
	}
	if own < 0 && rival >= 0 {
		if s.crowded = true; auction.Compare(s.best[rival].first(), c) <= 0 {
			return 0
		}
	}
	if s.page.Admits(c.Ad) != auction.Eligible || s.round != nil && s.round.Admits(c.Ad) != auction.Eligible {
		return 0
	}
	var g group
	if own >= 0 {
		g, rival = s.best[own], own
	} else {
		g = s.newGroup()
	}
	if rival >= 0 {
		s.best = slices.Delete(s.best, rival, rival+1)
	}
	g.add(c)
	place, _ := slices.BinarySearchFunc(s.best, g.first(), func(other group, first auction.Candidate) int { return auction.Compare(other.first(), first) })
	if s.best = slices.Insert(s.best, place, g); len(s.best) >= s.size {
		s.best = s.best[:s.size]
		s.bar = s.best[s.size-1].first().Score()
	}
	return g.bar()
}

// newGroup cuts a group's room from a block, since a search starts many groups that it soon drops.
func (s *search) newGroup() group {
	size := perGroup
	if s.deep {
		size = perDeepGroup
	}
	if len(s.room) < size {
		s.room = make([]auction.Candidate, 16*size)
	}
	g := group{s.room[:0:size]}
	s.room = s.room[size:]
	return g
}

// sponsors returns the best ads of each sponsorship that the page admits, oldest sponsorship first.
func (x *index) sponsors(page *auction.Page, prepared *fit.Page) (sponsors []auction.Candidate) {
	room := len(x.general[market.Sponsorship]) + 1
	all := search{page: page, size: room, each: room, deep: true}
	x.scanGeneral(&all, prepared, market.Sponsorship)
	for i := range all.best {
		sponsors = append(sponsors, all.best[i].ads...)
	}
	slices.SortStableFunc(sponsors, func(a, b auction.Candidate) int { return cmp.Compare(a.Ad.Campaign.ID, b.Ad.Campaign.ID) })
	return sponsors
}
