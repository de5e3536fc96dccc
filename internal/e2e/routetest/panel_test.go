package routetest

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/trafny/trafny/internal/manage"
	"github.com/trafny/trafny/internal/manage/account"
	"github.com/trafny/trafny/internal/manage/core"
	"github.com/trafny/trafny/internal/manage/managetest"
	"github.com/trafny/trafny/internal/market"
)

func TestSignInLeadsBackOnlyWithinThePanel(t *testing.T) {
	w := newWorld(t)
	w.send(stranger, "GET /account/keys?x=1", "").want(t, http.StatusUnauthorized, `name="next" value="/account/keys?x=1"`)
	for next, want := range map[string]string{
		"/account/keys?x=1": "/account/keys?x=1", "//evil.example": "/", `/\evil.example`: "/", "/\t/evil.example": "/", "https://evil.example": "/",
	} {
		form := url.Values{"email": {"other@example.com"}, "password": {managetest.Password}, "next": {next}}
		if got := w.send(stranger, "POST /login", form.Encode()).want(t, http.StatusSeeOther).header.Get("Location"); got != want {
			t.Errorf("%q led to %q", next, got)
		}
	}
}

func TestOnlySigningInSetsACookie(t *testing.T) {
	w := newWorld(t, func(cfg *manage.Config) { cfg.PublicURL = "https://ads.example.com" })
	for _, path := range []string{"/", "/login?lang=pl", "/signup", "/sellers.json", "/nothing"} {
		header := w.send(stranger, "GET "+path, "").header
		if header.Get("Set-Cookie") != "" || !strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s has the headers %v", path, header)
		}
	}
	header := w.send(stranger, "POST /login", "email=other@example.com&password="+managetest.Password).header
	cookie := managetest.Must(http.ParseSetCookie(header.Get("Set-Cookie")))(t)
	if cookie.Name != "__Host-trafny_session" || !cookie.Secure || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode {
		t.Errorf("got %s", cookie)
	}
}

func TestARefusedFormKeepsItsInputAndSaysWhy(t *testing.T) {
	w := newWorld(t)
	got := w.send(stranger, "POST /signup", `name="><b>Żółw&email=new@example.com&password=hunter2&roles=advertiser`, "Accept-Language", "pl")
	got.want(t, http.StatusUnprocessableEntity, `value="&#34;&gt;&lt;b&gt;Żółw"`, `value="advertiser" checked`, `<p class="error" role="alert">Hasło musi mieć od 10 do 256 znaków.`)
	if strings.Contains(got.body, "hunter2") || strings.Contains(got.body, "notice bad") {
		t.Errorf("the page repeats the password or the error:\n%s", got.content())
	}
	// The page's other forms have fields of the same name, and must stay as they were.
	got = w.send(w.Operator, "POST /operator/accounts/"+w.owner.Account.ID.String()+"/top-up", "amount_micros=1,200")
	if got.want(t, http.StatusUnprocessableEntity, "could be read two ways"); strings.Count(got.body, `value="1,200"`) != 1 {
		t.Errorf("got:\n%s", got.content())
	}
	w.send(w.owner, "POST /account", "name="+strings.Repeat("x", 1<<20)).want(t, http.StatusUnprocessableEntity, "the limit is 1 MB")
	w.send(w.Operator, "GET /operator/accounts/0", "").want(t, http.StatusNotFound)
}

func TestAFormSentTwiceMovesMoneyOnce(t *testing.T) {
	w := newWorld(t)
	page := "/operator/accounts/" + w.owner.Account.ID.String()
	key := regexp.MustCompile(`name="idempotency_key" value="(\w+)"`).FindStringSubmatch(w.send(w.Operator, "GET "+page, "").body)[1]
	for range 2 {
		w.send(w.Operator, "POST "+page+"/top-up", "amount_micros=25&idempotency_key="+key).want(t, http.StatusSeeOther)
	}
	if got := managetest.Must(w.Billing.Books(t.Context(), core.System))(t).Cash; got != 25*market.Unit {
		t.Errorf("%s was credited", got)
	}
}

func TestATypedAmountMayNameTheNetworksCurrency(t *testing.T) {
	w := newWorld(t)
	topUp := "POST /operator/accounts/" + w.owner.Account.ID.String() + "/top-up"
	for _, typed := range []string{"1,5 zł", "PLN 2", "1\u00a0000,00\u00a0zł"} {
		w.send(w.Operator, topUp, "amount_micros="+typed).want(t, http.StatusSeeOther)
	}
	w.send(w.Operator, topUp, "amount_micros=5 €").want(t, http.StatusUnprocessableEntity, "This is in EUR, but the network bills in PLN")
	if got := managetest.Must(w.Billing.Books(t.Context(), core.System))(t).Cash; got != 1003*market.Unit+50*market.Cent {
		t.Errorf("%s was credited", got)
	}
}

func TestPagesOfAListHoldEveryRowOnce(t *testing.T) {
	w := newWorld(t)
	const accounts = 101
	for i := range accounts {
		managetest.Must(w.Accounts.AddAccount(t.Context(), core.System, account.Change{Name: new(fmt.Sprint("Shop-", i)), Advertiser: new(true)}))(t)
	}
	name := regexp.MustCompile(`Shop-\d+`)
	for first, next := range map[string]*regexp.Regexp{
		"/operator/accounts?q=shop":         regexp.MustCompile(`href="/operator/accounts\?after=(\w+)&amp;q=shop" rel="next"`),
		"/operator/audit?":                  regexp.MustCompile(`after=(\w+)" rel="next"`),
		"/api/v1/operator/accounts?limit=7": regexp.MustCompile(`"next":"(\w+)"`),
		"/api/v1/operator/audit?limit=40":   regexp.MustCompile(`"next":"(\w+)"`),
	} {
		seen, rows := map[string]bool{}, 0
		for address := first; address != ""; {
			body := w.send(w.Operator, "GET "+address, "").want(t, http.StatusOK).body
			for _, found := range name.FindAllString(body, -1) {
				seen[found], rows = true, rows+1
			}
			address = ""
			if after := next.FindStringSubmatch(body); after != nil {
				address = first + "&after=" + after[1]
			}
		}
		if strings.Contains(first, "audit") {
			rows /= 2 // an entry names the account as its owner, and in its detail
		}
		if len(seen) != accounts || rows != accounts {
			t.Errorf("%s gave %d rows, %d of them different", first, rows, len(seen))
		}
	}
}
