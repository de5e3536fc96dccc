package crawl

import (
	"maps"
	"sync"
	"sync/atomic"
)

// Stats counts what this process's crawler has done since it started.
type Stats struct {
	// Noticed counts the pages that ad requests reported, and Shed those of them that found no room in memory.
	Noticed, Shed int64
	// Requests counts requests to sites, robots.txt included, and Bytes their bodies after decompression.
	Requests, Bytes int64
	// Outcomes counts attempts at pages by their end: "read", "unchanged", "redirected" or a Cause.
	Outcomes map[string]int64
	// Reprofiled counts the profiles that were made again from stored text.
	Reprofiled int64
	// Active is how many hosts are being fetched from now.
	Active int64
}

type counters struct {
	noticed, shed, requests, bytes, reprofiled, active atomic.Int64

	mu       sync.Mutex
	outcomes map[string]int64
}

func (c *counters) outcome(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.outcomes == nil {
		c.outcomes = map[string]int64{}
	}
	c.outcomes[name]++
}

// Stats returns the counts so far, from memory. Load has the length of the queue.
func (c *Crawler) Stats() Stats {
	n := &c.counts
	n.mu.Lock()
	defer n.mu.Unlock()
	return Stats{
		Noticed: n.noticed.Load(), Shed: n.shed.Load(), Requests: n.requests.Load(), Bytes: n.bytes.Load(),
		Outcomes: maps.Clone(n.outcomes), Reprofiled: n.reprofiled.Load(), Active: n.active.Load(),
	}
}
