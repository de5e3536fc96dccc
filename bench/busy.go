//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/trafny/trafny/internal/crawl"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

// crawledSites each have a page waiting at all times. At one page a second each, that is more than the crawler can read.
const crawledSites = 30

// busywork changes campaigns and gives the crawler pages, from outside the server.
type busywork struct {
	*rig
	db    *store.Store
	sites []market.Site
	reads atomic.Int64
}

func (r *rig) measureBusy(ctx context.Context) error {
	b := &busywork{rig: r}
	err := r.server.alone(func() (err error) {
		b.db, err = store.OpenSQLite(ctx, r.network.folder())
		return err
	})
	if err != nil {
		return err
	}
	defer b.db.Close()
	for range crawledSites {
		host := httptest.NewServer(http.HandlerFunc(b.serveArticle))
		defer host.Close()
		site, _ := market.NewSite(host.URL)
		site.AccountID, site.VerifiedBy, site.Review, site.Trusted = publisherID(0), "operator", market.Approved, true
		b.sites = append(b.sites, site)
	}
	hot := evenly(r.pages[:hotPages])
	var reads int64
	all, err := interleave(r.server.under(hot, leastGood), func() (round result, err error) {
		err = r.server.alone(func() error {
			if err := b.startCrawl(ctx); err != nil {
				return err
			}
			changing, stop := context.WithCancel(ctx)
			changed := make(chan error)
			go func() { changed <- b.changeCampaigns(changing) }()
			before := b.reads.Load()
			round, err = hot.run(r.server.address, *roundTime)
			reads += b.reads.Load() - before
			stop()
			return cmp.Or(err, <-changed, b.finishCrawl(ctx))
		})
		return round, err
	})
	if err != nil {
		return err
	}
	r.table.addRate(fmt.Sprintf("Hot decisions while 10 campaigns a second change and the crawler is busy (%.0f pages/s, with the model)",
		float64(reads)/float64(*rounds+1)/roundTime.Seconds()), "the quiet run", 0.6, all[1], all[0])
	return nil
}

// serveArticle answers every path with a long text on some topic.
func (b *busywork) serveArticle(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/robots.txt" {
		http.NotFound(w, r)
		return
	}
	b.reads.Add(1)
	t := b.network.topics.All()[rand.IntN(b.network.topics.Len())]
	text := "<p>" + html.EscapeString(r.URL.Path+" "+strings.Join(t.ExamplesEN, " ")) + "</p>"
	_, _ = io.WriteString(w, "<!doctype html><title>"+t.NameEN+"</title><article>"+strings.Repeat(text, 3)+"</article>") // it fails only if the crawler has gone
}

// startCrawl asks for enough new pages to keep the crawler at work for a round.
func (b *busywork) startCrawl(ctx context.Context) error {
	err := b.db.Write(ctx, func(tx *store.Tx) (err error) {
		for i := range b.sites {
			err = cmp.Or(err, tx.PutSite(ctx, &b.sites[i]))
		}
		return err
	})
	for _, site := range b.sites {
		for range int(roundTime.Seconds() + 0.99) {
			err = cmp.Or(err, b.askForAd(site))
		}
	}
	return err
}

// askForAd names a new page. The server may take a moment to hear of a new site.
func (b *busywork) askForAd(site market.Site) error {
	address := fmt.Sprintf("http://%s/v1/ads?site=%s&url=%s", b.server.address, site.ID, url.QueryEscape(site.URL+"/article-"+market.NewID().String()))
	for range 500 {
		response, err := http.Get(address)
		if err != nil {
			return err
		}
		if response.Body.Close(); response.StatusCode == http.StatusOK {
			return nil
		}
		time.Sleep(10 * time.Millisecond)
	}
	return errors.New("the server never heard of " + site.URL)
}

// finishCrawl waits for the queue to empty, so that the next quiet round is quiet.
func (b *busywork) finishCrawl(ctx context.Context) error {
	for range 1200 {
		if load, err := crawl.New(crawl.Config{Store: b.db}).Load(ctx, 1); err != nil || load.Queued == 0 {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
	return errors.New("the crawler did not finish its queue")
}

func (b *busywork) changeCampaigns(ctx context.Context) error {
	random := rand.New(rand.NewPCG(rand.Uint64(), 0))
	for tick := time.Tick(100 * time.Millisecond); ; {
		campaign := b.network.campaign(random.IntN(b.network.ads/adsPerCampaign), random)
		if err := b.db.Write(ctx, func(tx *store.Tx) error { return tx.PutCampaign(ctx, &campaign) }); err != nil && ctx.Err() == nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
	}
}
