package commission_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/trafny/trafny/internal/ledger"
	"github.com/trafny/trafny/internal/manage/billing"
	"github.com/trafny/trafny/internal/manage/commission"
	"github.com/trafny/trafny/internal/manage/core"
	"github.com/trafny/trafny/internal/manage/feed"
	"github.com/trafny/trafny/internal/manage/managetest"
	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/serve/offer"
	"github.com/trafny/trafny/internal/store"
	"github.com/trafny/trafny/internal/store/storetest"
)

// clicks adds a feed of the owner's, has it clicked on a site, and returns the feed and the click ids.
func clicks(t testing.TB, n *managetest.Network, owner managetest.User, site market.Site, count int) (market.Feed, []string) {
	links := managetest.Must(n.Feeds.AddFeed(t.Context(), owner.Actor, feed.NewFeed{Source: "https://shop.example/feed.xml"}))(t)
	events, ids := make([]ledger.Event, count), make([]string, count)
	for i := range events {
		n.Advance(time.Millisecond) // a report lists its sales by time, as the indexes do
		o := offer.Offer{ID: offer.NewID(n.Core.Now()), Placement: market.Placement{SiteID: site.ID}, CampaignID: links.CampaignID, AdID: 1}
		events[i], ids[i] = ledger.Event{Kind: market.Click, Offer: o}, o.ID.String()
	}
	managetest.Must(n.Ledger.RecordAll(t.Context(), events))(t)
	return links, ids
}

func counts(r commission.Result) string {
	return fmt.Sprint(r.Added, r.Changed, r.Unchanged, r.Unmatched, r.Refused)
}

func TestACommissionIsSharedOnceAndTakenBackWhateverTheOrderOfReports(t *testing.T) {
	storetest.Both(t, func(t *testing.T, db *store.Store) {
		ctx, n := t.Context(), managetest.New(t, db)
		blogger := n.User(t, "Blogger")
		links, ids := clicks(t, n, n.Operator, n.StoredSite(t, blogger, "blog.example", market.Approved), 10)
		n.Advance(150 * 24 * time.Hour)
		managetest.WantCode(t, n.Ledger.Maintain(ctx), "")
		for _, step := range []struct{ rows, counts, unpaid, pending, value string }{
			{"1,ID,4.00,pending,PLN\n2,somebody else's,9,approved,EUR", "1 0 0 1 0", "0.00", "2.80", "0.00"},
			{"1,ID,4.00,approved,PLN\n3,ID,5,approved,EUR", "0 1 0 0 1", "2.80", "0.00", "0.20"},
			{"1,ID,4.00,approved,PLN\n1,ID,4.00,pending,PLN", "0 0 2 0 0", "2.80", "0.00", "0.20"},
			{"001,ID,4.00,approved,PLN\n1.0,ID,4.00,approved,PLN", "0 0 2 0 0", "2.80", "0.00", "0.20"},
			{"1,ID,3.00,approved,PLN", "0 1 0 0 0", "2.10", "0.00", "0.15"},
			{"1,ID,4.00,approved,PLN\n4,ID,1,approved,PLN\n4,ID,2,approved,PLN", "0 0 1 0 2", "2.10", "0.00", "0.15"},
			{"1,ID,0,declined,PLN\n5,ID,1,approved,PLN\n5,ID,1,declined,PLN", "1 2 0 0 0", "0.00", "0.00", "0.00"},
			{"1,ID,3.00,approved,PLN", "0 0 1 0 0", "0.00", "0.00", "0.00"},
		} {
			file := "id,clickref,commission,status,currency\n" + strings.ReplaceAll(step.rows, "ID", ids[0])
			result := managetest.Must(n.Commissions.Import(ctx, n.Operator.Actor, strings.NewReader(file), "", ""))(t)
			got := fmt.Sprintln(counts(result), managetest.Must(n.Billing.Earnings(ctx, blogger.Actor, 0))(t).Unpaid,
				managetest.Must(n.Commissions.Totals(ctx, blogger.Actor))(t)[market.CommissionPending], managetest.Must(n.Feeds.Feed(ctx, core.System, links.ID))(t).ClickValue)
			if want := fmt.Sprintln(step.counts, step.unpaid, step.pending, step.value); got != want {
				t.Errorf("%s\n got %swant %s", step.rows, got, want)
			}
			if verified := managetest.Must(n.Billing.VerifyBooks(ctx, core.System))(t); !verified.OK {
				t.Error(verified.Discrepancies)
			}
		}
		first := managetest.Must(n.Commissions.Commissions(ctx, blogger.Actor, store.Paging{Limit: 1}))(t)
		rest := managetest.Must(n.Commissions.Commissions(ctx, blogger.Actor, store.Paging{After: first[0].ID}))(t)
		if len(rest) != 1 || rest[0].ID == first[0].ID || rest[0].Host != "blog.example" || rest[0].Feed != "shop.example" {
			t.Errorf("the list is %+v and then %+v", first, rest)
		}
		managetest.Must(n.Billing.UpdateDetails(ctx, blogger.Actor, 0, billing.DetailsChange{TaxID: new("PL123")}))(t)
		if csv := managetest.Must(n.Billing.AccountingCSV(ctx, n.Operator.Actor, 0))(t).Bytes(); !bytes.Contains(csv, []byte(",Blogger,,,,4.00,,4.00,PLN,shop.example,")) {
			t.Errorf("the accountant's file is\n%s", csv)
		}
		statement := managetest.Must(n.Billing.Statement(ctx, blogger.Actor, core.Publisher, 0, 0))(t)
		if len(statement.Lines) != 2 || statement.Lines[0].Amount != 350*market.Cent || statement.Lines[1].Kind != market.EntryCommissionReversed {
			t.Errorf("the statement has %+v", statement.Lines)
		}
	})
}

func BenchmarkAReportOf50000Transactions(b *testing.B) {
	n := managetest.New(b, storetest.SQLite(b))
	_, ids := clicks(b, n, n.Operator, n.StoredSite(b, n.User(b, "Blogger"), "blog.example", market.Approved), 50_000)
	for round := 0; b.Loop(); round++ {
		file := []byte("id,clickref,commission,status,currency\n")
		for i, id := range ids {
			file = fmt.Appendf(file, "%d-%d,%s,4.10,approved,PLN\n", round, i, id)
		}
		if result := managetest.Must(n.Commissions.Import(b.Context(), n.Operator.Actor, bytes.NewReader(file), "", ""))(b); result.Added != len(ids) {
			b.Fatal(counts(result))
		}
	}
}

func TestOnlyTheOperatorsWordMovesMoney(t *testing.T) {
	ctx, n := t.Context(), managetest.New(t, storetest.SQLite(t))
	blogger := n.User(t, "Blogger")
	site := n.StoredSite(t, blogger, "blog.example", market.Approved)
	_, own := clicks(t, n, blogger, site, 1)
	_, operators := clicks(t, n, n.Operator, site, 1)
	sale := func(click, currency string) market.Transaction {
		return market.Transaction{ID: "1", ClickID: click, Status: market.CommissionApproved, Amount: 900 * market.Unit, Currency: currency}
	}
	result := managetest.Must(n.Commissions.Post(ctx, blogger.Actor, []market.Transaction{sale(own[0], "pln"), sale(operators[0], "PLN")}))(t)
	if unpaid := managetest.Must(n.Billing.Earnings(ctx, blogger.Actor, 0))(t).Unpaid; counts(result) != "1 0 0 1 0" || unpaid != 0 {
		t.Errorf("got %s, and %s is owed", counts(result), unpaid)
	}
	_, err := n.Commissions.Post(ctx, n.Operator.Actor, []market.Transaction{sale(operators[0], "EUR")})
	if market.CodeOf(err) != market.Invalid || !strings.Contains(err.Error(), "this is in EUR, but the network bills in PLN") {
		t.Errorf("another currency gave %v", err)
	}
}
