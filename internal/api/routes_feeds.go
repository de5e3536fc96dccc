package api

import (
	"context"

	"github.com/trafny/trafny/internal/manage"
	"github.com/trafny/trafny/internal/market"
)

func (a *API) feedRoutes() {
	feeds := a.section("Product feeds", anyKey)
	add(feeds, "GET /feeds", "List your feeds", func(ctx context.Context, actor manage.Actor, in *struct {
		Paged
		Review market.Review `query:"review" enum:"pending,approved,rejected"`
	}) (List[manage.FeedStatus], error) {
		rows, err := a.manage.Feeds(ctx, actor, in.Review, in.paging())
		return pageOf(in.Paged, rows, func(feed manage.FeedStatus) market.ID { return feed.ID }), err
	}, explained("The operator gets everyone's."))
	add(feeds, "POST /feeds", "Add a feed", func(ctx context.Context, actor manage.Actor, in *struct{ Body manage.NewFeed }) (market.Feed, error) {
		return a.manage.AddFeed(ctx, actor, in.Body)
	}, created, explained("Its products are read in the background. Adding an address that you have already changes that feed. "+
		"A paid feed needs the advertiser's scope, and affiliate links the publisher's."))
	add(feeds, "GET /feeds/{id}", "Read a feed, with how its last refresh went", func(ctx context.Context, actor manage.Actor, in *ByID) (manage.FeedStatus, error) {
		return a.manage.Feed(ctx, actor, in.id())
	})
	add(feeds, "GET /feeds/{id}/products", "List a feed's products", func(ctx context.Context, actor manage.Actor, in *struct {
		ByID
		Paged
	}) (List[manage.Product], error) {
		rows, err := a.manage.FeedProducts(ctx, actor, in.id(), in.paging())
		return pageOf(in.Paged, rows, func(product manage.Product) market.ID { return product.ID }), err
	})
	addVoid(feeds, "POST /feeds/{id}/refresh", "Have a feed read again now", func(ctx context.Context, actor manage.Actor, in *ByID) error {
		return a.manage.RefreshFeed(ctx, actor, in.id())
	})
	addVoid(feeds, "POST /feeds/{id}/pause", "Stop showing a feed's products", func(ctx context.Context, actor manage.Actor, in *ByID) error {
		return a.manage.PauseFeed(ctx, actor, in.id(), true)
	})
	addVoid(feeds, "POST /feeds/{id}/resume", "Show a feed's products again", func(ctx context.Context, actor manage.Actor, in *ByID) error {
		return a.manage.PauseFeed(ctx, actor, in.id(), false)
	})
	addVoid(feeds, "DELETE /feeds/{id}", "Remove a feed and its products", func(ctx context.Context, actor manage.Actor, in *ByID) error {
		return a.manage.RemoveFeed(ctx, actor, in.id())
	})
}
