package decide

import (
	"cmp"
	"slices"
	"sync"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/match/fit"
	"github.com/trafny/trafny/internal/serve/auction"
	"github.com/trafny/trafny/internal/serve/catalog"
)

// Outcome is how one ad fares on one page.
type Outcome struct {
	auction.Candidate
	Match fit.Match
	// Reason is Eligible for an ad that wins or, from Judge, that may compete.
	Reason auction.Reason
	// Rank is the ad's place among the campaigns that can serve, from 1. It is 0 where it was not ranked.
	Rank int
}

// Judge checks an ad against every rule that depends on the page alone. The ad
// need not be stored or approved, so a campaign can be tried before it is paid for.
func (d *Decider) Judge(page *auction.Page, ad *auction.Ad) Outcome {
	return d.judge(page, fit.NewPage(d.Catalog.Topics(), &page.Profile), ad)
}

func (d *Decider) judge(page *auction.Page, prepared *fit.Page, ad *auction.Ad) Outcome {
	match := prepared.Match(new(fit.NewAd(d.Catalog.Topics(), &ad.Profile)))
	judged := Outcome{Candidate: auction.Candidate{Ad: ad, Fit: match.Weight()}, Match: match, Reason: page.Admits(ad)}
	if auction.NeedsFit(ad.Campaign.Kind) && !match.Serves() {
		judged.Reason = cmp.Or(judged.Reason, auction.PoorFit)
	}
	return judged
}

// Why gives the reason for an ad's fit on a page.
func (d *Decider) Why(page *auction.Page, ad *auction.Ad) fit.Reason {
	return fit.Explain(d.Catalog.Topics(), &page.Profile, &ad.Profile, ad.Headline, ad.Body)
}

// Explain says why each of some ads, such as a campaign's, wins or loses a round on a page. The best comes first.
func (d *Decider) Explain(page *catalog.Page, round *auction.Round, ads []*auction.Ad) []Outcome {
	steady := *round
	steady.Turn = 0 // so that asking twice gives one answer
	winners, prepared := d.Catalog.Winners(nil, page, &steady), fit.NewPage(d.Catalog.Topics(), &page.Profile)
	// This search costs more than all the rest, and most pages of a forecast have no ad to rank.
	rivals := sync.OnceValue(func() []auction.Candidate { return d.Catalog.Search(&page.Page, maxRank).Ranked })
	outcomes := make([]Outcome, len(ads))
	for i, ad := range ads {
		v := d.judge(&page.Page, prepared, ad)
		if !page.Site.Earns() {
			v.Reason = auction.SiteInactive
		}
		if v.Reason = cmp.Or(ad.Runs(), v.Reason, round.Admits(ad)); v.Reason == auction.Eligible {
			v.Reason, v.Rank = resultOf(v.Candidate, winners), rank(v.Candidate, rivals(), round)
		}
		outcomes[i] = v
	}
	slices.SortStableFunc(outcomes, func(a, b Outcome) int {
		return cmp.Or(cmp.Compare(progress(b.Reason), progress(a.Reason)), auction.Compare(a.Candidate, b.Candidate))
	})
	return outcomes
}

// maxRank is the lowest place that Explain tells apart.
const maxRank = 100

func rank(c auction.Candidate, rivals []auction.Candidate, round *auction.Round) int {
	place := 1
	for i, rival := range rivals {
		if rival.Ad.Campaign.ID != c.Ad.Campaign.ID && !slices.ContainsFunc(rivals[:i], rival.SameGroup) && auction.Compare(rival, c) < 0 && round.Admits(rival.Ad) == auction.Eligible {
			place++
		}
	}
	return place
}

func resultOf(c auction.Candidate, winners []auction.Candidate) auction.Reason {
	switch {
	case slices.ContainsFunc(winners, func(winner auction.Candidate) bool { return winner.Ad.ID == c.Ad.ID }):
		return auction.Eligible
	case c.Ad.Campaign.Kind != market.Sponsorship && slices.ContainsFunc(winners, c.CloseTo):
		return auction.Eligible // it takes turns with a winner
	case slices.ContainsFunc(winners, c.SameAdvertiser):
		return auction.OwnAdWon
	case c.Ad.Campaign.Kind == market.Sponsorship:
		return auction.OutsideShare
	}
	return auction.Outranked
}

// progress is higher the further an ad got before it was stopped.
func progress(reason auction.Reason) int {
	if reason == auction.Eligible {
		return len(auction.Reasons)
	}
	return slices.Index(auction.Reasons, reason)
}
