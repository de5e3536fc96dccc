package serve

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/trafny/trafny/internal/ledger"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/serve/auction"
	"github.com/trafny/trafny/internal/serve/decide"
	"github.com/trafny/trafny/internal/serve/offer"
	"github.com/trafny/trafny/internal/serve/traffic"
)

var replyBuffers = sync.Pool{New: func() any { return new([]byte) }}

// ads answers GET /v1/ads. It touches only memory, unless the page has left it.
func (s *Server) ads(w http.ResponseWriter, r *http.Request) {
	q, page, err := s.visit(r)
	if err != nil {
		s.fail(w, r, err)
		return
	}
	browser := s.browsers.Of(r.Header)
	if q.tablet {
		browser.Device = market.Tablet
	}
	reader := s.reader(r, browser)
	o := offer.Offer{
		Placement: market.Placement{SiteID: page.Site.ID, PageID: page.ID, Topic: page.MainTopic, Context: page.Context, Country: reader.Country, Device: reader.Device},
		Browser:   browser.Sum,
		Rejection: traffic.JudgeRequest(r.Header, browser, page.Site),
	}

	buffer := replyBuffers.Get().(*[]byte)
	defer replyBuffers.Put(buffer)
	reply := adsReply{json: (*buffer)[:0], page: page, catalog: s.catalog, base: s.baseURL(r)}
	switch {
	case adFree(page.Site, q.URL):
		reply.begin(false)
	case q.outsideTrial(page.Site):
		reply.begin(false)
		if !q.more {
			s.config.Ledger.CountHeldOut(o.Placement, q.At)
		}
	default:
		reply.begin(true)
		s.fillSlots(&reply, &q, reader, &o)
	}
	*buffer = reply.end()
	s.decisions[page.Context.Depth()].Add(1)

	header := w.Header()
	setPublicHeaders(header)
	header["Content-Type"] = jsonType
	_, _ = w.Write(*buffer) // it fails only if the reader has gone
}

// fillSlots runs the auction, adds its winners to the reply, and counts each slot. The offer holds what all of them share.
func (s *Server) fillSlots(reply *adsReply, q *query, reader market.Reader, o *offer.Offer) {
	page := reply.page
	round := s.config.Decider.NewRound(q.slots, reader, q.At)
	slots := round.Described.List[:q.slots]
	q.describeSlots(slots)
	round.Described.Given, round.Described.Site = true, page.Site
	if strings.Trim(q.fallbacks, ",") != "" {
		round.Described.SharePercent = s.catalog.SharePercent(page.Site.AccountID)
	}
	for _, id := range q.shown {
		if ad := s.catalog.Ad(id); ad != nil {
			round.Shown = append(round.Shown, auction.Candidate{Ad: ad})
		}
	}
	var room [decide.MaxSlots * auction.MaxProducts]auction.Candidate
	winners := room[:0]
	if !s.config.Decider.TitleWithholds(page, &q.PageView) && (page.Site.Earns() || q.test) {
		winners = s.catalog.Winners(winners, page, &round)
	}
	if !q.test && page.AwaitsFirstRead(q.At) {
		winners = slices.DeleteFunc(winners, func(c auction.Candidate) bool { return c.Ad.Campaign.Kind != market.House })
	}
	if !page.Site.Earns() {
		// Nobody has reviewed such a site's fallback ads, and a click URL would send readers anywhere in our name.
		winners = slices.DeleteFunc(winners, func(c auction.Candidate) bool { return c.Ad.Campaign.Kind == market.House })
	}
	if q.test {
		o.Rejection, winners = market.RejectTest, padWithTestAds(winners, q.slots, page, reply.base)
	}

	count := func(request ledger.Request) {
		if !q.test {
			request.Placement, request.At, request.KnownPage = o.Placement, q.At, page.Known
			s.config.Ledger.CountRequest(request)
		}
	}
	filled := 0
	for i, slot := range slots {
		o.Slot = slot.Name
		request := ledger.Request{PageView: i == 0 && !q.more, Fallback: slot.Fallback != ""}
		if len(winners) == 0 || int(winners[0].Slot) != i {
			// The tag asks again before it shows a passback, while the page is being read.
			request.Fallback = slot.Fallback == market.AdSense || request.Fallback && !page.Reading()
			count(request)
			continue
		}
		// Each of a slot's products counts as a request, so that no report has more views than ads served.
		for filled++; len(winners) > 0 && int(winners[0].Slot) == i; winners, request = winners[1:], (ledger.Request{}) {
			ad := winners[0].Ad
			renderedAd := s.renderedAds.of(ad, page, s.catalog.Topics())
			o.ID, o.CampaignID, o.AdID, o.Landing, o.Price = offer.NewID(q.At), ad.Campaign.ID, ad.ID, string(renderedAd.landing), ad.Price
			reply.add(i, slot.Size, renderedAd, o)
			if o.Rejection == "" {
				round.Moment.Reserve(ad)
			}
			request.CampaignID, request.AdID = o.CampaignID, o.AdID
			count(request)
		}
	}
	s.slots.Add(int64(q.slots))
	s.filled.Add(int64(filled))
}

func (s *Server) reader(r *http.Request, browser traffic.Browser) market.Reader {
	var address netip.Addr
	if s.config.Locator.UsesAddress() {
		address = s.config.Proxies.Client(r)
	}
	place := s.config.Locator.Locate(address, s.config.Proxies.Carried(r), r.Header)
	return market.Reader{Country: place.Country, Region: place.Region, City: place.City, Device: browser.Device}
}

// baseURL is safe inside a JSON string: net/http refuses a Host that holds a quote or a backslash.
func (s *Server) baseURL(r *http.Request) string {
	switch {
	case s.config.PublicURL != "":
		return s.config.PublicURL
	case r.TLS != nil:
		return "https://" + r.Host
	}
	return "http://" + r.Host
}
