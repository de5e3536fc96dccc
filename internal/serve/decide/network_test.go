package decide_test

import (
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/trafny/trafny/internal/ledger"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/match/topic"
	"github.com/trafny/trafny/internal/match/topic/topictest"
	"github.com/trafny/trafny/internal/serve/auction"
	"github.com/trafny/trafny/internal/serve/catalog"
	"github.com/trafny/trafny/internal/serve/decide"
	"github.com/trafny/trafny/internal/store"
	"github.com/trafny/trafny/internal/store/storetest"
)

// network is a store with one site, and a decider over its catalog.
type network struct {
	*decide.Decider
	t       *testing.T
	db      *store.Store
	site    market.Site
	now     time.Time
	noticed []string
}

func newNetwork(t *testing.T, db *store.Store) *network {
	n := &network{t: t, db: db, site: storetest.Site(t, db, "https://example.com"), now: time.Date(2027, 1, 5, 12, 0, 0, 0, time.UTC)}
	n.Decider = n.node(0)
	return n
}

// node returns a decider over a catalog of its own.
func (n *network) node(pageMemory int64) *decide.Decider {
	held, err := catalog.Load(n.t.Context(), catalog.Config{
		Store: n.db, Matcher: topictest.Matcher(), Now: func() time.Time { return n.now }, Zone: time.UTC, Log: slog.New(slog.DiscardHandler), PageMemory: pageMemory,
	})
	if err != nil {
		n.t.Fatal(err)
	}
	return &decide.Decider{Catalog: held, Notice: func(_ *market.Site, page market.PageURL) { n.noticed = append(n.noticed, page.URL) }}
}

// write changes the store, and has the catalog take it up.
func (n *network) write(fn func(tx *store.Tx) error) {
	n.t.Helper()
	storetest.Write(n.t, n.db, fn)
	if err := n.Catalog.Sync(n.t.Context()); err != nil {
		n.t.Fatal(err)
	}
}

func (n *network) view(path string) *catalog.Page {
	n.t.Helper()
	page, err := n.Page(n.t.Context(), decide.PageView{SiteID: n.site.ID, URL: n.site.URL + path, At: n.now})
	if err != nil {
		n.t.Fatal(err)
	}
	return page
}

// advertise adds a funded advertiser with one approved ad, priced per thousand views.
func (n *network) advertise(name, topicID string, cpm market.Micros) (*market.Campaign, *market.Ad) {
	n.t.Helper()
	account := storetest.Account(n.t, n.db, name)
	campaign := &market.Campaign{ID: market.NewID(), AccountID: account.ID, Kind: market.Contextual, Price: market.Price{Per: market.CPM, Amount: cpm}}
	ad := &market.Ad{
		ID: market.NewID(), AccountID: account.ID, CampaignID: campaign.ID, Headline: name, Review: market.Approved, Profile: topic.Declared([]string{topicID}),
	}
	n.write(func(tx *store.Tx) error {
		ctx := n.t.Context()
		return errors.Join(tx.PutCampaign(ctx, campaign), tx.PutAd(ctx, ad), ledger.TopUp(ctx, tx, account.ID, 100*market.Unit, "", n.now))
	})
	return campaign, ad
}

func headlines(winners []auction.Candidate) []string {
	var names []string
	for _, winner := range winners {
		names = append(names, winner.Ad.Headline)
	}
	return names
}
