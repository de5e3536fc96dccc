package ledger

import (
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// chore is work that repeats. It rests restFactor times as long as it last took, within
// its bounds, so that a small network's figures are fresh and a busy one's are cheap.
type chore struct {
	name              string
	shortest, longest time.Duration
	do                func(context.Context) error
	// urgent, if set, cuts a rest short.
	urgent func() bool
}

const (
	restFactor = 30
	tick       = 250 * time.Millisecond
	// choreTimeout ends work on a connection that has silently died.
	choreTimeout = 10 * time.Minute
	// drainTimeout bounds the last flush.
	drainTimeout = 10 * time.Second
)

// Run does the periodic work until ctx ends, and then writes out what is still in memory.
func (l *Ledger) Run(ctx context.Context) {
	crowded := func() bool { return l.counter.kinds.Load() >= crowdedCounts }
	var running sync.WaitGroup
	for _, c := range []chore{
		{"bill the spool", time.Second, time.Second, l.billSpool, nil},
		{"settle balances", tick, 2*time.Second - tick, l.settle, nil},
		{"roll up reports", 2 * time.Second, time.Minute, l.rollUp, crowded},
		{"close the day", time.Minute, time.Minute, l.closeDays, nil},
		{"drop old records", time.Minute, time.Minute, l.dropOldWhenCalm(), nil},
	} {
		running.Go(func() { l.repeat(ctx, c) })
	}
	running.Wait()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	l.queue.drain(ctx)
	if err := l.Flush(ctx); err != nil {
		l.log.Error("the last counts of requests were not written; views and clicks are safe", "error", err)
	}
}

func (l *Ledger) repeat(ctx context.Context, c chore) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	alarm := rate.Sometimes{Interval: time.Minute}
	for {
		started := time.Now()
		limited, cancel := context.WithTimeout(ctx, choreTimeout)
		err := c.do(limited)
		cancel()
		if err != nil && ctx.Err() == nil {
			alarm.Do(func() { l.log.Error("the ledger could not "+c.name, "error", err) })
		}
		due := time.Now().Add(min(c.longest, max(c.shortest, restFactor*time.Since(started))) - tick/2)
		for resting := true; resting; {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				resting = time.Now().Before(due) && (err != nil || c.urgent == nil || !c.urgent())
			}
		}
	}
}

// calmAfter is how long the database must have answered before claims are dropped.
// After a long outage, that gives every node the time to bill its spool against them.
const calmAfter = 15 * time.Minute

func (l *Ledger) dropOldWhenCalm() func(context.Context) error {
	troubled := time.Now()
	return func(ctx context.Context) error {
		if l.db.Ping(ctx) != nil || l.Stats().SpoolBytes > 0 {
			troubled = time.Now()
		}
		if time.Since(troubled) < calmAfter {
			return nil
		}
		return l.dropOld(ctx)
	}
}
