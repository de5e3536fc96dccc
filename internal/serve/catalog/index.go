package catalog

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/match/fit"
	"github.com/trafny/trafny/internal/match/topic"
	"github.com/trafny/trafny/internal/serve/auction"
)

// index holds the running ads. A request takes its lock only when its page's shortlist is missing or may be out of date.
type index struct {
	topics *topic.Set
	// generation rises with every change.
	generation atomic.Uint64
	// renewals is how many more shortlists may be made anew, until the next Sync, only because better ads may have come.
	renewals atomic.Int64

	mu  sync.RWMutex
	ads map[market.ID]indexed
	// fitting has the ads that must fit their pages, and general the other kinds, each by falling value.
	fitting map[partition]*fit.Index[*auction.Ad]
	general map[market.Kind][]*auction.Ad
}

// partition is the ads of one tier that keep to pages in one language, or to any if it is empty.
type partition struct {
	kind     market.Kind
	language string
}

type indexed struct {
	ad   *auction.Ad
	slot fit.Slot
	// since is the generation from which the ad and its campaign have been as they are, but for the click rate.
	since uint64
}

func partitionOf(ad *auction.Ad) partition { return partition{ad.Campaign.Tier(), ad.OnlyLanguage()} }

func newIndex(topics *topic.Set) *index {
	return &index{topics: topics, ads: map[market.ID]indexed{}, fitting: map[partition]*fit.Index[*auction.Ad]{}, general: map[market.Kind][]*auction.Ad{}}
}

func (x *index) size() int {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return len(x.ads)
}

// apply puts in each ad under its id, or takes the id out if the ad is nil.
func (x *index) apply(edits map[market.ID]*auction.Ad) {
	x.mu.Lock()
	defer x.mu.Unlock()
	added := map[market.Kind][]*auction.Ad{}
	for id, ad := range edits {
		old, since := x.ads[id], x.generation.Load()+1
		if old.ad != nil && ad != nil && old.ad.Creative == ad.Creative && old.ad.Campaign == ad.Campaign {
			since = old.since
		}
		if old.ad != nil && ad != nil && old.ad.Creative == ad.Creative && partitionOf(old.ad) == partitionOf(ad) && auction.NeedsFit(ad.Campaign.Kind) {
			x.ads[id] = indexed{ad, x.fitting[partitionOf(ad)].SetBid(old.slot, bidOf(ad)), since}
			continue
		}
		if delete(x.ads, id); old.ad != nil {
			if kind := old.ad.Campaign.Kind; auction.NeedsFit(kind) {
				x.fitting[partitionOf(old.ad)].Remove(old.slot)
			} else if added[kind] == nil {
				added[kind] = []*auction.Ad{} // so that its list is gone through below
			}
		}
		switch {
		case ad == nil:
		case auction.NeedsFit(ad.Campaign.Kind):
			x.ads[id] = indexed{ad, x.addFitting(ad), since}
		default:
			x.ads[id], added[ad.Campaign.Kind] = indexed{ad: ad, since: since}, append(added[ad.Campaign.Kind], ad)
		}
	}
	for kind, ads := range added {
		list := append(slices.DeleteFunc(x.general[kind], func(ad *auction.Ad) bool { return x.ads[ad.ID].ad != ad }), ads...)
		slices.SortFunc(list, func(a, b *auction.Ad) int { return cmp.Compare(b.Value, a.Value) })
		x.general[kind] = list
	}
	for _, part := range x.fitting {
		part.Compact(func(ad *auction.Ad, slot fit.Slot) { x.ads[ad.ID] = indexed{ad, slot, x.ads[ad.ID].since} })
	}
	x.generation.Add(1)
}

func (x *index) addFitting(ad *auction.Ad) fit.Slot {
	part := x.fitting[partitionOf(ad)]
	if part == nil {
		part = fit.NewIndex[*auction.Ad](x.topics)
		x.fitting[partitionOf(ad)] = part
	}
	return part.Add(fit.NewAd(x.topics, &ad.Profile), bidOf(ad))
}

// bidOf groups a campaign's ads that have one price. Two groups that share a hash only cost a search some recall.
func bidOf(ad *auction.Ad) fit.Bid[*auction.Ad] {
	hash := (uint64(ad.Campaign.ID) + uint64(ad.Price.Cost())<<20) * 0x9e3779b97f4a7c15
	return fit.Bid[*auction.Ad]{Value: ad.Value, Group: uint32(hash >> 32), Item: ad}
}

// ranSince reports whether an ad runs as it did in a generation, but for its click rate.
func (i indexed) ranSince(generation uint64) bool { return i.ad != nil && i.since <= generation }

// holds reports whether candidates are still running as they were in a generation.
func (x *index) holds(generation uint64, lists ...[]auction.Candidate) bool {
	x.mu.RLock()
	defer x.mu.RUnlock()
	for _, list := range lists {
		for _, c := range list {
			if !x.ads[c.Ad.ID].ranSince(generation) {
				return false
			}
		}
	}
	return true
}

// unchanged returns the candidates of a summary, or nil unless all are still running as they were in a generation.
func (x *index) unchanged(ads []entry, generation uint64) []auction.Candidate {
	x.mu.RLock()
	defer x.mu.RUnlock()
	candidates := make([]auction.Candidate, len(ads))
	for i, ad := range ads {
		now := x.ads[market.ID(ad.key)]
		if !now.ranSince(generation) {
			return nil
		}
		candidates[i] = auction.Candidate{Ad: now.ad, Fit: ad.weight}
	}
	return candidates
}
