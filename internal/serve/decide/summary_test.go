package decide_test

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/match/topic/topictest"
	"github.com/trafny/trafny/internal/serve/catalog"
	"github.com/trafny/trafny/internal/serve/decide"
	"github.com/trafny/trafny/internal/store"
	"github.com/trafny/trafny/internal/store/storetest"
)

// smallMemory holds about three whole pages, and the summaries of a few dozen.
const smallMemory = 24_000

func (n *network) putPage(tx *store.Tx, path string, profile market.Profile) error {
	address := n.site.URL + path
	return tx.PutPage(n.t.Context(), &store.PageState{Path: path, Visibility: store.Listed, Page: market.Page{
		ID: market.PageID(n.site.ID, address), SiteID: n.site.ID, URL: address, Crawled: &profile, ReadAt: n.now, DueAt: n.now.Add(24 * time.Hour),
	}})
}

func recalled(page *catalog.Page) bool { return page.Known && page.Record.ID == 0 }

func (n *network) shown(page *catalog.Page) []string {
	round := n.NewRound(1, market.Reader{}, n.now)
	return headlines(n.Catalog.Winners(nil, page, &round))
}

// told is all that a reply says of a page and its ads.
func told(t *testing.T, d *decide.Decider, view decide.PageView, slots int, reader market.Reader) (text string, fromSummary bool) {
	t.Helper()
	page, err := d.Page(t.Context(), view)
	if err != nil {
		t.Fatal(err)
	}
	round := d.NewRound(slots, reader, view.At)
	round.Draw, round.Turn = 0.5, 0
	text = fmt.Sprintln(page.Context, page.MainTopic, page.Profile.Language, page.Profile.Sensitive, page.PublicWords)
	for _, winner := range d.Catalog.Winners(nil, page, &round) {
		why := d.Why(&page.Fullest().Page, winner.Ad)
		text += fmt.Sprintln(winner.Ad.ID, why.Link, why.Words)
	}
	return text, recalled(page.Fullest())
}

func TestAPageIsServedAlikeFromItsSummary(t *testing.T) {
	c := &crowd{network: newNetwork(t, storetest.SQLite(t)), random: rand.New(rand.NewPCG(1, 0))}
	phrase := func(length int) string {
		all := strings.Fields("winter tyres wheels engine oil brakes dealer warranty insurance premium leather shoes boots sedan gearbox battery")
		c.random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		return strings.Join(all[:length], " ")
	}
	rewrite := func(tx *store.Tx, page int) error {
		content := market.Content{Language: "en", Title: phrase(3), Text: phrase(8)}
		return c.putPage(tx, fmt.Sprint("/page-", page), topictest.Matcher().Page(content).Profile)
	}
	const pages = 16
	c.write(func(tx *store.Tx) error {
		err := c.populate(tx, 40)
		for i := range c.ads {
			ad := &c.ads[i]
			ad.Headline, ad.Language = phrase(3), "en"
			ad.Profile = topictest.Matcher().Ad(ad).Profile
			err = errors.Join(err, tx.PutAd(t.Context(), ad))
		}
		for page := range pages {
			err = errors.Join(err, rewrite(tx, page))
		}
		return err
	})
	small, explained := c.node(smallMemory), 0
	for step := range 60 {
		c.write(func(tx *store.Tx) error { return errors.Join(c.changeSomething(tx), rewrite(tx, c.random.IntN(pages))) })
		if err := small.Catalog.Sync(t.Context()); err != nil {
			t.Fatal(err)
		}
		for range 3 * pages {
			view := decide.PageView{SiteID: c.site.ID, URL: fmt.Sprint(c.site.URL, "/page-", c.random.IntN(pages)), At: c.now}
			slots, reader := 1+c.random.IntN(3), market.Reader{Country: pick(c.random, "PL", "DE", ""), Device: pick(c.random, market.Phone, market.Desktop)}
			want, _ := told(t, c.Decider, view, slots, reader)
			got, fromSummary := told(t, small, view, slots, reader)
			if got != want {
				t.Fatalf("step %d, %s:\ngot  %s\nwant %s", step, view.URL, got, want)
			}
			if fromSummary && strings.Contains(got, "tyres]") {
				explained++
			}
		}
	}
	if explained == 0 {
		t.Error("no summary served an ad with shared words, so this proves nothing")
	}
}

const tyreTitle = "Winter tyres on test"

// summarised returns a network with one ad and many pages on tyres, and the path of a page that it serves from a summary.
func summarised(t *testing.T) (n *network, path string) {
	n = newNetwork(t, storetest.SQLite(t))
	n.Decider = n.node(smallMemory)
	n.advertise("Tyres", "tyres", market.Unit)
	const pages = 20
	profile := topictest.Matcher().Page(market.Content{Language: "en", Title: tyreTitle, Text: "We drove on ten winter tyres, and measured the tread and grip of each tyre."}).Profile
	n.write(func(tx *store.Tx) (err error) {
		for i := range pages {
			err = errors.Join(err, n.putPage(tx, fmt.Sprint("/page-", i), profile))
		}
		return err
	})
	// The cache keeps the pages that are asked for most often, so each in turn must be asked for many times to push another out.
	for i := range 1000 * pages {
		path = fmt.Sprint("/page-", i/20%pages)
		page := n.view(path)
		if recalled(page) {
			return n, path
		}
		n.shown(page)
		runtime.Gosched() // the cache evicts in the background
	}
	t.Fatal("no page was served from a summary")
	return nil, ""
}

func TestASummaryServesWithoutTheStore(t *testing.T) {
	n, path := summarised(t)
	if err := n.db.Close(); err != nil {
		t.Fatal(err)
	}
	page := n.view(path)
	if got := n.shown(page); page.Context != market.ContextPage || !slices.Equal(got, []string{"Tyres"}) {
		t.Errorf("got %v on the level %s", got, page.Context)
	}
	view := decide.PageView{SiteID: n.site.ID, URL: n.site.URL + path, At: n.now, EscapedTitle: url.QueryEscape("Three killed in a fatal crash")}
	if !n.TitleWithholds(page, &view) {
		t.Error("a tragic title got ads")
	}
	if _, err := n.Peek(t.Context(), view); market.CodeOf(err) != market.Unavailable {
		t.Errorf("the panel was given a summary for the page: %v", err)
	}
}

func TestThePanelAndANewTitleGetTheWholePage(t *testing.T) {
	n, path := summarised(t)
	view := decide.PageView{SiteID: n.site.ID, URL: n.site.URL + path, At: n.now}
	summary := n.view(path)
	for title, changed := range map[string]bool{tyreTitle: false, "Baking sourdough bread at home": true} {
		if got := n.Catalog.JudgeTitle(summary, url.QueryEscape(title)).Changed(); got != changed {
			t.Errorf("%q changed the page: %v", title, got)
		}
	}
	if page, err := n.Peek(t.Context(), view); err != nil || page.Record.Crawled == nil || len(page.Profile.Words) == 0 {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestNewAdsReachEveryPageOfABusyNodeWithinFiveMinutes(t *testing.T) {
	n := newNetwork(t, storetest.SQLite(t))
	n.site.Settings.Topics = []string{"tyres"}
	n.write(func(tx *store.Tx) error { return tx.PutSite(t.Context(), &n.site) })
	n.advertise("Old", "tyres", market.Unit)
	const pages = 200
	winsOfNew := func() (wins int) {
		for i := range pages {
			if cmp.Or(n.shown(n.view(fmt.Sprint("/page-", i)))...) == "New" {
				wins++
			}
		}
		return wins
	}
	winsOfNew()
	n.advertise("New", "tyres", 3*market.Unit)
	if wins := winsOfNew(); wins == 0 || wins == pages {
		t.Fatalf("%d of %d pages searched again at once", wins, pages)
	}
	n.now = n.now.Add(5 * time.Minute)
	n.write(func(*store.Tx) error { return nil })
	if wins := winsOfNew(); wins != pages {
		t.Errorf("the new ad won %d of %d pages", wins, pages)
	}
}
