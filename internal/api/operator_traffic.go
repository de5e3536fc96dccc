package api

import (
	"context"

	"github.com/trafny/trafny/internal/crawl"
	"github.com/trafny/trafny/internal/manage"
	"github.com/trafny/trafny/internal/sheet"
	"github.com/trafny/trafny/internal/store"
	"github.com/trafny/trafny/internal/tally"
)

// NetworkBreakdown asks for a report on the whole network.
type NetworkBreakdown struct {
	Period
	By tally.Dimension `query:"by" enum:"day,site,page,slot,campaign,ad,topic,context,country" default:"day"`
}

func (a *API) networkQuery(in *NetworkBreakdown) store.ReportQuery {
	from, to := in.days(a.manage.Today())
	return store.ReportQuery{From: from, To: to, By: in.By}
}

func (a *API) operatorTrafficRoutes(s section) {
	add(s, "GET /operator/report", "Report on the whole network", func(ctx context.Context, actor manage.Actor, in *struct {
		NetworkBreakdown
		Offset int `query:"offset" minimum:"0"`
		Limit  int `query:"limit" minimum:"1" maximum:"1000" default:"100"`
	}) (store.Report, error) {
		query := a.networkQuery(&in.NetworkBreakdown)
		query.Offset, query.Limit = in.Offset, in.Limit
		return a.manage.NetworkReport(ctx, actor, query)
	})
	addCSV(s, "GET /operator/report.csv", "Export that report", func(ctx context.Context, actor manage.Actor, in *NetworkBreakdown) (*sheet.Sheet, error) {
		return a.manage.NetworkReportSheet(ctx, actor, a.networkQuery(in))
	})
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
