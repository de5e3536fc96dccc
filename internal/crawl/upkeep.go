package crawl

import (
	"context"
	"errors"
	"time"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

const (
	// forgetAfter is how long a page is kept without an ad request. It is well over maxRefresh, within which none is heard of.
	forgetAfter = 120 * 24 * time.Hour
	// maxPages is how many pages a site keeps, and maxSparePages how many of them may have no text of their own.
	maxPages      = 500_000
	maxSparePages = 5000
)

// sweep drops the pages that nobody asks for.
func (c *Crawler) sweep(ctx context.Context) error {
	hosts, err := c.cfg.Store.Hosts(ctx)
	for _, host := range hosts {
		err = errors.Join(err, c.sweepSite(ctx, host.SiteID))
	}
	return err
}

func (c *Crawler) sweepSite(ctx context.Context, site market.ID) error {
	for {
		ids, err := c.cfg.Store.ForgettablePages(ctx, site, c.now().Add(-forgetAfter), maxPages)
		if err != nil || len(ids) == 0 {
			return err
		}
		err = c.withHost(ctx, site, func(tx *store.Tx, _ *store.Host) error { return tx.DropPages(ctx, ids) })
		if err != nil {
			return err
		}
	}
}

// withHost runs a transaction that may change a site's pages.
func (c *Crawler) withHost(ctx context.Context, site market.ID, fn func(tx *store.Tx, host *store.Host) error) error {
	return c.cfg.Store.Write(ctx, func(tx *store.Tx) error {
		host, err := tx.LockHost(ctx, site)
		if err != nil {
			return err
		}
		return fn(tx, &host)
	})
}
