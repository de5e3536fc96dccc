package store

import (
	"context"

	"github.com/trafny/trafny/internal/market"
)

// TextSource says how a page's text came.
type TextSource string

// The sources. A page may have a text from each.
const (
	CrawledText TextSource = "crawled"
	PushedText  TextSource = "pushed"
)

// PageText is the text from which one of a page's profiles was made.
type PageText struct {
	PageID market.ID
	Source TextSource
	// Version is that of the profile.
	Version string
	Content market.Content
}

const selectPageTexts = `SELECT page_id, source, version, content FROM page_texts`

func pageTextFields(t *PageText) []any {
	return []any{&t.PageID, &t.Source, &t.Version, asJSON{&t.Content}}
}

// PageText returns one text of a page.
func (r *Reader) PageText(ctx context.Context, page market.ID, source TextSource) (PageText, error) {
	return one(ctx, r, pageTextFields, selectPageTexts+` WHERE page_id = ? AND source = ?`, page, source)
}

// PutPageText adds or replaces a text of a stored page.
func (tx *Tx) PutPageText(ctx context.Context, text *PageText) error {
	return tx.exec(ctx, `INSERT INTO page_texts (page_id, source, version, content) VALUES (?, ?, ?, ?)
		ON CONFLICT (page_id, source) DO UPDATE SET version = excluded.version, content = excluded.content`, pageTextFields(text)...)
}

// DropPageText removes a text, if it is there.
func (tx *Tx) DropPageText(ctx context.Context, page market.ID, source TextSource) error {
	return tx.exec(ctx, `DELETE FROM page_texts WHERE page_id = ? AND source = ?`, page, source)
}

// PageProfileVersions returns the versions of the profiles that have a stored text.
func (r *Reader) PageProfileVersions(ctx context.Context) ([]string, error) {
	return r.distinct(ctx, "page_texts", "version")
}

// TextsOfVersion returns up to limit texts whose profile has a version, from a page id upwards.
func (r *Reader) TextsOfVersion(ctx context.Context, version string, from market.ID, limit int) ([]PageText, error) {
	return all(ctx, r, pageTextFields, selectPageTexts+` WHERE version = ? AND page_id >= ? ORDER BY page_id LIMIT ?`, version, from, limit)
}
