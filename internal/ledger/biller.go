package ledger

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

// billingTimeout ends a transaction that hangs. Its callers have long been answered from the spool.
const billingTimeout = time.Minute

// biller judges events against budgets and balances, and writes those that count to the journal.
//
// It keeps every balance in memory, so that a commit writes one row however many campaigns
// it bills. Under the ledger's lock it first reads what other processes have written since.
type biller struct {
	// busy is a lock that a caller can stop waiting for.
	busy chan struct{}
	// funds is exact as of revision.
	funds    funds
	revision int64
	terms    terms
}

// arrival is an event that passed the traffic checks, and when it came.
type arrival struct {
	Event
	at time.Time
	// tried marks a spooled event whose first commit may have succeeded, which makes it no true replay.
	tried bool
}

// receipt is what one transaction of the biller did.
type receipt struct {
	// rejections has one for each arrival.
	rejections    []market.Rejection
	views, clicks int64
	spent         market.Micros
}

// bill counts arrivals on a day, in order and in one transaction.
func (t *biller) bill(ctx context.Context, db *store.Store, arrivals []arrival, day market.Day) (receipt, error) {
	ctx, cancel := db.WithNetworkTimeout(ctx, billingTimeout)
	defer cancel()
	select {
	case t.busy <- struct{}{}:
		defer func() { <-t.busy }()
	case <-ctx.Done():
		return receipt{}, ctx.Err()
	}
	s := billingTx{biller: t, today: day}
	committed := false
	defer func() {
		if !committed {
			t.funds = funds{} // after an error or a panic, it may hold what was not committed
		}
	}()
	if err := db.Write(ctx, func(tx *store.Tx) error { return s.run(ctx, tx, arrivals) }); err != nil {
		return receipt{}, fmt.Errorf("bill %d events: %w", len(arrivals), err)
	}
	committed = true
	return s.receipt, nil
}

func (t *biller) catchUp(ctx context.Context, r *store.Reader, marks store.Marks) error {
	if t.funds.ledgerAccounts == nil || marks.Revision < t.revision { // the latter after a restore, or a failover that lost commits
		t.funds, t.revision, t.terms = newFunds(), 0, terms{}
	}
	if marks.Settled > t.revision {
		if err := t.funds.load(ctx, r, t.revision); err != nil {
			return err
		}
		t.revision = marks.Settled
	}
	if err := readJournal(ctx, r, t.revision, marks.Revision, 0, t.funds.applyLine); err != nil {
		return err
	}
	t.revision = marks.Revision
	return t.terms.catchUp(ctx, r, marks.Changes)
}

// billingTx is one transaction of the biller.
type billingTx struct {
	*biller
	receipt
	today     market.Day
	forgotten int64
	// open holds the claims that this transaction took and has not yet used.
	open      map[store.Claim]bool
	row       store.JournalRow
	newClicks []store.Click
	// affiliateClicks are those of newClicks that may bring a commission.
	affiliateClicks []store.AffiliateClick
}

func (s *billingTx) run(ctx context.Context, tx *store.Tx, arrivals []arrival) error {
	if err := tx.Lock(ctx, store.LockLedger); err != nil {
		return err
	}
	marks, err := tx.Marks(ctx)
	if err != nil {
		return err
	}
	if err := s.catchUp(ctx, &tx.Reader, marks); err != nil {
		return err
	}
	claims := make([]store.Claim, 0, len(arrivals))
	for i := range arrivals {
		claims = append(claims, store.Claim{Offer: arrivals[i].Offer.ID})
		if arrivals[i].Kind == market.Click {
			claims = append(claims, store.Claim{Offer: arrivals[i].Offer.ID, Click: true})
		}
	}
	if s.open, err = tx.TakeClaims(ctx, claims); err != nil {
		return err
	}
	s.forgotten, s.rejections = marks.Forgotten, make([]market.Rejection, len(arrivals))
	s.row = store.JournalRow{Revision: s.revision + 1, Lines: make([]byte, 0, 2*lineHead*len(claims))}
	for i := range arrivals {
		campaign, err := s.terms.campaign(ctx, &tx.Reader, arrivals[i].Offer.CampaignID)
		if err != nil {
			return err
		}
		site, err := s.terms.site(ctx, &tx.Reader, arrivals[i].Offer.SiteID)
		if err != nil {
			return err
		}
		s.rejections[i] = s.judge(&arrivals[i], campaign, site)
	}
	// A stored claim must mean a counted event: a click relies on that of its view.
	if err := tx.ReturnClaims(ctx, slices.Collect(maps.Keys(s.open))); err != nil || len(s.row.Lines) == 0 {
		return err
	}
	if err := tx.AddClicks(ctx, s.newClicks); err != nil {
		return err
	}
	if err := tx.AddAffiliateClicks(ctx, s.affiliateClicks); err != nil {
		return err
	}
	s.revision++
	return tx.AppendJournal(ctx, s.row)
}

func (s *billingTx) judge(a *arrival, campaign campaignTerms, site siteTerms) market.Rejection {
	view := store.Claim{Offer: a.Offer.ID}
	switch {
	case a.Offer.ID.Time().UnixMilli() <= s.forgotten, campaign.advertiser == 0:
		return market.RejectExpired
	case !s.open[store.Claim{Offer: a.Offer.ID, Click: a.Kind == market.Click}]:
		return market.RejectReplay
	case site.publisher == 0, !site.earns && campaign.kind != market.House:
		return market.RejectSiteInactive
	case campaign.suspended, s.open[view] && !s.count(a, viewLine, campaign, site):
		return market.RejectOverBudget
	case a.Kind == market.Click && !s.count(a, clickLine, campaign, site):
		return market.RejectOverBudget
	}
	return ""
}

// count writes a view or a click down, unless its cost would pass a budget or the balance.
func (s *billingTx) count(a *arrival, kind lineKind, campaign campaignTerms, site siteTerms) bool {
	o := &a.Offer
	l := line{
		kind: kind, day: s.today, Placement: o.Placement, campaign: o.CampaignID, ad: o.AdID,
		advertiser: campaign.advertiser, publisher: site.publisher, percent: site.percent,
	}
	if campaign.kind.Bids() && (o.Price.Per == market.CPM) == (kind == viewLine) {
		l.amount = max(0, o.Price.Cost())
	}
	if l.amount > 0 {
		spend := s.funds.spend(l.campaign)
		l.day = max(l.day, spend.Day) // another node's clock may have passed midnight first
		funds := market.Funds{
			Balance: s.funds.ledgerAccount(advertiser(l.advertiser)).Amount,
			Budget:  campaign.budget, Spent: spend.Total, DailyBudget: campaign.dailyBudget, SpentToday: spend.On(l.day),
		}
		if funds.Shortfall(l.amount) != (market.Shortfall{}) {
			return false
		}
		l.earned = (l.amount*market.Micros(l.percent) + market.Micros(s.funds.ledgerAccount(publisher(l.publisher)).Carry)) / 100
		s.funds.applyLine(&l)
	}
	delete(s.open, store.Claim{Offer: o.ID, Click: kind == clickLine})
	s.row.Day, s.row.Lines, s.spent = max(s.row.Day, l.day), l.appendTo(s.row.Lines), s.spent+l.amount
	if kind == viewLine {
		s.views++
	} else {
		s.clicks++
		s.newClicks = append(s.newClicks, store.Click{ID: o.ID, At: a.at, Line: l.appendTo(nil)})
		if campaign.kind == market.Affiliate {
			s.affiliateClicks = append(s.affiliateClicks, store.AffiliateClick{ID: o.ID, CampaignID: l.campaign, SiteID: l.SiteID, PublisherID: l.publisher, Percent: int(l.percent)})
		}
	}
	return true
}
