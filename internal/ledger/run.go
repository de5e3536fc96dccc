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
}

const (
	restFactor = 120
	tick       = 250 * time.Millisecond
	// choreTimeout ends work on a connection that has silently died.
	choreTimeout = 10 * time.Minute
	// drainTimeout bounds the last flush.
	drainTimeout = 10 * time.Second
)

// Run does the periodic work until ctx ends, and then writes out what is still in memory.
func (l *Ledger) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, c := range []chore{
		{"bill the spool", time.Second, time.Second, l.billSpool},
		{"settle balances", tick, 1500 * time.Millisecond, l.settle},
		{"roll up reports", 2 * time.Second, time.Minute, l.rollUp},
		{"pack its counts", tick, tick, l.packIfCrowded},
		{"close the day", time.Minute, time.Minute, l.closeDays},
		{"drop old records", time.Minute, time.Minute, l.dropOldWhenCalm()},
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
	alarm := rate.Sometimes{Interval: time.Minute}
	for ctx.Err() == nil {
		started := time.Now()
		limited, cancel := context.WithTimeout(ctx, choreTimeout)
		err := c.do(limited)
		cancel()
		if err != nil && ctx.Err() == nil {
			alarm.Do(func() { l.log.Error("the ledger could not "+c.name, "error", err) })
		}
		select {
		case <-ctx.Done():
		case <-time.After(min(c.longest, max(c.shortest, restFactor*time.Since(started)))):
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
