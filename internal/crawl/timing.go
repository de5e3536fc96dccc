package crawl

import (
	"time"

	"github.com/trafny/trafny/internal/market"
)

// How long a good read stays true.
const (
	firstRefresh = 12 * time.Hour
	minRefresh   = time.Hour
	maxRefresh   = 14 * 24 * time.Hour
)

// How long a host is left alone.
const (
	maxCrawlDelay = time.Hour
	maxRetryAfter = 24 * time.Hour
	maxBackOff    = 10 * time.Minute
	// quietGap follows a turn that made no request, so that blocked URLs cannot keep the database busy.
	quietGap = 50 * time.Millisecond
)

// blockedRetry is how soon a robots.txt that blocks a page is read again, if ads are still asked for.
const blockedRetry = time.Hour

// nextRefresh halves the wait after a read that found the page changed, and lengthens it by half after one that did not.
func nextRefresh(last time.Duration, changed bool) time.Duration {
	switch {
	case last == 0:
		return firstRefresh
	case changed:
		return max(last/2, minRefresh)
	}
	return min(last*3/2, maxRefresh)
}

// retryIn returns how long a page waits after a number of failures in a row.
func retryIn(cause Cause, failures int) time.Duration {
	switch cause {
	case Blocked:
		return blockedRetry
	case ServerError, RobotsUnreachable, DNSOrTLS, AddressRefused:
		return doubled(30*time.Second, failures-1, time.Hour)
	}
	return doubled(5*time.Minute, failures-1, 24*time.Hour)
}

func doubled(base time.Duration, times int, limit time.Duration) time.Duration {
	for ; times > 0 && base < limit; times-- {
		base *= 2
	}
	return min(base, limit)
}

// The shares of words that two reads must have in common.
const (
	// unchangedShare lets a clock or a count of comments pass for no change.
	unchangedShare = 0.9
	// samePageShare lets two forms of one article pass for one page.
	samePageShare = 0.7
)

// sharedWords returns the share of all words of two profiles that are in both.
func sharedWords(p, q *market.Profile) float64 {
	a, b, both := p.Words, q.Words, 0
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, both = a[1:], b[1:], both+1
		}
	}
	return float64(both) / float64(max(1, len(p.Words)+len(q.Words)-both))
}
