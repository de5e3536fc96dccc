package store

import (
	"context"
	"time"

	"github.com/trafny/trafny/internal/market"
)

// Queued is a page that waits to be fetched.
type Queued struct {
	PageID, SiteID market.ID
	URL            string
	// Shape is shared by URLs that are built alike.
	Shape uint32
	// Asks is how often the page was noticed. The page with the most goes first.
	Asks               int
	CreatedAt, AskedAt time.Time
}

var frontier = newTable("frontier", "id, site_id, url, shape, asks, created_at, asked_at", func(q *Queued) []any {
	return []any{&q.PageID, &q.SiteID, &q.URL, &q.Shape, &q.Asks, millis{&q.CreatedAt}, millis{&q.AskedAt}}
})

// queueOrder lists a site's frontier, best first: the most asked for, then the least crowded shape, then the
// newest. Invented URLs come once each and in crowds, so they sink, and are the first to go from a full queue.
const queueOrder = `SELECT id FROM frontier WHERE site_id = ? ORDER BY asks DESC, COUNT(*) OVER (PARTITION BY shape), asked_at DESC`

// Enqueue adds a page if it is unknown or due. One that waits already gets one more ask, up to maxAsks.
func (tx *Tx) Enqueue(ctx context.Context, q *Queued, maxAsks int) error {
	fresh, err := one(ctx, &tx.Reader, single[bool], `SELECT EXISTS (SELECT 1 FROM pages WHERE id = ? AND due_at > ?)`, q.PageID, at(q.AskedAt))
	if err != nil || fresh {
		return err
	}
	return tx.exec(ctx, `INSERT INTO frontier (id, site_id, url, shape, asks, created_at, asked_at) VALUES (`+placeholders(7)+`)
		ON CONFLICT (id) DO UPDATE SET asked_at = excluded.asked_at, asks = CASE
			WHEN excluded.asks > frontier.asks THEN excluded.asks WHEN frontier.asks < ? THEN frontier.asks + 1 ELSE frontier.asks END`,
		append(frontier.fields(q), maxAsks)...)
}

// NextQueued returns the page of a site that should be fetched first.
func (r *Reader) NextQueued(ctx context.Context, site market.ID) (Queued, error) {
	return one(ctx, r, frontier.fields, frontier.selectAll+` WHERE id = (`+queueOrder+` LIMIT 1)`, site)
}

// Dequeue takes a page out of the frontier, if it is there.
func (tx *Tx) Dequeue(ctx context.Context, page market.ID) error {
	return tx.exec(ctx, `DELETE FROM frontier WHERE id = ?`, page)
}

// Queue sums up a site's frontier.
type Queue struct{ Length, MostAsks int }

// Queue sums up a site's frontier.
func (r *Reader) Queue(ctx context.Context, site market.ID) (Queue, error) {
	return one(ctx, r, func(q *Queue) []any { return []any{&q.Length, &q.MostAsks} },
		`SELECT COUNT(*), COALESCE(MAX(asks), 0) FROM frontier WHERE site_id = ?`, site)
}

// TrimQueue drops all but the best keep pages of a site's frontier.
func (tx *Tx) TrimQueue(ctx context.Context, site market.ID, keep int) error {
	return tx.exec(ctx, `DELETE FROM frontier WHERE id IN (`+queueOrder+` LIMIT 1000000000 OFFSET ?)`, site, keep)
}

// DequeueAlike drops the pages that were asked for once, and either
// share a missed page's shape and are no newer, or are older than a time.
func (tx *Tx) DequeueAlike(ctx context.Context, missed *Queued, before time.Time) error {
	return tx.exec(ctx, `DELETE FROM frontier WHERE site_id = ? AND asks = 1 AND (shape = ? AND asked_at <= ? OR asked_at < ?)`,
		missed.SiteID, missed.Shape, at(missed.AskedAt), at(before))
}

// IsQueued reports whether a page waits in the frontier.
func (r *Reader) IsQueued(ctx context.Context, page market.ID) (bool, error) {
	return one(ctx, r, single[bool], `SELECT EXISTS (SELECT 1 FROM frontier WHERE id = ?)`, page)
}

// QueueLength returns how many pages wait, on all sites.
func (r *Reader) QueueLength(ctx context.Context) (int, error) {
	return one(ctx, r, single[int], `SELECT COUNT(*) FROM frontier`)
}
