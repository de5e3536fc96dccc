// Package decide makes one decision: which ads a page shows to a reader.
// Serving and the inspector both call it, so what is explained is what is served.
package decide

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/serve/auction"
	"github.com/trafny/trafny/internal/serve/catalog"
)

// MaxSlots is the most ads that one request may ask for.
const MaxSlots = auction.MaxSlots

// Decider is safe for concurrent use.
type Decider struct {
	Catalog *catalog.Catalog
	// Notice tells the crawler that a page is unknown or due. It must not block.
	Notice func(site *market.Site, page market.PageURL)
	// NoticeChange tells the crawler that a page has a new title, which it gives by its hash. It must not block, and may be nil.
	NoticeChange func(site *market.Site, page market.PageURL, title uint64)
}

// PageView names a page that a reader has open.
type PageView struct {
	SiteID market.ID
	URL    string
	// Language is what the reader's document declares, if anything.
	Language string
	// EscapedTitle is the title of the reader's document, as it stands in a query. Most requests never need it decoded.
	EscapedTitle string
	At           time.Time
}

// Page returns what is known of the page now, and sends the crawler if it is due. It never waits for a crawl.
func (d *Decider) Page(ctx context.Context, view PageView) (*catalog.Page, error) {
	asked, original, err := d.find(ctx, view)
	if err != nil {
		return nil, err
	}
	for _, page := range [...]*catalog.Page{asked, original} {
		if page.TakeNotice(view.At) {
			d.Notice(page.Site, page.Address)
		}
	}
	return original, nil
}

// TitleWithholds reports whether a page view gets no ads because of its title. If the title shows
// that the page has changed, it sends the crawler. Anyone can send a title, so no other reader's ads depend on it.
func (d *Decider) TitleWithholds(page *catalog.Page, view *PageView) bool {
	verdict := d.Catalog.JudgeTitle(page, view.EscapedTitle)
	if verdict.Changed() && d.NoticeChange != nil {
		d.NoticeChange(page.Site, page.Address, uint64(verdict))
	}
	return verdict.Sensitive()
}

// Peek returns the whole page and sends no crawler, for looking at a page from the panel.
func (d *Decider) Peek(ctx context.Context, view PageView) (*catalog.Page, error) {
	_, original, err := d.find(ctx, view)
	if err != nil {
		return nil, err
	}
	if whole := d.Catalog.Whole(original, view.At); whole != nil {
		return whole, nil
	}
	return nil, market.Errorf(market.Unavailable, "the page cannot be loaded now; try again in a moment")
}

// Site returns the site that a request names.
func (d *Decider) Site(id market.ID) (*market.Site, error) {
	if site := d.Catalog.Site(id); site != nil {
		return site, nil
	}
	return nil, market.Errorf(market.NotFound, "there is no site with the id %s: copy the tag again from the panel", id)
}

func (d *Decider) find(ctx context.Context, view PageView) (asked, original *catalog.Page, err error) {
	site, err := d.Site(view.SiteID)
	if err != nil {
		return nil, nil, err
	}
	if asked, err = d.Catalog.Page(ctx, site, view.URL, view.Language, view.At); err != nil {
		return nil, nil, err
	}
	return asked, d.Catalog.Original(asked, view.At), nil
}

// NewRound returns the round for a reader's slots.
func (d *Decider) NewRound(slots int, reader market.Reader, now time.Time) auction.Round {
	return auction.Round{Slots: slots, Reader: reader, Moment: d.Catalog.Moment(now), Draw: rand.Float64(), Turn: rand.Uint32()}
}
