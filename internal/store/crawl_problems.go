package store

import (
	"context"
	"time"

	"github.com/trafny/trafny/internal/market"
)

// failingPages selects the failures that matter to a site. It repeats the condition of the index pages_failing.
const failingPages = ` FROM pages WHERE site_id = ? AND cause <> '' AND pushed IS NULL`

// FailedPage is a page whose latest attempt failed.
type FailedPage struct {
	ID  market.ID
	URL string
	Failure
}

func failedFields(p *FailedPage) []any { return []any{&p.ID, &p.URL, &p.Cause, &p.CauseURL, &p.Detail} }

// FailedPages returns up to limit of a site's pages that fail for a cause, the last asked for first.
func (r *Reader) FailedPages(ctx context.Context, site market.ID, cause string, limit int) ([]FailedPage, error) {
	return all(ctx, r, failedFields, `SELECT id, url, cause, cause_url, cause_detail`+failingPages+` AND cause = ? ORDER BY asked_at DESC LIMIT ?`, site, cause, limit)
}

// ForgiveFailure forgets a page's failure, and makes it due.
func (tx *Tx) ForgiveFailure(ctx context.Context, page market.ID) error {
	_, err := tx.changePages(ctx, `UPDATE pages SET cause = '', cause_url = '', cause_detail = '', failures = 0, failing_since = 0, due_at = 0
		WHERE id = ? AND cause <> '' RETURNING id`, page)
	return err
}

// Trouble sums up the pages of a site that fail for one cause.
type Trouble struct {
	Cause string
	Pages int
	Since time.Time
}

func troubleFields(t *Trouble) []any { return []any{&t.Cause, &t.Pages, millis{&t.Since}} }

// Troubles groups by cause the failing pages of a site that were asked for since a time.
func (r *Reader) Troubles(ctx context.Context, site market.ID, askedSince time.Time) ([]Trouble, error) {
	return all(ctx, r, troubleFields, `SELECT cause, COUNT(*), MIN(failing_since)`+failingPages+` AND asked_at >= ? GROUP BY cause ORDER BY cause`, site, at(askedSince))
}
