package store

import (
	"context"

	"github.com/trafny/trafny/internal/market"
)

// Page returns what serving needs to know of a page. It is on the ad request's path: one row, by its key.
func (r *Reader) Page(ctx context.Context, id market.ID) (market.Page, error) {
	return one(ctx, r, func(p *market.Page) []any {
		return []any{
			&p.ID, &p.SiteID, &p.URL, &p.AliasOf, asOptionalProfile{&p.Crawled}, asOptionalProfile{&p.Pushed}, asOptionalProfile{&p.Outside},
			asJSON{&p.Corrected}, &p.Failing, millis{&p.ReadAt}, millis{&p.DueAt},
		}
	}, `SELECT id, site_id, url, alias_of, crawled, pushed, outside, corrected, cause <> '', read_at, due_at FROM pages WHERE id = ?`, id)
}

// ProfilesUnder returns the profiles of up to limit of a site's read pages whose path starts with prefix.
func (r *Reader) ProfilesUnder(ctx context.Context, site market.ID, prefix string, limit int) ([]market.Profile, error) {
	// Paths are escaped, so none holds a byte as high as 0x7f. Ids are hashes, so the lowest are a fair sample.
	return all(ctx, r, func(p *market.Profile) []any { return []any{asProfile{p}} },
		`SELECT crawled FROM pages WHERE id IN (
			SELECT id FROM (SELECT id FROM pages WHERE site_id = ? AND path >= ? AND path < ? AND crawled IS NOT NULL LIMIT 2000) AS under ORDER BY id LIMIT ?)`,
		site, prefix, prefix+"\x7f", limit)
}
