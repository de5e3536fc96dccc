package serve

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/trafny/trafny/internal/ledger"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/serve/offer"
	"github.com/trafny/trafny/internal/serve/traffic"
)

// notBilledHeader names the reason for which a view or a click did not count.
const notBilledHeader = "Trafny-Not-Billed"

// notRecorded is that header's value on a click that could not be stored, and redirects all the same.
const notRecorded = "not-recorded"

// clickTimeout is how long a reader who clicked waits for the ledger.
const clickTimeout = 3 * time.Second

// view answers POST view_url. Its 204 means that the view is on disk, or was refused for the reason given.
func (s *Server) view(w http.ResponseWriter, r *http.Request) {
	o, err := s.catalog.Keyring().Open(strings.TrimPrefix(r.URL.Path, viewPath))
	if err == nil {
		err = s.record(r.Context(), w, r, market.View, &o)
	}
	if err != nil {
		s.fail(w, r, err)
		return
	}
	setPublicHeaders(w.Header())
	w.WriteHeader(http.StatusNoContent)
}

// click answers GET click_url. It leads only to the landing page sealed in the token.
func (s *Server) click(w http.ResponseWriter, r *http.Request) {
	o, err := s.catalog.Keyring().Open(r.PathValue("token"))
	if err != nil {
		s.fail(w, r, err)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), clickTimeout)
	defer cancel()
	if err := s.record(ctx, w, r, market.Click, &o); err != nil {
		s.config.Log.Error("a click was not recorded", "error", err)
		w.Header().Set(notBilledHeader, notRecorded)
	}
	w.Header()["Cache-Control"] = noStore
	w.Header().Set("X-Robots-Tag", "noindex, nofollow")
	http.Redirect(w, r, s.landing(&o), http.StatusFound)
}

func (s *Server) record(ctx context.Context, w http.ResponseWriter, r *http.Request, kind market.EventKind, o *offer.Offer) error {
	event := ledger.Event{Offer: *o, Kind: kind, Rejection: market.RejectSiteInactive}
	site, now, browser := s.catalog.Site(o.SiteID), s.config.Now(), s.browsers.Of(r.Header)
	if site != nil {
		event.Rejection = traffic.JudgeEvent(r, browser, kind, o, site, now)
	}
	var rejection market.Rejection
	var err error
	if address := s.config.Proxies.Client(r); event.Rejection == "" && kind == market.Click {
		rejection, err = s.recordClick(ctx, event, traffic.Click{Address: address, Publisher: site.AccountID, Campaign: o.CampaignID, Paid: o.Price.Per == market.CPC}, now)
	} else {
		if event.Rejection == "" && !s.limiter.AllowView(address, browser, now) {
			event.Rejection = market.RejectTooMany
		}
		rejection, err = s.config.Ledger.Record(ctx, event)
	}
	if rejection != "" {
		w.Header().Set(notBilledHeader, string(rejection))
		w.Header().Set("Access-Control-Expose-Headers", notBilledHeader)
	}
	return err
}

// recordClick records a click that looks like a person's, if its address is within the limits.
func (s *Server) recordClick(ctx context.Context, event ledger.Event, click traffic.Click, now time.Time) (market.Rejection, error) {
	if !s.limiter.AllowClick(click, now) {
		event.Rejection = market.RejectTooMany
	}
	rejection, err := s.config.Ledger.Record(ctx, event)
	if rejection == event.Rejection {
		s.Clicks.Add(event.Offer.SiteID, click.Address, now)
	} else {
		s.limiter.ReturnClick(click)
	}
	return rejection, err
}

// landing returns the landing page, with UTM tags and the click id if the campaign wants them.
// An affiliate link always gets the click id, in its programme's parameter.
// The advertiser's other parameters stay as they were written, and win over ours.
func (s *Server) landing(o *offer.Offer) string {
	campaign, site := s.catalog.Campaign(o.CampaignID), s.catalog.Site(o.SiteID)
	if campaign != nil && campaign.Kind == market.Affiliate {
		o.Landing = market.WithClickID(o.Landing, campaign.ClickParameter, o.ID.String())
	}
	u, err := url.Parse(o.Landing)
	if err != nil || campaign == nil || site == nil || !campaign.TagLinks {
		return o.Landing
	}
	medium := string(o.Price.Per)
	if medium == "" {
		medium = string(campaign.Kind)
	}
	tags := url.Values{
		"utm_source": {"trafny"}, "utm_medium": {medium}, "utm_campaign": {campaign.Name},
		"utm_content": {o.AdID.String()}, "utm_term": {site.Host}, "trafny_click": {o.ID.String()},
	}
	for name := range u.Query() {
		tags.Del(name)
	}
	u.RawQuery = strings.Trim(u.RawQuery+"&"+tags.Encode(), "&")
	return u.String()
}
