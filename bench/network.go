//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/trafny/trafny/internal/ledger"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/match/encoder"
	"github.com/trafny/trafny/internal/match/modelhub"
	"github.com/trafny/trafny/internal/match/topic"
	"github.com/trafny/trafny/internal/store"
)

const (
	adsPerCampaign       = 10
	campaignsPerAccount  = 5
	sites                = 500
	keywordHashesPerPage = 200
)

// network is a seeded network. Every record follows from its number, so load can name pages without reading them.
type network struct {
	ads, pages int
	topics     *topic.Set
	// version is that of profiles made with the model, so that the server does not make them again.
	version string
	samples *samples
}

func newNetwork(ads, pages int) (*network, error) {
	topics, err := topic.Load("")
	if err != nil {
		return nil, err
	}
	dir, err := modelhub.Dir()
	if err != nil || !modelhub.Cached(dir) {
		return nil, errors.New("the benchmark needs the model: run `go run ./cmd/trafny model pull`")
	}
	model, err := encoder.Open(dir)
	if err != nil {
		return nil, err
	}
	defer model.Close()
	matcher := topic.NewMatcher(topics)
	if err := matcher.UseModel(model); err != nil {
		return nil, err
	}
	return &network{ads: ads, pages: pages, topics: topics, version: matcher.Version(), samples: profileSamples(matcher)}, nil
}

func (n *network) folder() string {
	return filepath.Join(*dir, fmt.Sprintf("%d-ads-%d-pages", n.ads, n.pages))
}

// The ids of each kind of record are far apart, and as long as real ones.
func idOf(kind, number int) market.ID   { return market.ID(1<<61 + kind<<40 + number) }
func siteID(number int) market.ID       { return idOf(1, number) }
func publisherID(number int) market.ID  { return idOf(2, number) }
func advertiserID(number int) market.ID { return idOf(3, number) }
func campaignID(number int) market.ID   { return idOf(4, number) }
func adID(number int) market.ID         { return idOf(5, number) }

func siteURL(number int) string { return fmt.Sprintf("https://www.site-%d.example", number) }

// pageAt returns a page's site and address.
func pageAt(number int) (market.ID, string) {
	return siteID(number % sites), fmt.Sprintf("%s/section-%d/an-article-about-something-%d", siteURL(number%sites), number%7, number)
}

func languageOf(number int) string { return [...]string{"pl", "en", "pl"}[number%3] }

func (n *network) pageProfile(number int) market.Profile {
	random := rand.New(rand.NewPCG(1, uint64(number)))
	profile := varied(random, draw(random, n.samples.pages[languageOf(number%sites)]))
	for range keywordHashesPerPage {
		profile.Words = append(profile.Words, random.Uint32())
	}
	slices.Sort(profile.Words)
	return profile
}

// campaign has a paced daily budget that load cannot use up. Over a third are narrowed in some way.
func (n *network) campaign(number int, random *rand.Rand) market.Campaign {
	bid := math.Exp(0.5 * random.NormFloat64())
	c := market.Campaign{
		ID: campaignID(number), AccountID: advertiserID(number / campaignsPerAccount), Name: fmt.Sprint("Campaign ", number), Kind: market.Contextual,
		Price: market.Price{Per: market.CPM, Amount: market.Micros(4000*bid) * 1000}, Budget: market.MaxAmount, DailyBudget: market.MaxAmount / 10,
	}
	switch number % 16 {
	case 0, 1, 2:
		c.Price = market.Price{Per: market.CPC, Amount: market.Micros(400_000 * bid)}
	case 3, 4:
		c.Targeting.Countries = []string{"PL"}
	case 5:
		c.Targeting.Countries = []string{"DE", "AT"}
	case 6:
		c.Targeting.Devices = []market.Device{market.Phone}
	case 7:
		c.Targeting.NegativeKeywords = []string{"free", "za darmo", "recall"}
	case 8:
		c.Targeting.Keywords = []string{"winter tyres", "opony zimowe"}
	}
	return c
}

// eachCampaign gives every campaign with its ads.
func (n *network) eachCampaign(take func(*market.Campaign, []market.Ad) error) error {
	for number := range n.ads / adsPerCampaign {
		random := rand.New(rand.NewPCG(2, uint64(number)))
		campaign, kinds := n.campaign(number, random), n.samples.ads[languageOf(number)]
		kind := draw(random, kinds)
		ads := make([]market.Ad, adsPerCampaign)
		for i := range ads {
			if random.IntN(3) == 0 {
				kind = draw(random, kinds)
			}
			sample := kind[random.IntN(len(kind))]
			ads[i] = market.Ad{
				ID: adID(number*adsPerCampaign + i), AccountID: campaign.AccountID, CampaignID: campaign.ID, Review: market.Approved,
				Headline: sample.Headline, Body: sample.Body,
				URL: fmt.Sprintf("https://shop-%d.example/offers/%d", number, i), Profile: varied(random, sample.Profile),
			}
		}
		if err := take(&campaign, ads); err != nil {
			return err
		}
	}
	return nil
}

// seed writes the network straight to a store, unless an earlier run has. After
// a change to the topics it writes the ads again, which the server would otherwise profile anew.
func (n *network) seed(ctx context.Context) error {
	marker := filepath.Join(n.folder(), "seeded")
	seeded, _ := os.ReadFile(marker)
	if string(seeded) == n.version {
		return nil
	}
	log.Printf("seeding %d ads and %d pages", n.ads, n.pages)
	db, err := store.OpenSQLite(ctx, n.folder())
	if err != nil {
		return err
	}
	err = db.Write(ctx, func(tx *store.Tx) error { return errors.Join(seedSites(ctx, tx), n.seedAds(ctx, tx)) })
	if err == nil && seeded == nil {
		err = n.seedPages(ctx, db)
	}
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	return os.WriteFile(marker, []byte(n.version), 0o600)
}

func seedSites(ctx context.Context, tx *store.Tx) error {
	for number := range sites {
		site, err := market.NewSite(siteURL(number))
		site.ID, site.AccountID, site.VerifiedBy, site.Review = siteID(number), publisherID(number), "operator", market.Approved
		if number%4 == 0 {
			site.Settings = market.SiteSettings{FloorCPM: market.Unit, BlockedTopics: []string{"betting-lottery"}, BlockedAdvertisers: []market.ID{advertiserID(number)}}
		}
		account := market.Account{ID: site.AccountID, Name: site.Host, Publisher: true, SharePercent: market.DefaultSharePercent}
		if err := errors.Join(err, tx.PutAccount(ctx, &account), tx.PutSite(ctx, &site)); err != nil {
			return err
		}
	}
	return nil
}

func (n *network) seedAds(ctx context.Context, tx *store.Tx) error {
	var account market.Account
	return n.eachCampaign(func(campaign *market.Campaign, ads []market.Ad) (err error) {
		if account.ID != campaign.AccountID {
			account = market.Account{ID: campaign.AccountID, Name: "Advertiser " + campaign.AccountID.String(), Advertiser: true}
			err = errors.Join(tx.PutAccount(ctx, &account), ledger.TopUp(ctx, tx, account.ID, 1_000_000*market.Unit, "", time.Now()))
		}
		err = errors.Join(err, tx.PutCampaign(ctx, campaign))
		for i := range ads {
			err = errors.Join(err, tx.PutAd(ctx, &ads[i]))
		}
		return err
	})
}

// seedPages writes in the order of ids, which is several times as quick.
func (n *network) seedPages(ctx context.Context, db *store.Store) error {
	type numbered struct {
		id     market.ID
		number int
	}
	order, now := make([]numbered, n.pages), time.Now()
	for number := range order {
		order[number] = numbered{market.PageID(pageAt(number)), number}
	}
	slices.SortFunc(order, func(a, b numbered) int { return cmp.Compare(a.id, b.id) })
	for batch := range slices.Chunk(order, 100_000) {
		err := db.Write(ctx, func(tx *store.Tx) (err error) {
			for _, p := range batch {
				page := store.PageState{CreatedAt: now, AskedAt: now}
				page.SiteID, page.URL = pageAt(p.number)
				page.ID, page.Path, page.Crawled = p.id, strings.TrimPrefix(page.URL, siteURL(p.number%sites)), new(n.pageProfile(p.number))
				page.ReadAt, page.DueAt = now, now.AddDate(1, 0, 0)
				err = errors.Join(err, tx.PutPage(ctx, &page))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
