package store

import (
	"context"

	"github.com/trafny/trafny/internal/market"
)

var accounts = newTable("accounts",
	"id, name, operator, publisher, advertiser, imported, share_percent, payout_details, confidential, created_at",
	func(a *market.Account) []any {
		return []any{&a.ID, &a.Name, &a.Operator, &a.Publisher, &a.Advertiser, &a.Imported, &a.SharePercent, &a.PayoutDetails, &a.Confidential, millis{&a.CreatedAt}}
	})

// Account returns one account.
func (r *Reader) Account(ctx context.Context, id market.ID) (market.Account, error) {
	return accounts.get(ctx, r, id)
}

// AccountFilter selects accounts. A field that is not set selects all.
type AccountFilter struct {
	Operator, Publisher, Advertiser, Imported bool
	Paging
}

// Accounts lists accounts, oldest first.
func (r *Reader) Accounts(ctx context.Context, want AccountFilter) ([]market.Account, error) {
	var f filter
	f.add(want.Operator, "operator")
	f.add(want.Publisher, "publisher")
	f.add(want.Advertiser, "advertiser")
	f.add(want.Imported, "imported")
	return accounts.list(ctx, r, f, want.Paging)
}

// PutAccount adds or replaces an account.
func (tx *Tx) PutAccount(ctx context.Context, account *market.Account) error {
	tx.noteChange(AccountRecord, account.ID)
	return accounts.put(ctx, tx, account)
}
