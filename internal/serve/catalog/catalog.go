// Package catalog is what serving holds in memory: every site, every running
// ad in an index, and the recently asked pages with their best ads.
// It follows the store, so an ad request needs the database only for a page
// that is not in memory.
package catalog

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/trafny/trafny/internal/app/jobs"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/match/topic"
	"github.com/trafny/trafny/internal/serve/auction"
	"github.com/trafny/trafny/internal/serve/offer"
	"github.com/trafny/trafny/internal/store"
)

// Config is what a Catalog needs.
type Config struct {
	Store   *store.Store
	Matcher *topic.Matcher
	Now     func() time.Time
	Zone    *time.Location
	Log     *slog.Logger
	// Jobs recovers from panics while a page loads. The default is a runner of its own.
	Jobs *jobs.Runner
	// PageMemory bounds the pages held and their summaries, in bytes. Zero means 200 MB.
	PageMemory int64
	// Overloaded, if set, is asked before a page is loaded. While it says so, only the pages in memory are served.
	Overloaded func() bool
}

// Catalog is safe for concurrent use. A request for a page in memory takes no lock but the page cache's own.
type Catalog struct {
	config Config

	sites   atomic.Pointer[map[market.ID]*market.Site]
	index   *index
	keyring atomic.Pointer[offer.Keyring]
	curve   atomic.Pointer[auction.Curve]
	// campaigns maps an id to its *auction.Campaign, running or not.
	campaigns sync.Map
	// shares maps a publisher's id to their share in percent, and unmeasured a banner's id to the time.Time from which to fetch it.
	shares, unmeasured sync.Map
	// settled is when the meters last heard from the ledger, in Unix milliseconds.
	settled atomic.Int64

	pages       *otter.Cache[market.ID, *Page]
	summaries   *otter.Cache[market.ID, summary]
	sections    *otter.Cache[sectionKey, *section]
	backlogs    *otter.Cache[market.ID, backlog]
	editions    atomic.Uint64
	loading     atomic.Int64
	idleLoaders chan func()
	// pageEpoch rises whenever any page changes, which may change the sections that unread pages lean on.
	pageEpoch atomic.Uint64

	syncing  sync.Mutex
	follower follower
}

// Load returns a catalog that holds what the store holds now. Run keeps it so.
func Load(ctx context.Context, config Config) (*Catalog, error) {
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	config.Jobs = cmp.Or(config.Jobs, jobs.NewRunner(config.Log))
	c := &Catalog{
		config: config, idleLoaders: make(chan func()),
		sections: otter.Must(&otter.Options[sectionKey, *section]{MaximumSize: 20_000}),
		backlogs: otter.Must(&otter.Options[market.ID, backlog]{MaximumSize: 20_000}),
	}
	// Whole pages get the smaller part: each is many allocations, which every collection must visit.
	memory := uint64(cmp.Or(config.PageMemory, 200<<20))
	c.pages = otter.Must(&otter.Options[market.ID, *Page]{
		MaximumWeight: memory / 3, Weigher: func(_ market.ID, page *Page) uint32 { return page.size() }, OnAtomicDeletion: c.keepSummary,
	})
	c.summaries = otter.Must(&otter.Options[market.ID, summary]{
		MaximumWeight: memory - memory/3, Weigher: func(_ market.ID, s summary) uint32 { return s.size() },
	})
	c.index = newIndex(config.Matcher.Set())
	c.sites.Store(&map[market.ID]*market.Site{})
	c.follower = newFollower(c)
	if err := config.Store.EnsureSigningKey(ctx); err != nil {
		return nil, err
	}
	return c, c.Sync(ctx)
}

// pollInterval is how soon another process's change shows when nothing announces it.
const pollInterval = 200 * time.Millisecond

// syncTimeout ends a wait on a connection that has silently died. It is far above what loading everything takes.
const syncTimeout = 2 * time.Minute

// Run follows the store until ctx ends. While the store is away, what is in memory goes on serving.
func (c *Catalog) Run(ctx context.Context) {
	// A busy writer must not keep the node following it.
	const leastGap = 20 * time.Millisecond
	failing := false
	for {
		changed := c.config.Store.Changed()
		limited, cancel := context.WithTimeout(ctx, syncTimeout)
		err := c.Sync(limited)
		cancel()
		if err != nil && !failing && ctx.Err() == nil {
			c.config.Log.Warn("cannot follow the database; serving from memory", "error", err)
		} else if err == nil && failing {
			c.config.Log.Info("following the database again")
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-changed:
			time.Sleep(leastGap)
		case <-time.After(pollInterval):
		}
	}
}

// Sync takes up everything that was committed before the call.
func (c *Catalog) Sync(ctx context.Context) error {
	c.syncing.Lock()
	defer c.syncing.Unlock()
	defer c.index.renewals.Store(renewalsPerSync)
	return c.follower.catchUp(ctx)
}

// Site returns a site, or nil. The caller must not change it.
func (c *Catalog) Site(id market.ID) *market.Site { return (*c.sites.Load())[id] }

// Campaign returns a campaign, running or not, or nil.
func (c *Catalog) Campaign(id market.ID) *auction.Campaign {
	found, _ := c.campaigns.Load(id)
	campaign, _ := found.(*auction.Campaign)
	return campaign
}

// SharePercent returns a publisher's share of what their sites' ads pay.
func (c *Catalog) SharePercent(account market.ID) int {
	found, _ := c.shares.Load(account)
	share, _ := found.(int)
	return share
}

// Ad returns an ad that is approved and not paused, or nil.
func (c *Catalog) Ad(id market.ID) *auction.Ad {
	c.follower.adsLock.RLock()
	defer c.follower.adsLock.RUnlock()
	return c.follower.ads[id]
}

// Keyring returns the keys that seal and open offers.
func (c *Catalog) Keyring() *offer.Keyring { return c.keyring.Load() }

// Topics returns the topics by which the catalog matches.
func (c *Catalog) Topics() *topic.Set { return c.config.Matcher.Set() }

// Moment returns the moment of an auction held at now.
func (c *Catalog) Moment(now time.Time) auction.Moment {
	return c.curve.Load().Moment(now, c.config.Zone, time.UnixMilli(c.settled.Load()))
}

// Stats describes a catalog, for metrics and health checks.
type Stats struct {
	Sites, Ads, Pages, Summaries int
	// SyncedAt is when the catalog last heard from the store.
	SyncedAt time.Time
}

// Stats returns the catalog's size and age.
func (c *Catalog) Stats() Stats {
	return Stats{
		Sites: len(*c.sites.Load()), Ads: c.index.size(), Pages: c.pages.EstimatedSize(), Summaries: c.summaries.EstimatedSize(), SyncedAt: time.UnixMilli(c.settled.Load()),
	}
}

// Prepare returns a stored ad as the auction sees it, whether or not it runs. It returns
// nil if the catalog has not yet heard of the ad's campaign: Sync first, after a write.
func (c *Catalog) Prepare(ad *market.Ad) *auction.Ad {
	campaign := c.Campaign(ad.CampaignID)
	if campaign == nil {
		return nil
	}
	return auction.NewAd(ad, campaign, c.Counts(ad.ID))
}

// Counts returns the views and clicks from which an ad's click rate is learned.
func (c *Catalog) Counts(ad market.ID) market.AdCounts {
	c.follower.adsLock.RLock()
	defer c.follower.adsLock.RUnlock()
	return c.follower.counts[ad]
}
