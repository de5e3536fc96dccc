package manage

import (
	"context"
	"net/netip"
	"sync"
	"time"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

const (
	throttleWindow = 15 * time.Minute
	// triesPerClient covers failed sign-ins, sign-ups and requests for a reset link together.
	triesPerClient = 50
	// triesPerLogin is how many passwords may be tried on one login, from anywhere and on any node.
	triesPerLogin = 10
	// maxThrottledClients bounds the memory. Past it the window ends early.
	maxThrottledClients = 100_000
)

var errTooManyTries = market.Errorf(market.TooMany, "too many tries: wait 15 minutes, then try again")

// Client is where a stranger's request comes from.
type Client struct {
	// Address is used for throttling, in memory alone.
	Address netip.Addr
	// Browser is a label such as "Firefox, Linux", for the list of sessions.
	Browser string
}

// clientThrottle counts tries by network. Each node counts for itself, so that no address is stored.
type clientThrottle struct {
	mu    sync.Mutex
	ends  time.Time
	tries map[netip.Addr]int
}

// add counts n tries, or takes them back if n is negative.
func (t *clientThrottle) add(client Client, n int, now time.Time) error {
	network := client.Address
	if network.Is6() {
		network = netip.PrefixFrom(network, 64).Masked().Addr()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !now.Before(t.ends) || len(t.tries) >= maxThrottledClients {
		t.ends, t.tries = now.Add(throttleWindow), map[netip.Addr]int{}
	}
	if t.tries[network] += n; t.tries[network] > triesPerClient {
		return errTooManyTries
	}
	return nil
}

// throttle counts a try at a subject across all nodes, and refuses it past the limit for the window.
// It has a transaction of its own, since the count must stand when the try fails.
func (s *Service) throttle(ctx context.Context, subject string, limit int) error {
	var tries int
	err := s.cfg.Store.Write(ctx, func(tx *store.Tx) (err error) {
		tries, err = tx.CountAttempt(ctx, digest(subject), s.stamp(), throttleWindow)
		return err
	})
	if err == nil && tries > limit {
		return errTooManyTries
	}
	return err
}

func passwordTries(email string) string { return "password " + email }
