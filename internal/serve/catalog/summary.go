package catalog

import (
	"context"
	"slices"
	"time"
	"unsafe"

	"github.com/maypok86/otter/v2"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/match/fit"
	"github.com/trafny/trafny/internal/serve/auction"
)

// summary is what is kept of a read page that has left memory: its shortlist, and what a reply says of the page and of
// those ads. It takes a tenth of the page's memory, and serves without the store or a search for as long as the shortlist does.
type summary struct {
	site      *market.Site
	language  string
	sensitive []string
	// entries are the page's topics, the terms that explain its ads, its sponsors and its ranked ads.
	// They hold no pointers, since the collector would follow each one of every summary.
	entries                 []entry
	topics, terms, sponsors uint16
	depth                   uint8
	public                  bool
	list                    extent
	edition, checked, title uint64
	dueAt                   int64
}

// entry is a topic's number, a term's hash or an ad's id, with its weight on the page.
type entry struct {
	key    int64
	weight float32
}

// size estimates the summary's memory in bytes, with the cache's own entry.
func (s *summary) size() uint32 {
	return uint32(64 + unsafe.Sizeof(*s) + uintptr(cap(s.entries))*unsafe.Sizeof(entry{}))
}

// keepSummary runs under the lock of the page's place in the cache, as do recall and forget. So no summary outlives a change of its page.
func (c *Catalog) keepSummary(left otter.DeletionEvent[market.ID, *Page]) {
	page := left.Value
	list := page.shortlist.Load()
	if !left.WasEvicted() || list == nil || !page.Context.Read() || page.recalled || page.alias || page.unsure {
		return
	}
	var room [64]entry
	entries := room[:0]
	for _, t := range page.Profile.Topics {
		if n, known := c.Topics().Number(t.ID); known {
			entries = append(entries, entry{int64(n), t.Weight})
		}
	}
	topics := len(entries)
	var hashes []uint32
	for _, candidate := range list.Ranked {
		hashes = fit.AppendTellingTerms(hashes, &page.Profile, &candidate.Ad.Profile)
	}
	slices.Sort(hashes)
	for _, hash := range slices.Compact(hashes) {
		entries = append(entries, entry{int64(hash), float32(page.Profile.Term(hash).Text)})
	}
	terms := len(entries) - topics
	for _, candidates := range [...][]auction.Candidate{list.Sponsors, list.Ranked} {
		for _, candidate := range candidates {
			entries = append(entries, entry{int64(candidate.Ad.ID), candidate.Fit})
		}
	}
	c.summaries.Set(page.ID, summary{
		site: page.Site, language: page.Profile.Language, sensitive: page.Profile.Sensitive,
		entries: slices.Clone(entries), topics: uint16(topics), terms: uint16(terms), sponsors: uint16(len(list.Sponsors)),
		depth: uint8(page.Context.Depth()), public: page.PublicWords, list: list.extent,
		edition: page.Edition, checked: list.checked.Load(), title: page.title.Load(), dueAt: page.dueAt,
	})
}

// recall makes a page of its summary, and returns nil if it has none that still holds.
func (c *Catalog) recall(site *market.Site, id market.ID, address market.PageURL) *Page {
	page, _ := c.pages.ComputeIfAbsent(id, func() (page *Page, cancel bool) {
		if s, ok := c.summaries.GetIfPresent(id); ok && s.site == site {
			page = c.expand(&s, id, address)
		}
		return page, page == nil
	})
	if page != nil && page.Site != site {
		return nil
	}
	return page
}

func (c *Catalog) expand(s *summary, id market.ID, address market.PageURL) *Page {
	topics, terms, ads := s.entries[:s.topics], s.entries[s.topics:s.topics+s.terms], s.entries[s.topics+s.terms:]
	candidates := c.index.unchanged(ads, s.checked)
	if candidates == nil {
		return nil
	}
	list := &Shortlist{Sponsors: candidates[:s.sponsors], Ranked: candidates[s.sponsors:], extent: s.list}
	slices.SortFunc(list.Ranked, auction.Compare) // their click rates may have changed
	list.checked.Store(s.checked)

	page := &Page{
		Page:    auction.Page{Site: s.site, ID: id, Context: market.ContextLevels[s.depth], Path: address.Path},
		Edition: s.edition, Address: address, Known: true, PublicWords: s.public, dueAt: s.dueAt, recalled: true,
	}
	page.Profile = market.Profile{Language: s.language, Sensitive: s.sensitive, Topics: page.topics[:0], Terms: make([]market.Term, len(terms))}
	for _, t := range topics {
		page.Profile.Topics = append(page.Profile.Topics, market.TopicWeight{ID: c.Topics().All()[t.key].ID, Weight: t.weight})
	}
	for i, term := range terms {
		page.Profile.Terms[i] = market.Term{Hash: uint32(term.key), Text: uint16(term.weight)}
	}
	page.MainTopic = page.Profile.MainTopic()
	page.shortlist.Store(list)
	page.title.Store(s.title)
	return page
}

// forget drops a page that has changed.
func (c *Catalog) forget(id market.ID) {
	c.pages.Compute(id, func(*Page, bool) (*Page, otter.ComputeOp) {
		c.summaries.Invalidate(id)
		return nil, otter.InvalidateOp
	})
}

// Whole returns the page with its record and all of its profile, which one that was recalled from its summary lacks.
// It returns nil if those cannot be had now. The recalled page then stays, and goes on serving its shortlist.
func (c *Catalog) Whole(page *Page, now time.Time) *Page {
	if loaded := page.Fullest(); !loaded.recalled {
		return loaded
	}
	if c.overloaded() {
		return nil
	}
	return c.await(func(ctx context.Context) *Page {
		whole := c.build(ctx, page.Site, page.Address, page.Address.URL, page.Profile.Language, page, now)
		if whole.unsure {
			return nil
		}
		page.whole.Store(whole)
		c.pages.ComputeIfPresent(page.ID, func(kept *Page) (*Page, otter.ComputeOp) {
			if kept != page {
				return nil, otter.CancelOp
			}
			return whole, otter.WriteOp
		})
		return whole
	})
}

// Fullest returns what Whole has loaded for a recalled page, or else the page. Its profile explains every winner.
func (p *Page) Fullest() *Page {
	if whole := p.whole.Load(); whole != nil {
		return whole
	}
	return p
}
