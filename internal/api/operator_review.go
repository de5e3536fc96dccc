package api

import (
	"context"

	"github.com/trafny/trafny/internal/manage"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

// ReviewQueue asks for a page of the records in one state of review.
type ReviewQueue struct {
	Paged
	Review market.Review `query:"review" enum:"pending,approved,rejected" default:"pending"`
}

// VerdictOnAds is a verdict on ads.
type VerdictOnAds struct {
	manage.Verdict
	Items []manage.Seen `json:"items" required:"true"`
}

// VerdictOnSites is a verdict on sites.
type VerdictOnSites struct {
	manage.Verdict
	IDs []market.ID `json:"ids" required:"true"`
}

func (a *API) operatorReviewRoutes(s section) {
	add(s, "GET /operator/ads", "List the ads that wait for review, or were decided", func(ctx context.Context, actor manage.Actor, in *ReviewQueue) (List[manage.AdInReview], error) {
		ads, err := a.manage.AdsInReview(ctx, actor, in.Review, in.paging())
		return pageOf(in.Paged, ads, func(ad manage.AdInReview) market.ID { return ad.ID }), err
	})
	add(s, "POST /operator/ads/review", "Approve or reject ads", func(ctx context.Context, actor manage.Actor, in *struct{ Body VerdictOnAds }) (manage.Reviewed, error) {
		return a.manage.ReviewAds(ctx, actor, in.Body.Items, in.Body.Verdict)
	})
	add(s, "GET /operator/sites", "List every account's sites", func(ctx context.Context, actor manage.Actor, in *struct {
		Paged
		Review  market.Review `query:"review" enum:"pending,approved,rejected,suspended"`
		Account idParam       `query:"account_id"`
		Search  string        `query:"q" doc:"A part of the host."`
	}) (List[manage.SiteInReview], error) {
		sites, err := a.manage.AllSites(ctx, actor, store.SiteFilter{AccountID: in.Account.ID, Host: in.Search, Review: in.Review, Paging: in.paging()})
		return pageOf(in.Paged, sites, func(site manage.SiteInReview) market.ID { return site.ID }), err
	})
	add(s, "POST /operator/sites/review", "Approve or reject sites", func(ctx context.Context, actor manage.Actor, in *struct{ Body VerdictOnSites }) (manage.Reviewed, error) {
		return a.manage.ReviewSites(ctx, actor, in.Body.IDs, in.Body.Verdict)
	})
	add(s, "PATCH /operator/sites/{id}", "Suspend or verify a site, or let it push text", func(ctx context.Context, actor manage.Actor, in *struct {
		ByID
		Body manage.SiteStanding
	}) (market.Site, error) {
		return a.manage.SetSiteStanding(ctx, actor, in.id(), in.Body)
	})
	addVoid(s, "POST /operator/feeds/{id}/review", "Approve or reject a feed", func(ctx context.Context, actor manage.Actor, in *struct {
		ByID
		Body manage.Verdict
	}) error {
		return a.manage.ReviewFeed(ctx, actor, in.id(), in.Body)
	})
}
