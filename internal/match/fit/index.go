package fit

import (
	"math"
	"slices"
	"sort"

	"github.com/trafny/trafny/internal/match/topic"
)

// Index finds the ads that suit a page without judging them all. It has a posting list for each
// kind of product, each term and, for ads that may be shown on their topics alone, each topic.
// The lists go by falling bands of value, so a search stops at the first band that cannot win.
// Searches may run side by side, but not beside a change.
type Index[T any] struct {
	set             *topic.Set
	byKind, byTopic [][]posting
	byTerm          map[uint32][]posting
	// bands holds each band's ads side by side, so that a search stays within little memory at a time.
	bands          [bandCount][]entry[T]
	added, removed int
}

// Slot is an ad's band in an Index, and its place in that band. It holds until the next Compact that does anything.
type Slot uint32

const placeBits = 24

func (s Slot) band() band    { return band(s >> placeBits) }
func (s Slot) place() uint32 { return uint32(s) & (1<<placeBits - 1) }

// Bid is what a search needs to know of an ad's place in the auction.
type Bid[T any] struct {
	// Value times the match's weight is the ad's score.
	Value float32
	// Group is shared by ads that compete for the same places in the result, such as one campaign's.
	Group uint32
	Item  T
}

// entry is zero once its ad is removed.
type entry[T any] struct {
	Bid[T]
	ad Ad
}

func (e *entry[T]) live() bool { return e.ad.profile != nil }

// posting is an ad in a list. In a term's list it has the term's weights.
type posting struct {
	slot        Slot
	text, title uint16
}

// band is a range of values. There are four to each doubling.
type band uint8

const bandCount, bandOfOne = 256, 64

func bandOf(value float32) band {
	return band(max(0, min(bandCount-1, math.Ceil(4*math.Log2(float64(value)))+bandOfOne)))
}

// top is the highest value in the band.
func (b band) top() float32 { return float32(math.Exp2(float64(int(b)-bandOfOne) / 4)) }

// post puts an ad at the end of its band in a list. Each lower band makes room by moving its first posting to its end.
func post(list []posting, p posting) []posting {
	list = append(list, p)
	for hole := len(list) - 1; hole > 0 && list[hole-1].slot.band() < p.slot.band(); {
		lower := list[hole-1].slot.band()
		first := sort.Search(hole, func(i int) bool { return list[i].slot.band() <= lower })
		list[hole], list[first], hole = list[first], p, first
	}
	return list
}

// NewIndex returns an empty index.
func NewIndex[T any](set *topic.Set) *Index[T] {
	return &Index[T]{set: set, byKind: make([][]posting, len(set.Kinds())), byTopic: make([][]posting, set.Len()), byTerm: map[uint32][]posting{}}
}

// An ad is listed under the kinds and topics of at least these weights, and a search
// reads the lists of those that suit the page this well. Other ads are found by their terms or not at all.
const (
	listedWeight = 0.12
	leastSuit    = 0.2
	leastReach   = 0.2
)

// Add adds an ad.
func (x *Index[T]) Add(ad Ad, bid Bid[T]) Slot {
	b := bandOf(bid.Value)
	slot := Slot(b)<<placeBits | Slot(len(x.bands[b]))
	x.bands[b] = append(x.bands[b], entry[T]{bid, ad})
	x.added++
	for i, weight := range ad.kindWeights {
		if weight >= listedWeight || i == 0 && weight > 0 {
			x.byKind[ad.kinds[i]] = post(x.byKind[ad.kinds[i]], posting{slot: slot})
		}
	}
	for i, weight := range ad.aim.Weights {
		if weight > 0 && ad.byTopic || weight >= listedWeight && ad.doubt < mostDoubt {
			x.byTopic[ad.aim.Topics[i]] = post(x.byTopic[ad.aim.Topics[i]], posting{slot: slot})
		}
	}
	for _, term := range ad.profile.Terms {
		x.byTerm[term.Hash] = post(x.byTerm[term.Hash], posting{slot, term.Text, term.Title})
	}
	return slot
}

// mostDoubt is the doubt from which an ad's topics cannot carry it over the floor.
const mostDoubt = 4

func (x *Index[T]) at(slot Slot) *entry[T] { return &x.bands[slot.band()][slot.place()] }

// SetBid changes all but an ad's profile, and returns its slot from now on.
func (x *Index[T]) SetBid(slot Slot, bid Bid[T]) Slot {
	// A band need only be high enough, so an ad that falls a little stays where it is.
	if old, now := int(slot.band()), int(bandOf(bid.Value)); now <= old && now >= old-1 {
		x.at(slot).Bid = bid
		return slot
	}
	ad := x.at(slot).ad
	x.Remove(slot)
	return x.Add(ad, bid)
}

// Remove takes an ad out. Its postings stay until Compact.
func (x *Index[T]) Remove(slot Slot) {
	*x.at(slot) = entry[T]{}
	x.removed++
}

// Compact makes the index anew once a third of it has been removed, and then gives moved each ad's new slot.
func (x *Index[T]) Compact(moved func(T, Slot)) {
	if x.removed*3 <= x.added {
		return
	}
	old := x.bands
	*x = *NewIndex[T](x.set)
	for _, entries := range slices.Backward(old[:]) {
		for i := range entries {
			if e := &entries[i]; e.live() {
				moved(e.Item, x.Add(e.ad, e.Bid))
			}
		}
	}
}
