package serve

import (
	"strings"
	"sync/atomic"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/match/fit"
	"github.com/trafny/trafny/internal/match/topic"
	"github.com/trafny/trafny/internal/serve/auction"
	"github.com/trafny/trafny/internal/serve/catalog"
)

// renderedAd is what every reply says of one ad on one page. Its texts lie side by side,
// since fetching them from all over memory took longer than the rest of a decision.
type renderedAd struct {
	ad      *auction.Ad
	edition uint64
	// json opens the ad's object.
	json, landing []byte
	picture       market.ID
	banner        bool
	// room holds json and landing, unless they are unusually long.
	room [560]byte
}

// renderedAds keeps the latest two rendered ads at each of its places. Ads and pages are replaced, never
// changed, so one is good while its ad and its page's edition are. The zero value is ready.
type renderedAds [1 << 13][2]atomic.Pointer[renderedAd]

func (c *renderedAds) of(ad *auction.Ad, page *catalog.Page, topics *topic.Set) *renderedAd {
	place := &c[uint64(ad.ID^page.ID)%uint64(len(c))]
	latest := place[0].Load()
	if latest.is(ad, page) {
		return latest
	}
	kept := place[1].Load()
	if !kept.is(ad, page) {
		kept = renderAd(ad, page, topics)
	}
	place[0].Store(kept)
	place[1].Store(latest)
	return kept
}

func (r *renderedAd) is(ad *auction.Ad, page *catalog.Page) bool {
	return r != nil && r.ad == ad && r.edition == page.Edition
}

func renderAd(ad *auction.Ad, page *catalog.Page, topics *topic.Set) *renderedAd {
	c := &renderedAd{ad: ad, edition: page.Edition, picture: ad.Picture, banner: ad.Banner}
	b := append(appendID(append(c.room[:0], `{"id":"`...), ad.ID), '"')
	b = appendField(b, "headline", ad.Headline)
	b = appendField(b, "body", ad.Body)
	b = appendField(b, "advertiser", ad.Advertiser())
	b = appendField(b, "domain", ad.Domain)
	b = appendField(b, "language", ad.Language)
	b = appendField(b, "kind", string(ad.Campaign.Kind))
	b = appendReason(b, ad, page, topics)
	if ad.PriceTag != "" {
		b = appendField(b, "price", ad.PriceTag)
	}
	if ad.Button != "" {
		b = appendField(b, "button", ad.Button)
	}
	end := len(b)
	b = append(b, ad.URL...)
	c.json, c.landing = b[:end], b[end:]
	return c
}

// bases say what stands in for the text of an unread page.
var bases = map[market.Context]string{market.ContextSection: "section", market.ContextSite: "site", market.ContextURL: "address"}

// appendReason adds what brought the ad: the page's topic, where that is known from, and the words that the two share.
func appendReason(b []byte, ad *auction.Ad, page *catalog.Page, topics *topic.Set) []byte {
	var why fit.Reason
	if auction.NeedsFit(ad.Campaign.Kind) {
		why = fit.Explain(topics, &page.Fullest().Profile, &ad.Profile, ad.Headline, ad.Body)
	}
	if !page.PublicWords {
		why.Words = nil
	}
	// What an ad sells is called for by the page's topics.
	if why.PageTopic == "" && (why.Words == nil && auction.NeedsFit(ad.Campaign.Kind) || len(ad.Campaign.Targeting.Topics) > 0) {
		why.PageTopic = page.MainTopic
	}
	if n, ok := topics.Number(why.PageTopic); ok {
		b = appendField(b, "topic", topics.All()[n].Name(page.Profile.Language))
		if basis := bases[page.Context]; basis != "" && len(page.Record.Corrected) == 0 {
			b = appendField(b, "basis", basis)
		}
	}
	if len(why.Words) > 0 {
		// A word holds only letters and digits, which JSON does not escape.
		b = append(append(append(b, `,"words":["`...), strings.Join(why.Words, `","`)...), `"]`...)
	}
	return b
}
