package manage

import (
	"context"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

// intent says whether a use case changes anything, which a read-only key may not.
type intent bool

const (
	toRead   intent = false
	toChange intent = true
)

// ErrStranger is the answer to anyone who has not signed in or shown a key.
var ErrStranger = market.Errorf(market.Unauthenticated, "sign in, or send a valid API key")

// may checks that the actor holds a scope. The operator's scope stands in for the
// publisher's, the advertiser's and the webhook's.
func (a Actor) may(scope Scope, wants intent) error {
	standsIn := a.Has(Operator) && scope != OwnAccount
	switch {
	case a.AccountID == 0 && len(a.Scopes) == 0:
		return ErrStranger
	case !a.Has(scope) && !standsIn && a.KeyID != 0:
		return market.Errorf(market.Forbidden, "this key lacks the scope %q", string(scope))
	case !a.Has(scope) && !standsIn:
		return market.Errorf(market.Forbidden, "your account does not have the role that this needs")
	case wants == toChange && a.ReadOnly:
		return market.Errorf(market.Forbidden, "this key is read-only")
	}
	return nil
}

// Allow refuses an actor who lacks a scope, or who would change something with a read-only key.
// The panel and the API ask before they read a request's body. Each use case checks again for itself.
func (a Actor) Allow(scope Scope, changing bool) error { return a.may(scope, intent(changing)) }

// isPerson checks that the actor signed in with a password.
func (a Actor) isPerson() error {
	if a.SessionID == 0 {
		return ErrStranger
	}
	return nil
}

// mayAdminister checks that the actor may see to some account's settings: their own, or anyone's as the operator.
func (a Actor) mayAdminister(wants intent) error {
	if a.Has(Operator) {
		return a.may(Operator, wants)
	}
	return a.may(OwnAccount, wants)
}

// mayUse checks that the actor may use a record of the owner's. The operator may use any.
// To everyone else, another account's record does not exist.
func (a Actor) mayUse(owner market.ID, scope Scope, wants intent) error {
	if err := a.may(scope, wants); err != nil {
		return err
	}
	if owner != a.AccountID && !a.Has(Operator) {
		return store.ErrNotFound
	}
	return nil
}

// owned loads a record for an actor who may use it. The scope is checked first, so that a refusal says nothing of what exists.
func owned[T any](actor Actor, scope Scope, wants intent, load func() (T, error), owner func(*T) market.ID) (T, error) {
	var none T
	if err := actor.may(scope, wants); err != nil {
		return none, err
	}
	record, err := load()
	if err == nil {
		err = actor.mayUse(owner(&record), scope, wants)
	}
	if err != nil {
		return none, err
	}
	return record, nil
}

// ownAccount returns an account that the actor may use within a scope. An id of zero means the actor's own.
func ownAccount(ctx context.Context, r *store.Reader, actor Actor, id market.ID, scope Scope, wants intent) (market.Account, error) {
	if id == 0 {
		id = actor.AccountID
	}
	return owned(actor, scope, wants, func() (market.Account, error) { return r.Account(ctx, id) },
		func(account *market.Account) market.ID { return account.ID })
}

// settingsOf returns an account whose settings the actor may see to. An id of zero means the actor's own.
func settingsOf(ctx context.Context, r *store.Reader, actor Actor, id market.ID, wants intent) (market.Account, error) {
	if actor.Has(Operator) {
		return ownAccount(ctx, r, actor, id, Operator, wants)
	}
	return ownAccount(ctx, r, actor, id, OwnAccount, wants)
}

// controlledAccount returns an account in which the actor may make or remove logins.
// A login has all of its account's scopes, so a key with fewer must not be able to make one.
func controlledAccount(ctx context.Context, r *store.Reader, actor Actor, id market.ID) (market.Account, error) {
	account, err := settingsOf(ctx, r, actor, id, toChange)
	if err != nil || account.ID != actor.AccountID {
		return account, err
	}
	for _, scope := range ScopesOf(&account) {
		if err := actor.may(scope, toChange); err != nil {
			return market.Account{}, err
		}
	}
	return account, nil
}

// ownSite returns a site of the actor's.
func ownSite(ctx context.Context, r *store.Reader, actor Actor, id market.ID, wants intent) (market.Site, error) {
	return owned(actor, Publisher, wants, func() (market.Site, error) { return r.Site(ctx, id) },
		func(site *market.Site) market.ID { return site.AccountID })
}

// ownCampaign returns a campaign of the actor's. Fallback ads and affiliate links are a publisher's; all others an advertiser's.
func ownCampaign(ctx context.Context, r *store.Reader, actor Actor, id market.ID, wants intent) (market.Campaign, error) {
	scope := Advertiser
	campaign, err := r.Campaign(ctx, id)
	if err == nil && campaign.AccountID == actor.AccountID && (campaign.Kind == market.House || campaign.Kind == market.Affiliate && actor.Has(Publisher)) {
		scope = Publisher
	}
	return owned(actor, scope, wants, func() (market.Campaign, error) { return campaign, err },
		func(campaign *market.Campaign) market.ID { return campaign.AccountID })
}

// actingAccount returns the account that will own what the actor adds: their own, or the operator's for System.
func (s *Service) actingAccount(ctx context.Context, tx *store.Tx, actor Actor, scope Scope) (market.Account, error) {
	if err := actor.may(scope, toChange); err != nil {
		return market.Account{}, err
	}
	if actor.AccountID == 0 {
		return s.OperatorAccount(ctx, tx)
	}
	return tx.Account(ctx, actor.AccountID)
}

// OperatorAccount finds or makes the operator's account, which may exist before its first login does.
// It has all three roles, so that one person can do all three jobs.
func (s *Service) OperatorAccount(ctx context.Context, tx *store.Tx) (market.Account, error) {
	if err := tx.Lock(ctx, store.LockRecords); err != nil {
		return market.Account{}, err
	}
	found, err := tx.Accounts(ctx, store.AccountFilter{Operator: true, Paging: store.Paging{Limit: 1}})
	if err != nil {
		return market.Account{}, err
	}
	if len(found) > 0 {
		return found[0], nil
	}
	account := market.Account{
		ID: market.NewID(), Name: "Operator", Operator: true, Publisher: true, Advertiser: true,
		SharePercent: market.DefaultSharePercent, CreatedAt: s.stamp(),
	}
	return account, tx.PutAccount(ctx, &account)
}
