package catalog

import (
	"context"
	"time"
)

const (
	// loadDeadline is how long an ad request waits for the store before it takes the next context level.
	loadDeadline = 150 * time.Millisecond
	// loadTimeout ends a load on a connection that has silently died. Until then, up to maxLoading may wait.
	loadTimeout = 5 * time.Second
	maxLoading  = 2000
	// loaderLinger is how long a loader waits for more work. A new goroutine must
	// first grow its stack to SQLite's depth, which adds a fifth to the cost of a load.
	loaderLinger = time.Second
)

// await returns what load gives, or nil once a reader has waited long enough. The load then goes on, for the
// next reader: cutting it short would throw its work away and cost a connection, just when the store is slow.
func (c *Catalog) await(load func(context.Context) *Page) *Page {
	if c.loading.Load() >= maxLoading {
		return nil
	}
	c.loading.Add(1)
	loaded := make(chan *Page, 1)
	job := func() {
		defer c.loading.Add(-1)
		ctx, cancel := c.config.Store.WithNetworkTimeout(context.Background(), loadTimeout)
		defer cancel()
		var page *Page
		_ = c.config.Jobs.Guard("load a page", func() error { // Guard has logged the only possible error
			page = load(ctx)
			return nil
		})
		loaded <- page
	}
	select {
	case c.idleLoaders <- job:
	default:
		go c.runLoader(job)
	}
	deadline := time.NewTimer(loadDeadline)
	defer deadline.Stop()
	select {
	case page := <-loaded:
		return page
	case <-deadline.C:
		return nil
	}
}

func (c *Catalog) runLoader(job func()) {
	for linger := time.NewTimer(loaderLinger); ; {
		job()
		linger.Reset(loaderLinger)
		select {
		case job = <-c.idleLoaders:
		case <-linger.C:
			return
		}
	}
}
