package store

import (
	"context"
	"time"

	"github.com/trafny/trafny/internal/market"
)

// TopUpState says where a TopUpRequest stands.
type TopUpState string

// The states of a top-up request.
const (
	TopUpWaiting   TopUpState = "waiting"
	TopUpConfirmed TopUpState = "confirmed"
	TopUpCancelled TopUpState = "cancelled"
)

// TopUpRequest is an advertiser's word that money is on its way.
type TopUpRequest struct {
	ID        market.ID `json:"id"`
	AccountID market.ID `json:"account_id"`
	// Reference goes in the transfer's title.
	Reference string `json:"reference"`
	// Amount is what was asked for, and once confirmed, what arrived.
	Amount    market.Micros `json:"amount_micros"`
	State     TopUpState    `json:"state" enum:"waiting,confirmed,cancelled"`
	CreatedAt time.Time     `json:"created_at"`
	ClosedAt  time.Time     `json:"closed_at,omitzero"`
}

var topUpRequests = newTable("top_up_requests", "id, account_id, reference, amount, state, created_at, closed_at",
	func(t *TopUpRequest) []any {
		return []any{&t.ID, &t.AccountID, &t.Reference, &t.Amount, &t.State, millis{&t.CreatedAt}, millis{&t.ClosedAt}}
	})

// TopUpRequest returns one request.
func (r *Reader) TopUpRequest(ctx context.Context, id market.ID) (TopUpRequest, error) {
	return topUpRequests.get(ctx, r, id)
}

// TopUpRequestByReference returns the request with a reference.
func (r *Reader) TopUpRequestByReference(ctx context.Context, reference string) (TopUpRequest, error) {
	return one(ctx, r, topUpRequests.fields, topUpRequests.selectAll+` WHERE reference = ?`, reference)
}

// TopUpFilter selects top-up requests. A field that is not set selects all.
type TopUpFilter struct {
	AccountID market.ID
	State     TopUpState
	Paging
}

// TopUpRequests lists requests, newest first.
func (r *Reader) TopUpRequests(ctx context.Context, want TopUpFilter) ([]TopUpRequest, error) {
	var f filter
	f.add(want.AccountID != 0, "account_id = ?", want.AccountID)
	f.add(want.State != "", "state = ?", want.State)
	return topUpRequests.listNewest(ctx, r, f, want.Paging)
}

// PutTopUpRequest adds or replaces a request.
func (tx *Tx) PutTopUpRequest(ctx context.Context, request *TopUpRequest) error {
	return topUpRequests.put(ctx, tx, request)
}
