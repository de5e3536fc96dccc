package catalog

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/serve/auction"
	"github.com/trafny/trafny/internal/store"
)

// noticeInterval is how often the crawler is reminded of a page that is still due.
const noticeInterval = 30 * time.Second

// Page is a page on the best context level that exists for it. It is replaced, never changed.
type Page struct {
	// What every request reads comes first, and some of it is copied here: a decision mostly waits for memory.
	shortlist atomic.Pointer[Shortlist]
	// Edition differs between any two Page values, and so names one without keeping it in memory.
	Edition uint64
	// MainTopic is that of Profile.
	MainTopic string
	// dueAt is Record.DueAt in Unix milliseconds.
	dueAt int64
	// Known is set if the page is in the store.
	Known bool
	// PublicWords is set if a reply may name the page's words. Anyone may ask for its ads, and it may be for members only.
	PublicWords bool
	// recalled is set for a page that was made of its summary. It has no Record, and too little of its Profile for a search.
	recalled bool
	// alias is set if another page stands for this one.
	alias bool
	// unsure is set if the store did not answer in time, so that a better context level may exist.
	unsure bool
	// readSoon is set if the page's first read is to come, and its site's queue is short.
	readSoon bool
	// title is the latest TitleVerdict.
	title atomic.Uint64
	auction.Page

	Address market.PageURL
	// Record is the page as stored, if it is.
	Record  market.Page
	builtAt time.Time
	epoch   uint64
	// noticed is when the crawler was last told of the page, in Unix milliseconds.
	noticed atomic.Int64
	// firstAsked is when a reader first had to wait for the page to be read, in Unix milliseconds.
	firstAsked atomic.Int64
	// asks counts the requests for the page while it is due.
	asks atomic.Uint32
	// whole is what Catalog.Whole has loaded for a recalled page.
	whole atomic.Pointer[Page]
	// topics is room for those of Profile.
	topics [8]market.TopicWeight
}

func (p *Page) crawlable() bool { return p.Site.Verified() && !p.Address.Private }

// Reading reports whether the page's first read is still to come, so that asking again soon may help.
func (p *Page) Reading() bool { return p.crawlable() && !p.Context.Read() && !p.Record.Failing }

// TakeNotice reports whether the caller should tell the crawler of the page. Of many readers, few are told so:
// one in each noticeInterval, and one whenever their number has doubled, so that the most asked for pages are read first.
func (p *Page) TakeNotice(now time.Time) bool {
	if now.UnixMilli() < p.dueAt || !p.crawlable() {
		return false
	}
	last := p.noticed.Load()
	if asks := p.asks.Add(1); asks > 1 && asks&(asks-1) == 0 {
		return true
	}
	return now.UnixMilli()-last >= noticeInterval.Milliseconds() && p.noticed.CompareAndSwap(last, now.UnixMilli())
}

// size estimates the page's memory in bytes, with its shortlist and the cache's own entry.
func (p *Page) size() uint32 {
	size := 1500 + len(p.Address.URL) + 4*len(p.Profile.Words) + 8*len(p.Profile.Terms) + 24*len(p.Profile.Kinds)
	for _, profile := range [...]*market.Profile{p.Record.Crawled, p.Record.Pushed, p.Record.Outside} {
		if profile != nil && profile != &p.Profile {
			size += 350 + 24*len(profile.Topics)
		}
	}
	return uint32(size)
}

// stale reports whether the page must be made again. One that rests on its own text is
// dropped from memory when that changes; one that leans on its neighbours follows them loosely.
func (p *Page) stale(c *Catalog, site *market.Site, now time.Time) bool {
	switch {
	case p.Site != site:
		return true
	case p.unsure:
		return now.Sub(p.builtAt) >= time.Second
	case p.Context.Depth() < market.ContextSection.Depth() || p.epoch == c.pageEpoch.Load():
		return false
	case p.Context == market.ContextSection:
		return now.Sub(p.builtAt) >= sectionLifetime
	}
	return now.Sub(p.builtAt) >= time.Second
}

var errOverloaded = market.Errorf(market.Unavailable, "the server is overloaded; try again in a moment")

func (c *Catalog) overloaded() bool { return c.config.Overloaded != nil && c.config.Overloaded() }

// Page returns the page at an address of a site, which may not be Whole. It fails only under overload, or for an address that the site does not cover.
// The language is the one that the reader's document declares, and is used only if no other is known.
func (c *Catalog) Page(ctx context.Context, site *market.Site, address, language string, now time.Time) (*Page, error) {
	// Most addresses are canonical as they come, and need no parsing.
	page, ok := c.pages.GetIfPresent(market.PageID(site.ID, address))
	if ok && !page.stale(c, site, now) {
		return page, nil
	}
	canonical, err := site.PageURL(address)
	if err != nil {
		return nil, err
	}
	key := market.PageID(site.ID, canonical.URL)
	if canonical.Private {
		key = canonical.Unstored[0].Derive("private") // which is no real page's
	}
	old, ok := c.pages.GetIfPresent(key)
	if ok && !old.stale(c, site, now) {
		return old, nil
	}
	if !ok {
		if page := c.recall(site, key, canonical); page != nil {
			return page, nil
		}
	}
	if c.overloaded() {
		if ok && old.Site == site {
			return old, nil
		}
		return nil, errOverloaded
	}
	if ok {
		c.pages.Invalidate(key)
	}
	build := func(ctx context.Context) *Page { return c.build(ctx, site, canonical, address, language, old, now) }
	// Readers who arrive together share one load. If the page changes meanwhile, the cache does not keep the result.
	page = c.await(func(ctx context.Context) *Page {
		loaded, _ := c.pages.Get(ctx, key, otter.LoaderFunc[market.ID, *Page](func(ctx context.Context, _ market.ID) (*Page, error) { return build(ctx), nil }))
		return loaded
	})
	if page == nil {
		memoryOnly, cancel := context.WithCancel(ctx)
		cancel()
		page = build(memoryOnly)
	}
	return page, nil
}

// Original returns the page that an alias stands for, or the page itself.
func (c *Catalog) Original(page *Page, now time.Time) *Page {
	if !page.alias || page.Address.Marked {
		return page
	}
	original, ok := c.pages.GetIfPresent(page.Record.AliasOf)
	if !ok || original.stale(c, page.Site, now) {
		original = c.await(func(ctx context.Context) *Page {
			record, err := c.config.Store.Page(ctx, page.Record.AliasOf)
			if err != nil {
				return nil
			}
			found, _ := c.Page(ctx, page.Site, record.URL, page.Profile.Language, now) // nil if it is no longer the site's
			return found
		})
	}
	if original == nil || !original.Context.Read() {
		return page
	}
	return original
}

// build reads a page, of which asked is the address as the reader has it. If the store does not answer, the record that old held stands in.
func (c *Catalog) build(ctx context.Context, site *market.Site, address market.PageURL, asked, language string, old *Page, now time.Time) *Page {
	page := &Page{Page: auction.Page{Site: site, Path: address.Path}, Edition: c.editions.Add(1), Address: address, builtAt: now, epoch: c.pageEpoch.Load()}
	if old != nil {
		page.noticed.Store(old.noticed.Load())
		page.asks.Store(old.asks.Load())
		page.firstAsked.Store(old.firstAsked.Load())
	}
	if !address.Private {
		page.ID = market.PageID(site.ID, address.URL)
		record, err := c.config.Store.Page(ctx, page.ID)
		page.unsure = err != nil && !errors.Is(err, store.ErrNotFound)
		if err == nil {
			page.Record, page.Record.URL = record, address.URL
		} else if page.unsure && old != nil {
			page.Record = old.Record
		}
	}
	c.setContext(ctx, page, asked, now)
	if !page.Context.Read() {
		c.recallSensitive(ctx, page, old)
		page.readSoon = page.Reading() && !c.backlogged(ctx, site.ID, now)
	}
	if address.Marked {
		page.Profile.KeepSensitive(&market.Profile{Sensitive: []string{market.MarkedSensitive}})
	}
	page.Profile.Language = cmp.Or(page.Profile.Language, language)
	page.pack()
	return page
}

// pack gathers a page's parts in its own allocation, since the collector visits each one of every page held.
func (p *Page) pack() {
	record := &p.Record
	p.Profile.Topics = append(p.topics[:0], p.Profile.Topics...)
	if record.Crawled != nil && record.Pushed == nil && len(record.Corrected) == 0 && !p.Address.Marked {
		record.Crawled = &p.Profile
	}
	p.MainTopic, p.dueAt = p.Profile.MainTopic(), record.DueAt.UnixMilli()
	p.Known, p.alias = record.ID != 0, record.AliasOf != 0 && record.Pushed == nil
	p.PublicWords = record.Public && record.Pushed == nil
}
