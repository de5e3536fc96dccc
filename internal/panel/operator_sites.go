package panel

import (
	"github.com/trafny/trafny/internal/manage/site"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

func (p *Panel) showAllSites(v *visit) error {
	sites, err := p.manage.Sites.AllSites(v.ctx, v.Actor, store.SiteFilter{Host: v.text("q"), Review: market.Review(v.text("review")), Paging: v.paging()})
	if err != nil {
		return err
	}
	return v.render("operator/sites", paged(v, sites, func(site site.InReview) market.ID { return site.ID }))
}

func (p *Panel) showSiteStatus(v *visit) error {
	site, err := p.manage.Sites.InReview(v.ctx, v.Actor, v.pathID("id"))
	if err != nil {
		return err
	}
	states := namedOptions(v, "site_review.", market.Pending, market.Approved, market.Suspended, market.Rejected)
	return v.render("operator/site", data{"Site": &site, "States": states})
}

func (p *Panel) saveSiteStatus(v *visit) error {
	want := site.ReviewChange{
		Review: new(market.Review(v.text("review"))), Note: new(v.text("note")), MayPush: new(v.checked("may_push")),
		Verified: new(v.checked("verified")),
	}
	if _, err := p.manage.Sites.SetReview(v.ctx, v.Actor, v.pathID("id"), want); err != nil {
		return err
	}
	return v.done(v.r.URL.Path, v.T("common.saved"))
}
