package store

import (
	"context"
	"time"

	"github.com/trafny/trafny/internal/market"
)

// APIKey lets a program act for an account.
type APIKey struct {
	ID         market.ID `json:"id"`
	AccountID  market.ID `json:"account_id"`
	Name       string    `json:"name"`
	SecretHash []byte    `json:"-"`
	// Hint is the secret's last four characters.
	Hint      string    `json:"hint"`
	Scopes    []string  `json:"scopes"`
	ReadOnly  bool      `json:"read_only"`
	CreatedAt time.Time `json:"created_at"`
	UsedAt    time.Time `json:"used_at,omitzero"`
}

var apiKeys = newTable("api_keys", "id, account_id, name, secret_hash, hint, scopes, read_only, created_at, used_at",
	func(k *APIKey) []any {
		return []any{&k.ID, &k.AccountID, &k.Name, &k.SecretHash, &k.Hint, asJSON{&k.Scopes}, &k.ReadOnly, millis{&k.CreatedAt}, millis{&k.UsedAt}}
	})

// APIKey returns one key.
func (r *Reader) APIKey(ctx context.Context, id market.ID) (APIKey, error) {
	return apiKeys.get(ctx, r, id)
}

// APIKeyBySecret returns the key whose secret has a hash.
func (r *Reader) APIKeyBySecret(ctx context.Context, hash []byte) (APIKey, error) {
	return one(ctx, r, apiKeys.fields, apiKeys.selectAll+` WHERE secret_hash = ?`, hash)
}

// APIKeys lists an account's keys, oldest first.
func (r *Reader) APIKeys(ctx context.Context, account market.ID) ([]APIKey, error) {
	return all(ctx, r, apiKeys.fields, apiKeys.selectAll+` WHERE account_id = ? ORDER BY id`, account)
}

// AddAPIKey stores a new key.
func (tx *Tx) AddAPIKey(ctx context.Context, key *APIKey) error { return apiKeys.put(ctx, tx, key) }

// TouchAPIKey notes that a key was used.
func (tx *Tx) TouchAPIKey(ctx context.Context, id market.ID, now time.Time) error {
	return tx.exec(ctx, `UPDATE api_keys SET used_at = ? WHERE id = ?`, at(now), id)
}

// DeleteAPIKey revokes a key.
func (tx *Tx) DeleteAPIKey(ctx context.Context, id market.ID) error {
	return tx.exec(ctx, `DELETE FROM api_keys WHERE id = ?`, id)
}
