//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/trafny/trafny/internal/ledger/totals"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

// withEvents returns a store whose reports hold a month of views, on pages drawn by Zipf's law.
// They go straight into the totals, as the ledger's roll-up puts them there: billing them would take minutes.
func withEvents(ctx context.Context, n *network, events int, today market.Day) (*store.Store, error) {
	folder, err := os.MkdirTemp(*dir, "reports-")
	if err != nil {
		return nil, err
	}
	db, err := store.OpenSQLite(ctx, folder)
	if err != nil {
		return nil, err
	}
	// The open database outlives its names.
	defer os.RemoveAll(folder)
	log.Printf("seeding %d events", events)
	random := rand.New(rand.NewPCG(3, 0))
	zipf := rand.NewZipf(random, 1.1, 1, uint64(n.pages-1))
	err = db.Write(ctx, func(tx *store.Tx) error { return errors.Join(seedSites(ctx, tx), n.seedAds(ctx, tx)) })
	for day := today - 29; day <= today && err == nil; day++ {
		type pairing struct{ page, ad int }
		views := map[pairing]int64{}
		for range events / 30 {
			page := int(zipf.Uint64())
			views[pairing{page, (page*7919 + random.IntN(3)*1009) % n.ads}]++
		}
		facts := make([]totals.Fact, 0, len(views))
		for p, count := range views {
			facts = append(facts, totals.Fact{
				Day: day, CampaignID: campaignID(p.ad / adsPerCampaign), AdID: adID(p.ad),
				Placement: market.Placement{
					SiteID: siteID(p.page % sites), PageID: market.PageID(pageAt(p.page)), Slot: "main", Topic: n.topics.All()[p.page%n.topics.Len()].ID, Context: market.ContextPage, Country: "PL",
				},
				Amounts: totals.Amounts{{Measure: totals.Views, N: count}, {Measure: totals.Spend, N: 4000 * count}, {Measure: totals.Earned, N: 2800 * count}},
			})
		}
		blocks := totals.Set{}
		err = blocks.Spread(facts)
		if err == nil {
			err = db.Write(ctx, func(tx *store.Tx) error { return tx.AddTotals(ctx, blocks) })
		}
	}
	return db, err
}

func measureReports(ctx context.Context, table *table, n *network) error {
	today, events := market.DayOf(time.Now(), time.UTC), int(1e6**scale)
	var stores [2]*store.Store
	for i, size := range [...]int{events, 10 * events} {
		var err error
		if stores[i], err = withEvents(ctx, n, size, today); err != nil {
			return err
		}
		defer stores[i].Close()
	}
	var all []comparison
	for _, s := range []struct {
		name  string
		scope store.ReportScope
	}{{"the network", store.ReportScope{}}, {"the busiest site", store.ReportScope{SiteID: siteID(0)}}, {"the busiest campaign", store.ReportScope{CampaignID: campaignID(0)}}} {
		for _, by := range totals.Dimensions {
			c, err := compareReport(ctx, stores, store.ReportQuery{ReportScope: s.scope, From: today - 29, To: today, By: by, Limit: 50})
			if c.name = s.name + " by " + string(by); err != nil {
				return fmt.Errorf("the report of %s: %w", c.name, err)
			}
			all = append(all, c)
		}
	}
	add := func(work string, c comparison) {
		table.add(work, "the same over a tenth as many", "2x its time or less", c.time <= 2, "%.2fx (%.1f ms), for %.1fx the rows", c.time, 1000*c.seconds, c.rows)
	}
	add(fmt.Sprintf("A 30-day report over %d events: %s", 10*events, all[0].name), all[0])
	slices.SortFunc(all, func(a, b comparison) int { return cmp.Compare(b.time, a.time) })
	for i, c := range all {
		if c.time <= 2 {
			add(fmt.Sprintf("The worst of the other %d kinds: %s", len(all)-i, c.name), c)
			break
		}
		add("The same: "+c.name, c)
	}
	return nil
}

// comparison says how many times the time and the rows a report has over more events, and how long it takes then.
type comparison struct {
	name                string
	time, rows, seconds float64
}

func compareReport(ctx context.Context, stores [2]*store.Store, query store.ReportQuery) (comparison, error) {
	var reports [2]store.Report
	run := func(i int) func() error {
		return func() (err error) {
			if reports[i], err = stores[i].Report(ctx, query); err == nil && reports[i].Total.Views == 0 {
				err = errors.New("it is empty")
			}
			return err
		}
	}
	seconds, err := timeEach(run(0), run(1))
	if err != nil {
		return comparison{}, err
	}
	return comparison{time: medianRatio(seconds[1], seconds[0]), rows: float64(reports[1].Count) / float64(reports[0].Count), seconds: median(seconds[1])}, nil
}
