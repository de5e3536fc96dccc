package store

import (
	"context"
	"time"
)

// CountAttempt adds one try at a subject, and returns how many its window now holds. The first try opens the window.
func (tx *Tx) CountAttempt(ctx context.Context, subject []byte, now time.Time, window time.Duration) (int, error) {
	if err := tx.exec(ctx, `DELETE FROM attempts WHERE subject = ? AND ends_at <= ?`, subject, at(now)); err != nil {
		return 0, err
	}
	return one(ctx, &tx.Reader, single[int], `INSERT INTO attempts (subject, tries, ends_at) VALUES (?, 1, ?)
		ON CONFLICT (subject) DO UPDATE SET tries = attempts.tries + 1 RETURNING tries`, subject, at(now.Add(window)))
}

// ClearAttempts forgets the tries at a subject.
func (tx *Tx) ClearAttempts(ctx context.Context, subject []byte) error {
	return tx.exec(ctx, `DELETE FROM attempts WHERE subject = ?`, subject)
}
