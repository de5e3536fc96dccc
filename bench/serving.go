//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"time"
)

const hotPages = 1000

// rig is the servers under load. All are paused but the one whose round it is.
type rig struct {
	table        *table
	network      *network
	binary       string
	server, bare *process
	pages        []target
}

// contestant runs one round.
type contestant func() (result, error)

// leastGood is the share of replies that must hold an ad. The rest are pages that no seeded ad fits.
const leastGood = 0.97

func (p *process) under(l load, least float64) contestant {
	return func() (r result, err error) {
		err = p.alone(func() (err error) {
			r, err = l.run(p.address, *roundTime)
			return err
		})
		if err == nil && float64(r.good) < least*float64(r.requests) {
			err = fmt.Errorf("only %d of %d replies were as they should be", r.good, r.requests)
		}
		return r, err
	}
}

type series struct{ perSecond, p99 []float64 }

// interleave gives each contestant a round in turn, after one that does not count. Give it two:
// a paused server's timers run on, so each round also carries the periodic work of the pause before it.
func interleave(contestants ...contestant) ([]series, error) {
	all := make([]series, len(contestants))
	for round := -1; round < *rounds; round++ {
		for i, run := range contestants {
			r, err := run()
			if err != nil {
				return nil, err
			}
			if round >= 0 {
				all[i].perSecond, all[i].p99 = append(all[i].perSecond, r.perSecond), append(all[i].p99, r.p99)
			}
		}
	}
	return all, nil
}

func (t *table) addRate(work, against string, least float64, ours, theirs series) {
	ratio := medianRatio(ours.perSecond, theirs.perSecond)
	t.add(work, against, fmt.Sprintf("%gx or more", least), ratio >= least, "%.3fx (%.0f/s against %.0f/s)", ratio, median(ours.perSecond), median(theirs.perSecond))
}

func measureServing(ctx context.Context, table *table, n *network) (err error) {
	r := &rig{table: table, network: n, pages: targets(n.pages)}
	if err := n.seed(ctx); err != nil {
		return err
	}
	if r.binary, err = buildBinary(ctx); err != nil {
		return err
	}
	if wanted("start") {
		if err := r.measureStart(ctx); err != nil {
			return err
		}
	}
	self, _ := os.Executable()
	if r.bare, err = start(ctx, self, "-bare"); err != nil {
		return err
	}
	defer r.bare.stop() //nolint:errcheck // it dies of the signal
	if r.server, err = startServer(ctx, r.binary, n); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.server.stop()) }()
	log.Printf("the server's profiles are at %s/debug/pprof/", r.server.metrics)
	if err := r.server.warmUp(evenly(r.pages[:hotPages])); err != nil {
		return err
	}
	if err := errors.Join(r.server.pause(), r.bare.pause()); err != nil {
		return err
	}
	for _, part := range []struct {
		name    string
		measure func(context.Context) error
	}{{"hot", r.measureHot}, {"hot", r.measureFewAds}, {"views", r.measureViews}, {"all-pages", r.measureAllPages}, {"busy", r.measureBusy}} {
		if wanted(part.name) {
			if err := part.measure(ctx); err != nil {
				return err
			}
		}
	}
	peak, err := r.server.peakMemory()
	table.add("Peak memory through all that, model loaded", "", "under 1 GB", peak < 1000, "%d MB", peak)
	return err
}

func (r *rig) measureHot(context.Context) error {
	hot := evenly(r.pages[:hotPages])
	all, err := interleave(r.bare.under(hot.toBare(), 1), r.server.under(hot, leastGood))
	if err != nil {
		return err
	}
	bare, ours := all[0], all[1]
	r.table.addRate("Decisions a second on 1,000 hot pages, 64 connections", "bare net/http, 900 bytes", 0.85, ours, bare)
	p99 := medianRatio(ours.p99, bare.p99)
	r.table.add("Their p99", "the same", "1.5x or less", p99 <= 1.5, "%.2fx (%.1f ms against %.1f ms)", p99, 1000*median(ours.p99), 1000*median(bare.p99))
	return nil
}

func (r *rig) measureFewAds(ctx context.Context) error {
	few := &network{ads: 1000, pages: hotPages, topics: r.network.topics, version: r.network.version, samples: r.network.samples}
	if err := few.seed(ctx); err != nil {
		return err
	}
	small, err := startServer(ctx, r.binary, few)
	if err != nil {
		return err
	}
	hot := evenly(r.pages[:hotPages])
	err = small.warmUp(hot)
	// A thousand ads leave some topics with none in a language. An empty reply is cheaper, which only makes the comparison harder.
	all, raceErr := interleave(small.under(hot, 0.6), r.server.under(hot, leastGood))
	if err := errors.Join(err, raceErr, small.stop()); err != nil {
		return err
	}
	r.table.addRate(fmt.Sprintf("Hot decisions at %d ads", r.network.ads), "at 1,000 ads", 0.9, all[1], all[0])
	return nil
}

func (r *rig) measureAllPages(context.Context) error {
	zipf := byZipf(r.pages)
	log.Printf("warming up for %s", *warmUp)
	err := r.server.alone(func() error {
		_, err := zipf.run(r.server.address, *warmUp)
		return err
	})
	all, raceErr := interleave(r.bare.under(zipf.toBare(), 1), r.server.under(zipf, leastGood))
	if err := errors.Join(err, raceErr); err != nil {
		return err
	}
	r.table.addRate("Decisions over all pages (Zipf, s = 1.1)", "bare net/http", 0.7, all[1], all[0])
	return nil
}

func (r *rig) measureStart(ctx context.Context) error {
	var starts []float64
	for range *rounds {
		server, err := startServer(ctx, r.binary, r.network)
		if err != nil {
			return err
		}
		first, err := evenly(r.pages[:hotPages]).run(server.address, 10*time.Millisecond)
		for err == nil && first.good == 0 {
			first, err = evenly(r.pages[:hotPages]).run(server.address, 10*time.Millisecond)
		}
		starts = append(starts, time.Since(server.began).Seconds())
		if err := errors.Join(err, server.stop()); err != nil {
			return err
		}
	}
	version, err := timeEach(func() error { return exec.CommandContext(ctx, r.binary, "version").Run() })
	if err != nil {
		return err
	}
	r.table.add("Start to the first ad", "", "5 s", median(starts) <= 5, "%.1f s", median(starts))
	r.table.add("`trafny version`", "", "30 ms", median(version[0]) <= 0.030, "%.0f ms", 1000*median(version[0]))
	return nil
}
