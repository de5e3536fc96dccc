package manage

import (
	"context"

	"github.com/trafny/trafny/internal/crawl"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

// maxListed bounds the operator's lists of topics and hosts, which show the most pressing first.
const maxListed = 200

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
