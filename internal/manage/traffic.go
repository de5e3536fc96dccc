package manage

import (
	"context"

	"github.com/trafny/trafny/internal/crawl"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/sheet"
	"github.com/trafny/trafny/internal/store"
)

// maxListed bounds the operator's lists of topics and hosts, which show the most pressing first.
const maxListed = 200

// NetworkReport returns a report on the whole network's traffic.
func (s *Service) NetworkReport(ctx context.Context, actor Actor, query store.ReportQuery) (store.Report, error) {
	if err := actor.may(Operator, toRead); err != nil {
		return store.Report{}, err
	}
	return s.read().Report(ctx, query)
}

// NetworkReportSheet is NetworkReport as a spreadsheet.
func (s *Service) NetworkReportSheet(ctx context.Context, actor Actor, query store.ReportQuery) (*sheet.Sheet, error) {
	report, err := s.NetworkReport(ctx, actor, query)
	if err != nil {
		return nil, err
	}
	table := sheet.New("network-"+query.From.String()+"-"+query.To.String(),
		"key", "name", "requests", "filled", "views", "clicks", "rejected", "spend", "publishers_earned", "network_fee")
	for _, row := range report.Rows {
		table.Add(row.Key, row.Name, row.Requests, row.Filled, row.Views, row.Clicks, row.Rejected, row.Spend, row.Earned, row.Spend-row.Earned)
	}
	return table, nil
}

// SuspiciousSites returns the sites that stand out by their rejected traffic or their click rate, the worst first.
func (s *Service) SuspiciousSites(ctx context.Context, actor Actor, from, to market.Day) ([]store.SuspiciousSite, error) {
	if err := actor.may(Operator, toRead); err != nil {
		return nil, err
	}
	return s.read().SuspiciousSites(ctx, from, to)
}

// UnsoldTopics returns the topics whose pages had the most empty slots: where to look for advertisers.
func (s *Service) UnsoldTopics(ctx context.Context, actor Actor, from, to market.Day) ([]store.ReportRow, error) {
	if err := actor.may(Operator, toRead); err != nil {
		return nil, err
	}
	return s.read().UnfilledTopics(ctx, from, to, maxListed)
}

// CrawlLoad returns the length of the crawler's queue, and its busiest hosts.
func (s *Service) CrawlLoad(ctx context.Context, actor Actor) (crawl.Load, error) {
	if err := actor.may(Operator, toRead); err != nil {
		return crawl.Load{}, err
	}
	return s.cfg.Crawler.Load(ctx, maxListed)
}
