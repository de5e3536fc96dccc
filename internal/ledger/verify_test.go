package ledger_test

import (
	"database/sql"
	"encoding/json"
	"strings"
	"testing"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store/storetest"
)

func TestVerifyCatchesTampering(t *testing.T) {
	bothRaw(t, func(t *testing.T, w *world, raw *sql.DB) {
		w.topUp(w.payer, 100*market.Unit)
		c := w.campaign(market.Campaign{Price: perView(market.Unit)})
		_, err := w.sponsor(10*market.Unit, w.today()+5, w.today()+6)
		w.must(err)
		w.requests(w.offer(c), 9)
		w.views(&w.site, c, 5)
		w.passDays(1)
		w.createPayouts(market.Unit)
		w.views(&w.site, c, 2)
		w.flush()
		w.views(&w.site, c, 1)
		for _, c := range []struct{ table, tampering, want string }{
			{"balances", `UPDATE balances SET amount = amount + 1 WHERE book = 'advertiser'`, "is 82.000001, but its entries add up to 82.00"},
			{"balances", `DELETE FROM balances WHERE book = 'network'`, "the network balance"},
			{"balances", `UPDATE balances SET carry = 100 WHERE book = 'publisher'`, "rounded wrongly"},
			{"spends", `UPDATE spends SET total = 0`, "is down as having spent 1.00"},
			{"spends", `UPDATE spends SET on_day = 0`, "is down as having spent"},
			{"entries", `UPDATE entries SET fee = fee + 1 WHERE kind = 'traffic'`, "the publisher balance"},
			{"entries", `UPDATE entries SET views = 50 WHERE kind = 'traffic'`, "but the books have 50 views"},
			{"entries", `UPDATE entries SET site_id = 7 WHERE kind = 'traffic'`, "for site 7"},
			{"entries", `DELETE FROM entries WHERE kind = 'top-up'`, "numbered up to 4, but there are 3"},
			{"journal", `DELETE FROM journal WHERE revision = (SELECT MIN(revision) FROM journal)`, "its entries add up to"},
			{"journal", `UPDATE journal SET lines = substr(lines, 1, 20)`, "damaged"},
			{"sheets", `DELETE FROM sheets WHERE scope = 'site' AND dimension = 'country'`, "by country does not add up"},
			{"sheets", `DELETE FROM sheets WHERE scope = 'campaign'`, "reports show 0 views"},
			{"sheets", `DELETE FROM sheets`, "for the network"},
			{"sheets", `UPDATE sheets SET cells = substr(cells, 1, 3) WHERE dimension = 'ad'`, "damaged"},
			{"payouts", `UPDATE payouts SET amount = amount * 2`, "the payout balance"},
			{"fee_holds", `UPDATE fee_holds SET fee = 1`, "the held balance"},
		} {
			w.verify()
			w.exec(raw, `CREATE TABLE original AS SELECT * FROM `+c.table)
			w.exec(raw, c.tampering)
			v, err := w.Verify(w.ctx)
			w.must(err)
			if found := strings.Join(v.Discrepancies, "\n"); v.OK || !strings.Contains(found, c.want) {
				t.Errorf("after %s, want %q among:\n%s", c.tampering, c.want, found)
			}
			w.exec(raw, `DELETE FROM `+c.table+`; INSERT INTO `+c.table+` SELECT * FROM original; DROP TABLE original`)
		}
	})
}

func TestVerificationAsJSON(t *testing.T) {
	w := newWorld(t, storetest.SQLite(t))
	text, err := json.Marshal(w.verify())
	w.must(err)
	equal(t, "empty books", string(text), `{"ok":true,"billed_views":0,"billed_clicks":0,"spent_micros":0,"refunded_micros":0,"discrepancies":[]}`)
}
