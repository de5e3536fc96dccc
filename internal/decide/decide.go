// Package decide makes one decision: which ads a page shows to a reader.
// Serving and the inspector both call it, so what is explained is what is served.
package decide

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/trafny/trafny/internal/auction"
	"github.com/trafny/trafny/internal/catalog"
	"github.com/trafny/trafny/internal/market"
)

// MaxSlots is the most ads that one request may ask for.
const MaxSlots = 8

// Decider is safe for concurrent use.
type Decider struct {
	Catalog *catalog.Catalog
	// Notice tells the crawler that a page is unknown or due. It must not block.
	Notice func(site *market.Site, page market.PageURL)
}

// Visit names a page that a reader has open.
type Visit struct {
	SiteID market.ID
	URL    string
	// Language is what the reader's document declares, if anything.
	Language string
	At       time.Time
}

// Visit returns what is known of the page now, and sends the crawler if it is due. It never waits for a crawl.
func (d *Decider) Visit(ctx context.Context, visit Visit) (*catalog.Page, error) {
	asked, original, err := d.find(ctx, visit)
	if err != nil {
		return nil, err
	}
	for _, page := range [...]*catalog.Page{asked, original} {
		if page.TakeNotice(visit.At) {
			d.Notice(page.Site, page.Address)
		}
	}
	return original, nil
}

// Peek is Visit without the crawler, for looking at a page from the panel.
func (d *Decider) Peek(ctx context.Context, visit Visit) (*catalog.Page, error) {
	_, original, err := d.find(ctx, visit)
	return original, err
}

func (d *Decider) find(ctx context.Context, visit Visit) (asked, original *catalog.Page, err error) {
	site := d.Catalog.Site(visit.SiteID)
	if site == nil {
		return nil, nil, market.Errorf(market.NotFound, "there is no site with the id %s: copy the tag again from the panel", visit.SiteID)
	}
	if asked, err = d.Catalog.Page(ctx, site, visit.URL, visit.Language, visit.At); err != nil {
		return nil, nil, err
	}
	return asked, d.Catalog.Original(asked, visit.At), nil
}

// NewRound returns the round for a reader's slots.
func (d *Decider) NewRound(slots int, reader market.Reader, now time.Time) auction.Round {
	return auction.Round{Slots: slots, Reader: reader, Moment: d.Catalog.Moment(now), Draw: rand.Float64()}
}
