package crawl

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

const month = 30 * day

// simulatedPage is the times at which a page changes and asks for ads.
type simulatedPage struct{ changes, requests []time.Duration }

// arrivals returns the times of random events within a month, at a mean distance.
func arrivals(random *rand.Rand, mean time.Duration) (times []time.Duration) {
	for at := 0.0; ; {
		if at += random.ExpFloat64() * float64(mean); at >= float64(month) {
			return times
		}
		times = append(times, time.Duration(at))
	}
}

// simulatedSite has 2,000 pages, whose traffic follows Zipf's law and has nothing to do with how often they change.
// Of every twenty, twelve never change, five do every ten days, two daily and one every four hours.
func simulatedSite() []simulatedPage {
	random := rand.New(rand.NewPCG(2026, 3))
	pages := make([]simulatedPage, 2000)
	for i := range pages {
		pages[i].requests = arrivals(random, time.Duration(i+20)*20*time.Second)
		if mean := [20]time.Duration{1: 10 * day, 3: day, 5: 10 * day, 9: 10 * day, 10: 4 * time.Hour, 13: 10 * day, 15: day, 17: 10 * day}[i%20]; mean > 0 {
			pages[i].changes = arrivals(random, mean)
		}
	}
	return pages
}

// simulate returns the fetches that a rule for the interval makes, and the share of ad requests that it serves from outdated text.
func simulate(pages []simulatedPage, next func(last time.Duration, changed bool) time.Duration) (fetches int, stale float64) {
	requests := 0
	for _, page := range pages {
		var interval, due time.Duration
		unseen := page.changes
		for _, at := range page.requests {
			changed := len(unseen) > 0 && unseen[0] <= at
			if requests++; changed && interval > 0 {
				stale++
			}
			if at < due {
				continue
			}
			for len(unseen) > 0 && unseen[0] <= at {
				unseen = unseen[1:]
			}
			interval = next(interval, changed)
			fetches, due = fetches+1, at+interval
		}
	}
	return fetches, stale / float64(requests)
}

// With -v this prints the table in docs/crawler.md.
func TestASimulatedMonth(t *testing.T) {
	pages := simulatedSite()
	fetches, stale := simulate(pages, nextRefresh)
	t.Logf("%-10s %7d fetches %5.1f%% stale", "adaptive", fetches, 100*stale)
	fewest := math.MaxInt
	for _, hours := range []time.Duration{6, 12, 18, 24, 36, 48, 168} {
		fixedFetches, fixedStale := simulate(pages, func(time.Duration, bool) time.Duration { return hours * time.Hour })
		t.Logf("%-10s %7d fetches %5.1f%% stale", fmt.Sprintf("every %d h", hours), fixedFetches, 100*fixedStale)
		if fixedStale <= stale {
			fewest = min(fewest, fixedFetches)
		}
	}
	if fewest <= fetches {
		t.Errorf("a fixed interval is as fresh with %d fetches, against %d", fewest, fetches)
	}
}
