// Package fit says how well an ad suits a page, from their profiles, and finds the ads that suit a page among many.
// Serving, the inspector, estimates and "trafny match" all go by it. It does no I/O.
package fit

import (
	"math"
	"slices"
	"sync"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/match/topic"
)

// Floor is the least Fit at which an ad is shown. Fit depends on the page and the ad alone, so it means the same in any inventory.
const Floor float32 = 0.8

var floorOdds = float32(math.Log(float64(Floor / (1 - Floor))))

// Match is how one ad suits one page.
type Match struct {
	// Fit is the chance that the ad suits the page.
	Fit float32
	// Boost runs from 1 to MaxBoost, with the chance that the ad offers the very thing that the page is about.
	Boost float32
}

// MaxBoost is the most by which an apt ad outranks one that is only acceptable.
const MaxBoost = 3

// Serves reports whether the ad clears the floor.
func (m Match) Serves() bool { return m.Fit >= Floor }

// Weight is what the auction multiplies the ad's value by.
func (m Match) Weight() float32 { return m.Fit * m.Boost }

// Ad is an ad's profile, made ready for matching. A search reads the profile itself for few ads.
type Ad struct {
	aim   topic.Aim
	kinds [3]uint16
	// byTopic is set for an ad that is taken at its topics' word: a person chose them, or nothing else is known of it.
	byTopic, hasVector bool
	kindWeights        [3]float32
	// doubt is what is taken off the second opinion, as far as the ad may be for one item and not for a whole range.
	doubt float32
	// signs is a copy of the first plane of the profile's vector.
	signs   [6]uint64
	profile *market.Profile
}

// NewAd prepares an ad. The profile must not change afterwards.
func NewAd(set *topic.Set, profile *market.Profile) Ad {
	ad := Ad{aim: set.Aim(profile), profile: profile, doubt: perDoubt * max(0, sureOffer-profile.Offer)}
	for i, kind := range profile.Kinds[:min(len(profile.Kinds), len(ad.kinds))] {
		if n, known := set.KindNumber(kind.ID); known {
			ad.kinds[i], ad.kindWeights[i] = uint16(n), kind.Weight
		}
	}
	// No kind is known to suit an operator's own topic. A profile without terms was made by release 0.1.
	ownTopic := ad.aim.Weights[0] > 0 && set.Suited(int(ad.aim.Topics[0])).Apt == nil
	ad.byTopic = profile.Declared || ownTopic || len(profile.Terms) == 0
	if ad.hasVector = profile.Vector != nil; ad.hasVector {
		ad.signs = profile.Vector[0]
	}
	return ad
}

// Page is a page's profile, made ready for matching.
type Page struct {
	profile *market.Profile
	reach   topic.Reach
	// kinds has an entry for each kind of product.
	kinds []kindSigns
}

// kindSigns is how far a page's topics make a kind apt or acceptable, and how far its words point to it.
type kindSigns struct{ apt, acceptable, cued float32 }

var pages = sync.Pool{New: func() any { return new(Page) }}

// NewPage prepares a page. The profile must not change afterwards.
func NewPage(set *topic.Set, profile *market.Profile) *Page {
	page := pages.Get().(*Page)
	page.reset(set, profile)
	return page
}

// Release lets a later Page have this one's memory, which spares the collector on the ad request's path.
func (p *Page) Release() {
	p.profile = nil
	pages.Put(p)
}

func (p *Page) reset(set *topic.Set, profile *market.Profile) {
	p.profile, p.reach = profile, set.Reach(profile, p.reach)
	p.kinds = slices.Grow(p.kinds[:0], len(set.Kinds()))[:len(set.Kinds())]
	clear(p.kinds)
	for _, t := range profile.Topics {
		n, known := set.Number(t.ID)
		if !known {
			continue
		}
		weight := t.Weight
		if !p.read() {
			weight = p.reach[n] // a site on three topics suits an ad on one of them by more than a third
		}
		for _, kind := range set.Suited(n).Apt {
			p.kinds[kind].apt = min(1, p.kinds[kind].apt+weight)
		}
		for _, kind := range set.Suited(n).Acceptable {
			p.kinds[kind].acceptable = min(1, p.kinds[kind].acceptable+weight)
		}
	}
	for _, kind := range profile.Kinds {
		if n, known := set.KindNumber(kind.ID); known {
			p.kinds[n].cued = kind.Weight
		}
	}
}

// read reports whether the page is known by its own words, and not only by topics.
func (p *Page) read() bool { return len(p.profile.Terms) > 0 }

// Match says how an ad suits the page.
func (p *Page) Match(ad *Ad) Match {
	signs := p.Signs(ad)
	return p.odds(ad, &signs).match()
}

// Signs returns all that speaks for or against an ad on the page.
func (p *Page) Signs(ad *Ad) Signs {
	var shared overlap
	eachShared(p.profile, ad.profile, func(onPage, inAd market.Term) { shared.add(onPage, inAd.Text, inAd.Title) })
	var signs Signs
	p.quickSigns(ad, shared, &signs)
	p.finishSigns(ad, &signs)
	return signs
}

// eachShared visits the terms that a page and an ad both have.
func eachShared(page, ad *market.Profile, visit func(onPage, inAd market.Term)) {
	left := page.Terms
	for _, term := range ad.Terms {
		for len(left) > 0 && left[0].Hash < term.Hash {
			left = left[1:]
		}
		if len(left) > 0 && left[0].Hash == term.Hash {
			visit(left[0], term)
		}
	}
}

// overlap adds up the terms that a page and an ad share. Its sums are whole numbers, so their order cannot change a fit.
type overlap struct{ text, title, headline uint32 }

func (o *overlap) add(page market.Term, adText, adTitle uint16) {
	o.text += uint32(page.Text) * uint32(adText) >> 8
	o.title += uint32(page.Title) * uint32(adTitle) >> 8
	o.headline += uint32(adTitle) * uint32(adTitle) >> 8
}

// signs returns those of Signs that have these names.
func (o overlap) signs() (words, title, headline float32) {
	const unit = 1.0 / (1 << 24)
	if o.text == 0 {
		return 0, 0, 0
	}
	return sqrt(float32(o.text) * unit), sqrt(float32(o.title) * unit), float32(o.headline) * unit
}

// quickSigns fills in the signs that need neither the vectors nor the ad's profile.
func (p *Page) quickSigns(ad *Ad, shared overlap, signs *Signs) {
	signs.Words, signs.Title, signs.Headline = shared.signs()
	signs.Topic = p.reach.Fit(&ad.aim)
	var apt, acceptable, cued float32
	for i := range ad.kinds {
		kind, weight := &p.kinds[ad.kinds[i]], ad.kindWeights[i]
		apt, acceptable, cued = apt+weight*kind.apt, acceptable+weight*kind.acceptable, cued+weight*kind.cued
	}
	signs.Apt, signs.Acceptable, signs.Cued = apt, acceptable, cued
}

func (p *Page) finishSigns(ad *Ad, signs *Signs) {
	if p.profile.Vector != nil && ad.hasVector {
		signs.Meaning = cosine(p.profile.Vector, ad.profile.Vector)
	}
	if here := p.profile.Countries; len(here) > 0 && len(ad.profile.Countries) > 0 {
		signs.Elsewhere = !slices.ContainsFunc(ad.profile.Countries, func(code string) bool { return slices.Contains(here, code) })
	}
}

func sqrt(x float32) float32    { return float32(math.Sqrt(float64(x))) }
func sigmoid(x float32) float32 { return 1 / (1 + float32(math.Exp(float64(-x)))) }
