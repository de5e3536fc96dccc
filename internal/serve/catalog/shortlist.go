package catalog

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/trafny/trafny/internal/serve/auction"
)

const (
	// A page keeps two groups for each slot and spareCandidates more. When an auction needs still more, it keeps longSize.
	spareCandidates, longSize = 2, 32
	// perAdvertiser keeps one advertiser's many campaigns from filling a list.
	perAdvertiser = 3
)

// Shortlist is the best ads that a page admits: the head of the full ranking, with at most
// perGroup ads of one campaign and price, and perAdvertiser such groups of one advertiser.
type Shortlist struct {
	Sponsors []auction.Candidate
	// Ranked is in auction.Compare's order.
	Ranked []auction.Candidate
	extent
	// checked is the index's latest generation in which all these ads still ran.
	checked atomic.Uint64
}

// extent says what a search covered.
type extent struct {
	groups int32
	// complete is set when no admitted advertiser is missing from Ranked, and crowded when one may have further groups.
	complete, crowded bool
	// cut is set when a group may have further ads, which a deep shortlist would hold.
	cut, deep bool
	// searched is the index's generation at the search, and searchedAt its time in Unix milliseconds.
	searched   uint64
	searchedAt int64
}

// Winners runs a round on a page, and returns the winners in the room of into. They are those of a scan of every ad: when
// the kept shortlist cannot settle the round, a longer one or a new search does. Only a slot that turns ads away, as
// an AdSense unit mostly does, looks no further than the longest list, since it would otherwise search on every request.
func (c *Catalog) Winners(into []auction.Candidate, page *Page, round *auction.Round) []auction.Candidate {
	x, kept, now := c.index, page.shortlist.Load(), round.Moment.Settled.UnixMilli()
	// loadWhole fails only for a recalled page, whose shortlist must then do.
	loadWhole := func() bool {
		whole := c.Whole(page, c.config.Now())
		page = cmp.Or(whole, page)
		return whole != nil
	}
	renew := func(size int32, deep bool) {
		kept = x.search(search{page: &page.Page, size: int(size), each: perAdvertiser, deep: deep})
		kept.searchedAt = now
		page.shortlist.Store(kept)
	}
	shortSize := int32(2*round.Slots + spareCandidates)
	switch {
	case kept == nil:
		renew(shortSize, false)
	case kept.due(x, now) && loadWhole():
		renew(max(shortSize, kept.groups), kept.deep)
	case kept.holds(x):
	case loadWhole():
		renew(max(shortSize, kept.groups), kept.deep)
	default:
		return into[:0]
	}
	for {
		winners := round.Run(into, kept.Sponsors, kept.Ranked)
		unfilled := len(winners) < round.Slots && !kept.complete
		winners = round.AddProducts(winners, kept.Ranked)
		longer, deeper := unfilled && kept.groups < longSize, round.WantsMore && kept.cut
		settled := !longer && !deeper && (!unfilled || round.PassedOver) && !kept.mayHide(round)
		switch {
		case settled || !loadWhole():
			return winners
		case longer:
			renew(longSize, kept.deep)
		case deeper:
			renew(max(shortSize, kept.groups+1), true)
		default:
			own := *round // a copy, so that rounds that never come here stay on their stack
			ranked := x.search(search{page: &page.Page, round: &own, size: 2*round.Slots + len(round.Shown), each: 1, deep: kept.deep}).Ranked
			return round.AddProducts(round.Run(into, kept.Sponsors, ranked), ranked)
		}
	}
}

// mayHide reports whether all of some advertiser's kept ads are turned away, when it may have others.
func (s *Shortlist) mayHide(round *auction.Round) bool {
	for i := 0; s.crowded && i < len(s.Ranked); i++ {
		refused := 0
		for j, c := range s.Ranked[i:] {
			if !c.SameAdvertiser(s.Ranked[i]) || slices.ContainsFunc(s.Ranked[i:i+j], c.SameGroup) {
				continue
			}
			if round.Admits(c.Ad) == auction.Eligible {
				break
			}
			refused++
		}
		if refused == perAdvertiser {
			return true
		}
	}
	return false
}

// Search returns a shortlist of some size for a page that the catalog need not hold.
func (c *Catalog) Search(page *auction.Page, size int) *Shortlist {
	return c.index.search(search{page: page, size: size, each: size})
}

// renewalsPerSync bounds the searches for pages whose ads all still run, to a few percent of a core.
// Without it, each batch of a large import, and each new click rate, would set off a search for every page in memory.
const renewalsPerSync = 50

// longestKept is how long a page may go without the ads that have come since its search, on a node that has no renewals to spare.
const longestKept = 5 * time.Minute

// due reports whether to search again because better ads may have come. The time is in Unix milliseconds.
func (s *Shortlist) due(x *index, now int64) bool {
	return s.searched != x.generation.Load() &&
		(now-s.searchedAt >= longestKept.Milliseconds() || x.renewals.Load() > 0 && x.renewals.Add(-1) >= 0)
}

// holds reports whether the shortlist may still be used. One with an ad that has stopped or changed never may.
func (s *Shortlist) holds(x *index) bool {
	generation, checked := x.generation.Load(), s.checked.Load()
	if checked != generation {
		if !x.holds(checked, s.Sponsors, s.Ranked) {
			return false
		}
		s.checked.Store(generation)
	}
	return true
}
