package api

import (
	"context"

	"github.com/trafny/trafny/internal/crawl"
	"github.com/trafny/trafny/internal/manage"
	"github.com/trafny/trafny/internal/store"
)

func (a *API) operatorTrafficRoutes(s section) {
	add(s, "GET /operator/suspicious-sites", "List the sites whose traffic deserves a look", func(ctx context.Context, actor manage.Actor, in *Period) (List[store.SuspiciousSite], error) {
		from, to := in.days(a.manage.Today())
		return whole(a.manage.SuspiciousSites(ctx, actor, from, to))
	})
	add(s, "GET /operator/unsold-topics", "List the topics with traffic and no ads", func(ctx context.Context, actor manage.Actor, in *Period) (List[store.ReportRow], error) {
		from, to := in.days(a.manage.Today())
		return whole(a.manage.UnsoldTopics(ctx, actor, from, to))
	})
	add(s, "GET /operator/crawl", "Read the crawler's queue and each host's load", func(ctx context.Context, actor manage.Actor, _ *Nothing) (crawl.Load, error) {
		return a.manage.CrawlLoad(ctx, actor)
	})
}
