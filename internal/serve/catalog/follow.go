package catalog

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"time"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/serve/auction"
	"github.com/trafny/trafny/internal/serve/offer"
	"github.com/trafny/trafny/internal/store"
)

const (
	// Each new click rate unsettles shortlists, so rates are taken up in batches.
	countsInterval = 30 * time.Second
	curveInterval  = time.Hour
	curveDays      = 14
	loadBatch      = 5000
)

// follower copies the store's changes into the catalog. Only Sync uses it.
// A step that fails can be taken again, since each reads the record as it is now.
type follower struct {
	catalog *Catalog
	db      *store.Store
	inventory

	loaded                    bool
	cursor                    store.ChangeCursor
	fundsSeen, countsSeen     int64
	countsReadAt, curveReadAt time.Time
}

func newFollower(c *Catalog) follower {
	return follower{catalog: c, db: c.config.Store, inventory: newInventory(c)}
}

func (f *follower) catchUp(ctx context.Context) error {
	now := f.catalog.config.Now()
	defer f.publish()
	if err := f.readCounts(ctx, now); err != nil {
		return fmt.Errorf("read click rates: %w", err)
	}
	if err := f.readRecords(ctx); err != nil {
		return fmt.Errorf("read sites, campaigns and ads: %w", err)
	}
	if err := f.readCurve(ctx, now); err != nil {
		return fmt.Errorf("read the traffic by hour: %w", err)
	}
	if err := f.readFunds(ctx, now); err != nil {
		return fmt.Errorf("read balances: %w", err)
	}
	return nil
}

func (f *follower) readRecords(ctx context.Context) error {
	if !f.loaded {
		return f.readEverything(ctx)
	}
	sets, err := f.db.ChangesAfter(ctx, f.cursor)
	if errors.Is(err, store.ErrCursorLost) {
		f.catalog.config.Log.Warn("loading everything again", "cause", err)
		// The ledger's revisions may have been rewound with the log.
		f.loaded, f.fundsSeen, f.countsSeen, f.countsReadAt = false, 0, 0, time.Time{}
		return f.readEverything(ctx)
	}
	if err != nil {
		return err
	}
	done := map[store.Change]bool{}
	for _, set := range sets {
		for _, change := range set.Changes {
			if done[change] {
				continue
			}
			if err := f.apply(ctx, change); err != nil {
				return err
			}
			done[change] = true
		}
		f.cursor = set.ChangeCursor
	}
	return nil
}

func (f *follower) apply(ctx context.Context, change store.Change) error {
	switch change.Record {
	case store.PageRecord:
		f.catalog.pageEpoch.Add(1)
		f.catalog.forget(change.ID)
	case store.KeysRecord:
		return f.readKeys(ctx)
	case store.SiteRecord:
		site, err := f.db.Site(ctx, change.ID)
		sites := maps.Clone(*f.catalog.sites.Load())
		if errors.Is(err, store.ErrNotFound) {
			delete(sites, change.ID)
		} else if sites[site.ID] = &site; err != nil {
			return err
		}
		f.catalog.sites.Store(&sites)
	case store.AccountRecord:
		return f.readAccount(ctx, change.ID)
	case store.CampaignRecord:
		return f.readCampaign(ctx, change.ID)
	case store.AdRecord:
		ad, err := f.db.Ad(ctx, change.ID)
		if errors.Is(err, store.ErrNotFound) {
			f.dropAd(change.ID)
			return nil
		} else if err != nil {
			return err
		}
		return f.takeAd(ctx, &ad)
	}
	return nil
}

func (f *follower) readAccount(ctx context.Context, id market.ID) error {
	account, err := f.db.Account(ctx, id)
	if err == nil {
		f.putAccount(&account)
	}
	return err
}

// A record is read as it is now, so it may name an owner whose own change is still to come.
func (f *follower) readCampaign(ctx context.Context, id market.ID) error {
	campaign, err := f.db.Campaign(ctx, id)
	if err == nil && f.advertiser(campaign.AccountID).name == "" {
		err = f.readAccount(ctx, campaign.AccountID)
	}
	if err == nil {
		f.putCampaign(campaign)
	}
	return err
}

func (f *follower) takeAd(ctx context.Context, ad *market.Ad) error {
	if f.catalog.Campaign(ad.CampaignID) == nil {
		if err := f.readCampaign(ctx, ad.CampaignID); err != nil {
			return err
		}
	}
	f.putAd(ad)
	return f.readBannerSize(ctx, ad.ID)
}

// readEverything notes the cursor first, so that what changes while it reads is read again afterwards.
func (f *follower) readEverything(ctx context.Context) error {
	cursor, err := f.db.LastChange(ctx)
	if err != nil {
		return err
	}
	sites, sitesErr := f.db.Sites(ctx, store.SiteFilter{})
	accounts, accountsErr := f.db.Accounts(ctx, store.AccountFilter{})
	campaigns, campaignsErr := f.db.Campaigns(ctx, store.CampaignFilter{})
	if err := errors.Join(sitesErr, accountsErr, campaignsErr, f.readKeys(ctx)); err != nil {
		return err
	}
	byID := make(map[market.ID]*market.Site, len(sites))
	for i := range sites {
		byID[sites[i].ID] = &sites[i]
	}
	f.catalog.sites.Store(&byID)
	for i := range accounts {
		f.putAccount(&accounts[i])
	}
	for _, campaign := range campaigns {
		f.putCampaign(campaign)
	}
	if err := f.readAllAds(ctx); err != nil {
		return err
	}
	f.catalog.pageEpoch.Add(1)
	f.catalog.pages.InvalidateAll()
	f.catalog.summaries.InvalidateAll()
	f.loaded, f.cursor = true, cursor
	return nil
}

func (f *follower) readAllAds(ctx context.Context) error {
	gone := maps.Clone(f.ads)
	for paging := (store.Paging{Limit: loadBatch}); ; {
		ads, err := f.db.Ads(ctx, store.AdFilter{Review: market.Approved, Paging: paging})
		if err != nil {
			return err
		}
		if len(ads) == 0 {
			break
		}
		for i := range ads {
			if err := f.takeAd(ctx, &ads[i]); err != nil {
				return err
			}
			delete(gone, ads[i].ID)
		}
		paging.After = ads[len(ads)-1].ID
	}
	for id := range gone {
		f.dropAd(id)
	}
	return nil
}

func (f *follower) readKeys(ctx context.Context) error {
	keys, err := f.db.SigningKeys(ctx)
	if err != nil {
		return err
	}
	keyring, err := offer.NewKeyring(keys)
	if err == nil {
		f.catalog.keyring.Store(keyring)
	}
	return err
}

func (f *follower) readFunds(ctx context.Context, now time.Time) error {
	funds, err := f.db.Funds(ctx, f.fundsSeen)
	if err != nil {
		return err
	}
	if funds.Revision < f.fundsSeen { // the books were rewound
		f.fundsSeen = 0
		return f.readFunds(ctx, now)
	}
	if f.fundsSeen == 0 {
		f.clearFundsBut(&funds)
	}
	for _, balance := range funds.Balances {
		f.advertiser(balance.AccountID).wallet.SetBalance(balance.Amount)
	}
	for _, spend := range funds.Spends {
		f.group(spend.CampaignID).meter.SetSpend(spend)
	}
	f.fundsSeen = funds.Revision
	f.catalog.settled.Store(now.UnixMilli())
	return nil
}

func (f *follower) readCounts(ctx context.Context, now time.Time) error {
	if f.loaded && now.Sub(f.countsReadAt) < countsInterval {
		return nil
	}
	changed, revision, err := f.db.AdCounts(ctx, f.countsSeen)
	if err != nil {
		return err
	}
	for _, counts := range changed {
		f.adsLock.Lock()
		f.counts[counts.AdID] = counts
		f.adsLock.Unlock()
		// A change of under 2% is not worth unsettling shortlists for. It adds up, and is taken later.
		if old := f.ads[counts.AdID]; old != nil {
			if fresh := old.With(old.Campaign, counts); math.Abs(float64(fresh.Value-old.Value)) > 0.02*float64(old.Value) {
				f.replace(fresh)
			}
		}
	}
	f.countsSeen, f.countsReadAt = revision, now
	return nil
}

func (f *follower) readCurve(ctx context.Context, now time.Time) error {
	if f.catalog.curve.Load() != nil && now.Sub(f.curveReadAt) < curveInterval {
		return nil
	}
	// Today is left out: its missing hours would bend the curve.
	today := market.DayOf(now, f.catalog.config.Zone)
	requests, err := f.db.HourlyRequests(ctx, today-curveDays, today-1)
	if err == nil {
		f.catalog.curve.Store(auction.NewCurve(requests))
		f.curveReadAt = now
	}
	return err
}
