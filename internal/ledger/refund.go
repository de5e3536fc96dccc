package ledger

import (
	"context"
	"time"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

// Batch is the traffic of a site, of a campaign, or of a campaign on a site, over some days.
type Batch struct {
	SiteID     market.ID  `json:"site_id,omitempty"`
	CampaignID market.ID  `json:"campaign_id,omitempty"`
	From       market.Day `json:"from"`
	To         market.Day `json:"to"`
}

// Refunded is what a refund gives back.
type Refunded struct {
	// Amount goes to advertisers. It is the sum of the two parts.
	Amount         market.Micros `json:"amount_micros"`
	FromPublishers market.Micros `json:"from_publishers_micros"`
	FromNetwork    market.Micros `json:"from_network_micros"`
	Views          int64         `json:"views"`
	Clicks         int64         `json:"clicks"`
}

// PreviewRefund returns what Refund would give back now.
func PreviewRefund(ctx context.Context, db *store.Store, batch Batch) (sum Refunded, err error) {
	err = db.Snapshot(ctx, func(r *store.Reader) error {
		_, sum, err = refundEntries(ctx, r, batch)
		return err
	})
	return sum, err
}

// Refund gives advertisers back all that they paid for a batch of bad traffic, from the publishers'
// and the network's shares of it. What an earlier refund covered is left out, and if that leaves
// nothing, the error is market.Conflict. Both sides see the reason in their statements.
// A publisher who was already paid goes below zero, and later earnings make that up.
func Refund(ctx context.Context, tx *store.Tx, batch Batch, reason string, at time.Time) (Refunded, error) {
	if err := market.CheckRequiredLine("reason", reason, maxNote); err != nil {
		return Refunded{}, err
	}
	if err := tx.Lock(ctx, store.LockLedger); err != nil {
		return Refunded{}, err
	}
	entries, sum, err := refundEntries(ctx, &tx.Reader, batch)
	if err != nil {
		return Refunded{}, err
	}
	if len(entries) == 0 {
		return Refunded{}, market.Errorf(market.Conflict, "there is nothing to refund: this traffic was not billed, or has been refunded already")
	}
	for i := range entries {
		entries[i].At, entries[i].Note = at, reason
	}
	return sum, post(ctx, tx, entries...)
}

func refundEntries(ctx context.Context, r *store.Reader, batch Batch) (entries []market.Entry, sum Refunded, err error) {
	if batch.SiteID == 0 && batch.CampaignID == 0 {
		return nil, sum, market.Invalidf("site_id", "a refund needs a site, a campaign or both")
	}
	if batch.From <= 0 || batch.To < batch.From {
		return nil, sum, market.Invalidf("to", "a refund needs a first day, and a last day that is not before it")
	}
	billed, err := netTraffic(ctx, r, batch)
	for _, e := range billed {
		if e.Amount > 0 {
			sum = Refunded{sum.Amount + e.Amount, sum.FromPublishers + e.Amount - e.Fee, sum.FromNetwork + e.Fee, sum.Views + e.Views, sum.Clicks + e.Clicks}
			e.Kind, e.Amount, e.Fee, e.Views, e.Clicks = market.EntryRefund, -e.Amount, -e.Fee, -e.Views, -e.Clicks
			entries = append(entries, e)
		}
	}
	return entries, sum, err
}
