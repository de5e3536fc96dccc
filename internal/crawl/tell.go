package crawl

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

const (
	// quietTime is how long a problem must have been gone for its return to be news.
	quietTime = 24 * time.Hour
	// seenEvery is how often a lasting problem is marked as still there.
	seenEvery = time.Hour
)

// Teller is told of a new problem, in English: see Problem.In. What it writes in tx, such as
// a letter for the outbox, is committed together with the mark that the problem has been told.
type Teller func(tx *store.Tx, site *market.Site, problem Problem) error

// TellProblems calls tell for each new problem that has lasted minAge, so that a blip alarms nobody.
// Any number of nodes may call it, every few minutes: each problem is told once, unless tell fails.
func (c *Crawler) TellProblems(ctx context.Context, minAge time.Duration, tell Teller) error {
	troubles, err := c.cfg.Store.Troubles(ctx, c.problemsSince())
	now := c.now()
	for _, trouble := range troubles {
		switch fresh := trouble.Since.After(trouble.SeenAt.Add(quietTime)); {
		case fresh && now.Sub(trouble.Since) >= minAge:
			err = errors.Join(err, c.tellOne(ctx, trouble, tell))
		case !fresh && now.Sub(trouble.SeenAt) >= seenEvery:
			err = errors.Join(err, c.cfg.Store.Write(ctx, func(tx *store.Tx) error {
				_, err := tx.MarkTroubleSeen(ctx, trouble, now)
				return err
			}))
		}
	}
	return err
}

func (c *Crawler) tellOne(ctx context.Context, trouble store.Trouble, tell Teller) error {
	site, err := c.cfg.Store.Site(ctx, trouble.SiteID)
	if err != nil {
		return err
	}
	problems, err := c.Problems(ctx, &site, "en")
	i := slices.IndexFunc(problems, func(p Problem) bool { return string(p.Cause) == trouble.Cause })
	if i < 0 {
		return err
	}
	return c.cfg.Store.Write(ctx, func(tx *store.Tx) error {
		if first, err := tx.MarkTroubleSeen(ctx, trouble, c.now()); err != nil || !first {
			return err
		}
		return tell(tx, &site, problems[i])
	})
}
