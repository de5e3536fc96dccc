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

// LinkPurpose says what a Link opens.
type LinkPurpose string

// The purposes. Each is also the first part of its link's path.
const (
	SetUpLink      LinkPurpose = "setup"
	InvitationLink LinkPurpose = "join"
	ResetLink      LinkPurpose = "reset"
)

// Link is a secret address that works once.
type Link struct {
	ID         market.ID   `json:"id"`
	Purpose    LinkPurpose `json:"-"`
	SecretHash []byte      `json:"-"`
	// AccountID is the account that an invitation leads into, or zero if it opens a new one.
	AccountID market.ID `json:"account_id,omitempty"`
	Email     string    `json:"email"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
}

var links = newTable("links", "id, purpose, secret_hash, account_id, email, created_at, expires_at",
	func(l *Link) []any {
		return []any{&l.ID, &l.Purpose, &l.SecretHash, &l.AccountID, &l.Email, millis{&l.CreatedAt}, millis{&l.ExpiresAt}}
	})

// Link returns one link.
func (r *Reader) Link(ctx context.Context, id market.ID) (Link, error) { return links.get(ctx, r, id) }

// LinkBySecret returns the link whose secret has a hash, unless it has expired.
func (r *Reader) LinkBySecret(ctx context.Context, purpose LinkPurpose, hash []byte, now time.Time) (Link, error) {
	return one(ctx, r, links.fields, links.selectAll+` WHERE purpose = ? AND secret_hash = ? AND expires_at > ?`, purpose, hash, at(now))
}

// Invitations lists the open invitations into an account, or those to open a new one if account is zero.
func (r *Reader) Invitations(ctx context.Context, account market.ID, now time.Time) ([]Link, error) {
	return all(ctx, r, links.fields, links.selectAll+` WHERE purpose = ? AND account_id = ? AND expires_at > ? ORDER BY id`, InvitationLink, account, at(now))
}

// AddLink stores a new link.
func (tx *Tx) AddLink(ctx context.Context, link *Link) error { return links.put(ctx, tx, link) }

// DeleteLink withdraws a link.
func (tx *Tx) DeleteLink(ctx context.Context, id market.ID) error {
	return tx.exec(ctx, `DELETE FROM links WHERE id = ?`, id)
}

// DeleteLinksTo withdraws every link that was made for an address.
func (tx *Tx) DeleteLinksTo(ctx context.Context, email string) error {
	return tx.exec(ctx, `DELETE FROM links WHERE email = ?`, email)
}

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

// Lifetimes say how long the rows that do not name their own end are kept.
type Lifetimes struct{ IdleSession, IdempotencyKey, Letter time.Duration }

// DeleteExpired removes the sessions, links, attempts, idempotency keys and sent letters whose time is up.
func (tx *Tx) DeleteExpired(ctx context.Context, now time.Time, keep Lifetimes) error {
	for _, step := range []struct {
		query string
		age   time.Duration
	}{
		{`DELETE FROM sessions WHERE used_at <= ?`, keep.IdleSession},
		{`DELETE FROM links WHERE expires_at <= ?`, 0},
		{`DELETE FROM attempts WHERE ends_at <= ?`, 0},
		{`DELETE FROM idempotency_keys WHERE created_at <= ?`, keep.IdempotencyKey},
		{`DELETE FROM outbox WHERE created_at <= ?`, keep.Letter},
	} {
		if err := tx.exec(ctx, step.query, at(now.Add(-step.age))); err != nil {
			return err
		}
	}
	return nil
}
