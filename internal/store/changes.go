package store

import (
	"context"
	"sync"

	"github.com/trafny/trafny/internal/market"
)

// Record is the kind of thing that a Change is about.
type Record string

// The records that nodes hold in memory.
const (
	AccountRecord  Record = "account"
	SiteRecord     Record = "site"
	CampaignRecord Record = "campaign"
	AdRecord       Record = "ad"
	PageRecord     Record = "page"
	KeysRecord     Record = "keys"
	// FrontierRecord says that the crawler has new work. It has no id.
	FrontierRecord Record = "frontier"
)

// Change says that a record was added, changed or removed. Followers read it again.
type Change struct {
	Record Record    `json:"r"`
	ID     market.ID `json:"i"`
}

// ChangeSet is what one transaction changed. Positions rise by one, in the order of commits.
type ChangeSet struct {
	Position int64
	Changes  []Change
}

const (
	// keptChangeSets is how far behind a follower may fall before it must load everything again.
	keptChangeSets = 20_000
	lockChanges    = LockRecords - 1
	// changesChannel is the PostgreSQL channel on which each logged change set is announced.
	changesChannel = "trafny_changes"
)

// noteChange must be called by every write of a record that nodes hold in memory.
func (tx *Tx) noteChange(record Record, id market.ID) {
	tx.changes = append(tx.changes, Change{record, id})
}

// logChanges runs last in a transaction. Its lock is held to the commit, so that no
// position becomes visible before a lower one, which a sequence would not promise.
func (tx *Tx) logChanges(ctx context.Context) error {
	if len(tx.changes) == 0 {
		return nil
	}
	if err := tx.Lock(ctx, lockChanges); err != nil {
		return err
	}
	last, err := tx.ChangePosition(ctx)
	if err != nil {
		return err
	}
	if err := tx.exec(ctx, `INSERT INTO changes (position, records) VALUES (?, ?)`, last+1, asJSON{&tx.changes}); err != nil {
		return err
	}
	if err := tx.exec(ctx, `DELETE FROM changes WHERE position <= ?`, last+1-keptChangeSets); err != nil || !tx.postgres {
		return err
	}
	return tx.exec(ctx, `NOTIFY `+changesChannel)
}

// ChangePosition returns the position of the latest change set, or 0.
func (r *Reader) ChangePosition(ctx context.Context) (int64, error) {
	return one(ctx, r, single[int64], `SELECT COALESCE(MAX(position), 0) FROM changes`)
}

// ChangesAfter returns the change sets that follow a position, in order.
// If the first is not at position+1, those between have been dropped.
func (r *Reader) ChangesAfter(ctx context.Context, position int64) ([]ChangeSet, error) {
	return all(ctx, r, func(c *ChangeSet) []any { return []any{&c.Position, asJSON{&c.Changes}} },
		`SELECT position, records FROM changes WHERE position > ? ORDER BY position`, position)
}

// Changed returns a channel that is closed at the next change that this Store makes or hears of.
// Take it before reading. Changes by other processes may go unannounced, so poll as well.
func (s *Store) Changed() <-chan struct{} { return s.changed.next() }

// signal wakes any number of waiters at once.
type signal struct {
	mu      sync.Mutex
	waiting chan struct{}
}

func (s *signal) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting == nil {
		s.waiting = make(chan struct{})
	}
	return s.waiting
}

func (s *signal) raise() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting != nil {
		close(s.waiting)
		s.waiting = nil
	}
}
