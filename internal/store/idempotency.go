package store

import (
	"context"
	"time"

	"github.com/trafny/trafny/internal/market"
)

// EarlierResult reads the result stored under an account's idempotency key into what
// result points at, and returns the hash of the request that gave it, or ErrNotFound.
func (r *Reader) EarlierResult(ctx context.Context, account market.ID, key string, result any) (requestHash []byte, err error) {
	return one(ctx, r, func(hash *[]byte) []any { return []any{hash, asJSON{result}} },
		`SELECT request_hash, result FROM idempotency_keys WHERE account_id = ? AND name = ?`, account, key)
}

// KeepResult stores a request's result under an account's idempotency key.
func (tx *Tx) KeepResult(ctx context.Context, account market.ID, key string, requestHash []byte, result any, now time.Time) error {
	return tx.exec(ctx, `INSERT INTO idempotency_keys (account_id, name, request_hash, result, created_at) VALUES (?, ?, ?, ?, ?)`,
		account, key, requestHash, asJSON{result}, at(now))
}
