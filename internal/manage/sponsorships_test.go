package manage_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/trafny/trafny/internal/manage"
	"github.com/trafny/trafny/internal/manage/managetest"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
	"github.com/trafny/trafny/internal/store/storetest"
)

func TestASponsorshipIsBookedOnceAndGivenBackWhenCancelled(t *testing.T) {
	storetest.Both(t, func(t *testing.T, db *store.Store) {
		ctx, n := t.Context(), managetest.New(t, db)
		shop, operator, site := n.User(t, "Shop"), n.Operator.Actor, n.StoredSite(t, n.Operator, "news.example", market.Approved)
		want := manage.Booking{
			AccountID: shop.Account.ID, Name: "Spring", Start: n.Today(), End: n.Today() + 9, Fee: 100 * market.Unit, SharePercent: 70, Sites: []market.ID{site.ID},
		}
		managetest.WantCode(t, errorOf(n.BookSponsorship(ctx, shop.Actor, want, "")), market.Forbidden)
		managetest.WantCode(t, errorOf(n.BookSponsorship(ctx, operator, want, "key")), market.Invalid)
		want.Paid = true
		booked := managetest.Must(n.BookSponsorship(ctx, operator, want, "key"))(t)
		if again := managetest.Must(n.BookSponsorship(ctx, operator, want, "key"))(t); again.ID != booked.ID {
			t.Error("the same key booked twice")
		}
		if got := managetest.Must(n.Billing(ctx, shop.Actor, 0))(t); got.Balance != 0 || got.Held != want.Fee {
			t.Errorf("after booking the advertiser has %+v", got)
		}
		for _, actor := range []manage.Actor{shop.Actor, operator} {
			managetest.WantCode(t, errorOf(n.UpdateCampaign(ctx, actor, booked.ID, manage.CampaignChange{End: new(n.Today() + 99)})), market.Conflict)
			managetest.WantCode(t, n.ExcludePage(ctx, actor, booked.ID, 1, true), market.Conflict)
			managetest.Must(n.AddAd(ctx, actor, booked.ID, tyreAd()))(t)
		}

		rival := manage.Booking{Name: "Rival", Start: n.Today() + 7, End: n.Today() + 20, SharePercent: 40, Topics: []string{"tyres"}}
		if err := errorOf(n.BookSponsorship(ctx, operator, rival, "")); err == nil || !strings.Contains(err.Error(), "on 2027-03-22 – 2027-03-24; the share that is free on all the days is 30%") {
			t.Errorf("overbooking gave %v", err)
		}
		for range 2 {
			if got := managetest.Must(n.CancelSponsorship(ctx, operator, booked.ID))(t); got.State != manage.Cancelled || got.Returned != want.Fee || got.Held != 0 {
				t.Errorf("after cancelling it is %+v", got)
			}
		}
		managetest.Must(n.BookSponsorship(ctx, operator, rival, ""))(t)
		wantBooks(t, n, manage.Books{Cash: want.Fee, Advertisers: want.Fee})
	})
}

func TestBookingsMadeAtOnceNeverOversell(t *testing.T) {
	storetest.Both(t, func(t *testing.T, db *store.Store) {
		n := managetest.New(t, db)
		want := manage.Booking{Name: "Tyres", Start: n.Today(), End: n.Today(), SharePercent: 30, Topics: []string{"tyres"}}
		var booked atomic.Int32
		var bookings sync.WaitGroup
		for range 8 {
			bookings.Go(func() {
				if _, err := n.BookSponsorship(t.Context(), n.Operator.Actor, want, ""); err == nil {
					booked.Add(1)
				}
			})
		}
		if bookings.Wait(); booked.Load() != 3 {
			t.Errorf("%d shares of 30%% were sold", booked.Load())
		}
	})
}
