//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
	"github.com/trafny/trafny/internal/tally"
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
	random := rand.New(rand.NewPCG(3, 0))
	zipf, facts := rand.NewZipf(random, 1.1, 1, uint64(n.pages-1)), make([]tally.Fact, events/30)
	err = db.Write(ctx, func(tx *store.Tx) error { return seedSites(ctx, tx) })
	for day := today - 29; day <= today && err == nil; day++ {
		for i := range facts {
			page := int(zipf.Uint64())
			ad := (page*7919 + random.IntN(3)*1009) % n.ads
			facts[i] = tally.Fact{
				Day: day, CampaignID: campaignID(ad / adsPerCampaign), AdID: adID(ad),
				Placement: market.Placement{
					SiteID: siteID(page % sites), PageID: market.ID(page + 1), Slot: "main", Topic: n.topics.All()[page%n.topics.Len()].ID, Context: market.ContextPage, Country: "PL",
				},
				Amounts: [3]tally.Amount{{Measure: tally.Views, N: 1}, {Measure: tally.Spend, N: 4000}, {Measure: tally.Earned, N: 2800}},
			}
		}
		sheets := tally.Sheets{}
		err = cmp.Or(sheets.Spread(facts), db.Write(ctx, func(tx *store.Tx) error { return tx.AddSheets(ctx, sheets) }))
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
	for _, report := range []struct {
		name  string
		scope store.ReportScope
		by    tally.Dimension
	}{
		{"the network by day", store.ReportScope{}, tally.ByDay},
		{"the network by site", store.ReportScope{}, tally.BySite},
		{"the busiest site by page", store.ReportScope{SiteID: siteID(0)}, tally.ByPage},
	} {
		run := func(db *store.Store) func() error {
			return func() (err error) {
				for range 10 {
					got, reportErr := db.Report(ctx, store.ReportQuery{ReportScope: report.scope, From: today - 29, To: today, By: report.by, Limit: 50})
					if err = cmp.Or(err, reportErr); err == nil && got.Total.Views == 0 {
						err = fmt.Errorf("the report of %s is empty", report.name)
					}
				}
				return err
			}
		}
		seconds, err := timeEach(run(stores[0]), run(stores[1]))
		if err != nil {
			return err
		}
		ratio := medianRatio(seconds[1], seconds[0])
		table.add(fmt.Sprintf("A 30-day report over %d events: %s", 10*events, report.name), "the same over a tenth as many", "2x its time or less", ratio <= 2,
			"%.2fx (%.1f ms)", ratio, 100*median(seconds[1]))
	}
	return nil
}
