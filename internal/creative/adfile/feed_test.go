package adfile_test

import (
	"compress/gzip"
	"errors"
	"io"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/trafny/trafny/internal/creative/adfile"
	"github.com/trafny/trafny/internal/market"
)

const (
	rssHead = `<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0"><channel><title>Sklep</title><link>https://s.pl</link>`
	rssItem = `
<item><title>Stary tytuł</title><g:title>Klocki Audi A4</g:title><g:id>A1</g:id><link>https://s.pl/1?a=1&b=2</link>
<description><![CDATA[<style>p{}</style><p>Ciche&nbsp;i <b>trwa</b>łe.</p><p>Na przód.</p>]]></description>
<g:shipping><g:price>15.00 PLN</g:price></g:shipping><g:price>1499.00 PLN</g:price><g:sale_price>1299.00 PLN</g:sale_price>
<g:image_link>https://s.pl/a 1.jpg</g:image_link><g:availability>in stock</g:availability><g:brand>Bosch</g:brand>
<g:google_product_category>2977</g:google_product_category><g:product_type>Części &gt; Hamulce</g:product_type></item>`
	rssTail = `</channel></rss>`
	rss     = rssHead + rssItem + rssTail

	atomFeed = `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:m="http://base.google.com/ns/1.0"><entry><id>urn:1</id><m:id>A1</m:id>
<title>Klocki Audi A4</title><link rel="edit" href="https://s.pl/edit"/><link href="https://s.pl/1?a=1&amp;b=2"/>
<summary type="xhtml"><div><p>Ciche i trwałe.</p><p>Na prz&oacute;d.</p></div></summary><m:price>1299 PLN</m:price>
<m:image_link>https://s.pl/a%201.jpg</m:image_link><m:brand>Bosch</m:brand><m:product_type>Części > Hamulce</m:product_type></entry></feed>`

	ceneoOffer = `<o id="A1" url="https://s.pl/1?a=1&amp;b=2" price="1299.00" avail="1"><cat>Części/Hamulce</cat><name>Klocki Audi A4</name>
<imgs><i url="https://s.pl/2.jpg"/><main url="https://s.pl/a%201.jpg"/></imgs><desc>Ciche i trwałe.&amp;lt;br&amp;gt;Na` + "\v" + `przód.</desc>
<attrs><a name="EAN">590</a><a name="Producent">Bosch</a></attrs></o>`

	tsv = "id\ttitle\tdescription\tlink\timage link\tprice\tbrand\tproduct_type\tavailability\n" +
		"A1\tKlocki Audi A4\tCiche i trwałe.<br>Na przód.\thttps://s.pl/1?a=1&b=2\thttps://s.pl/a%201.jpg\t1 299,00 zł\tBosch\tCzęści > Hamulce\tin_stock\n"
)

var now = time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC)

func collect(feed io.Reader, encoding string) (products []adfile.Product, skipped []*adfile.SkippedError, last error) {
	for product, err := range adfile.Products(feed, adfile.FeedOptions{Encoding: encoding, Now: now}) {
		if e, ok := errors.AsType[*adfile.SkippedError](err); ok {
			skipped = append(skipped, e)
		} else if last = err; err == nil {
			products = append(products, product)
		}
	}
	return products, skipped, last
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	if _, err := io.WriteString(w, text); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestEveryFormatGivesTheSameProduct(t *testing.T) {
	want := []adfile.Product{{Ad: market.Ad{
		Ref: "A1", Headline: "Klocki Audi A4", Body: "Ciche i trwałe. Na przód.", URL: "https://s.pl/1?a=1&b=2",
		PictureURL: "https://s.pl/a%201.jpg", PriceTag: "1 299,00 zł", Keywords: []string{"Bosch", "Części", "Hamulce"},
	}}}
	for name, c := range map[string]struct{ feed, encoding string }{
		"RSS":                  {feed: rss},
		"Atom":                 {feed: atomFeed},
		"tab-separated":        {feed: tsv},
		"Ceneo":                {feed: `<?xml version="1.1"?><offers>` + ceneoOffer + `</offers>`},
		"Ceneo with groups":    {feed: `<offers><group name="other">` + ceneoOffer + `</group><group name="books"/></offers>`},
		"gzip":                 {feed: gzipped(t, rss)},
		"a warning above it":   {feed: "\nWarning: <b>x</b> in feed.php\n" + rss},
		"UTF-16":               {feed: encode(t, utf16, strings.Replace(rss, "UTF-8", "UTF-16", 1))},
		"a declared code page": {feed: encode(t, charmap.ISO8859_2, strings.Replace(rss, "UTF-8", "ISO-8859-2", 1))},
		"a named code page":    {encode(t, charmap.Windows1250, strings.Replace(rss, "UTF-8", "ISO-8859-1", 1)), "windows-1250"},
	} {
		got, skipped, err := collect(iotest.OneByteReader(strings.NewReader(c.feed)), c.encoding)
		if err != nil || skipped != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v, %v", name, got, skipped, err)
		}
	}
}

func TestAFeedCutAnywhereIsAnError(t *testing.T) {
	for _, feed := range []string{rss, atomFeed, "<offers>" + ceneoOffer + "</offers>", gzipped(t, rss), gzipped(t, tsv)} {
		for size := range len(feed) {
			_, _, err := collect(strings.NewReader(feed[:size]), "")
			if err == nil || size > 150 && !errors.Is(err, adfile.ErrCutOff) {
				t.Fatalf("cut after %q: %v", feed[max(0, size-30):size], err)
			}
		}
	}
	if _, _, err := collect(strings.NewReader(tsv+"A2\tTarcze\tDobre\thttps://s.p"), ""); !errors.Is(err, adfile.ErrCutOff) {
		t.Errorf("a cut row: %v", err)
	}
	for _, feed := range []string{tsv, rssHead + rssItem} {
		if _, _, err := collect(io.MultiReader(strings.NewReader(feed), iotest.ErrReader(io.ErrClosedPipe)), ""); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("a broken download: %v", err)
		}
	}
}

func TestFeedsThatAreRefused(t *testing.T) {
	damaged := []byte(gzipped(t, rss))
	damaged[len(damaged)-6]++
	for _, c := range []struct{ feed, want string }{
		{"<!doctype html><html><body>Not found", "not a product feed"},
		{`{"products": []}`, "not a product feed"},
		{"<offers><offer><id>1</id></offer></offers>", "not a product feed"},
		{"Our feed\nid\tlabel\tlink\n1\tOil\thttps://a.example/\n", "line 2 has no title column"},
		{"PK\x03\x04", "ZIP"},
		{zipped(t, "a.xml", rss, "b.xml", rss), "holds 2 files"},
		{"Handle,Title\nmug,Mug\n", "give the shop's address"},
		{string(damaged), "damaged"},
		{encode(t, charmap.Windows1250, rss), "line 3 is not UTF-8"},
		{encode(t, charmap.Windows1250, tsv), "line 2 is not UTF-8"},
		{`<?xml version="1.0" encoding="klingon"?><rss/>`, "not an encoding"},
		{rssHead + "<item><title>a < b</title></item>" + rssTail, "line 2 is not valid XML"},
		{rssHead + strings.Repeat("<a>", 100_000), "nested more than"},
		{rssHead + "<item><title>" + strings.Repeat("a", 3<<20), "limit of 2 MB"},
	} {
		if _, _, err := collect(strings.NewReader(c.feed), ""); market.CodeOf(err) != market.Invalid || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %q", c.feed, err, c.want)
		}
	}
}

// readOne reads a tab-separated feed of one product with further columns.
func readOne(t *testing.T, columns, cells string) adfile.Product {
	t.Helper()
	products, skipped, err := collect(strings.NewReader("id\ttitle\tlink\t"+columns+"\n1\ta\thttps://s.pl\t"+cells+"\n"), "")
	if len(products) != 1 {
		t.Fatalf("%q: %v, %v", cells, skipped, err)
	}
	return products[0]
}

func TestPriceTags(t *testing.T) {
	for cells, want := range map[string]string{
		"129 PLN":          "129,00 zł",
		"1234567.5 USD":    "$1,234,567.50",
		"GBP 9.990000":     "£9.99",
		"15,00 EUR":        "15,00 €",
		"15.00 CHF":        "15.00 CHF",
		"84.915":           "84.92",
		"42.41499999 PLN":  "42,41 zł",
		"５９．９９ PLN":        "59,99 zł",
		"0.00 PLN":         "",
		"10 PLN\t PLN":     "10,00 zł",
		"10 PLN\t0.00 PLN": "10,00 zł",
		"10 PLN\t8 PLN\t2027-03-01T00:00+0100/2027-03-10T14:00+0100": "8,00 zł",
		"10 PLN\t8 PLN\t2027-03-01T00:00+0100/2027-03-10T12:30+0100": "10,00 zł",
		"10 PLN\t8 PLN\t2027-03-10 / 2027-03-10":                     "8,00 zł",
		"10 PLN\t8 PLN\t2027-04-01/2027-04-10":                       "10,00 zł",
		"10 PLN\t8 PLN\tsoon":                                        "10,00 zł",
	} {
		if got := readOne(t, "price\tsale_price\tsale_price_effective_date", cells).Ad.PriceTag; got != want {
			t.Errorf("%q: got %q, want %q", cells, got, want)
		}
	}
}

func TestStock(t *testing.T) {
	for value, want := range map[string]bool{"": true, "In Stock": true, "out_of_stock": false, "preorder": false, "backorder": false} {
		if got := readOne(t, "availability", value).Status == adfile.Offered; got != want {
			t.Errorf("%q: got %v", value, got)
		}
	}
	for attributes, want := range map[string]bool{
		``: true, `avail="14"`: true, `avail="99" stock="10"`: true, `avail="99"`: false, `avail="1" stock="0"`: false, `avail="110"`: false,
	} {
		got, _, err := collect(strings.NewReader("<offers>"+strings.Replace(ceneoOffer, `avail="1"`, attributes, 1)+"</offers>"), "")
		if len(got) != 1 || (got[0].Status == adfile.Offered) != want {
			t.Errorf("%s: got %+v, %v", attributes, got, err)
		}
	}
}

func TestDescriptionsBecomeShortText(t *testing.T) {
	for description, want := range map[string]string{
		"Kabel <USB-C> dla a<b":                               "Kabel <USB-C> dla a<b",
		"R&D<script>x()</script><o:p></o:p>team":              "R&D team",
		`[vc_row][b]Nowy[/b] [2 szt.] [new][gallery ids="1"]`: "Nowy [2 szt.] [new]",
		`Opis <img src="https://s.pl/a`:                       "Opis",
		strings.Repeat("żółte, ", 100):                        strings.Repeat("żółte, ", 56) + "żółte…",
		strings.Repeat("輪", 500):                              strings.Repeat("輪", market.MaxBody-1) + "…",
	} {
		if got := readOne(t, "description", description).Ad.Body; got != want {
			t.Errorf("got %q (%d), want %q", got, utf8.RuneCountInString(got), want)
		}
	}
}

func TestABadProductIsSkippedAndNamed(t *testing.T) {
	products, skipped, err := collect(strings.NewReader("id\ttitle\tlink\tprice\tavailability\n"+
		"1\ta\t/relative\n\ta\thttps://s.pl\n3\ta\thttps://s.pl\tod 5 zł\n4\ta\thttps://s.pl\t\tmaybe\n5\ta\thttps://s.pl\t\t\textra\n6\ta\thttps://s.pl\n"), "")
	if err != nil || len(products) != 1 || products[0].Ad.Ref != "6" || len(skipped) != 5 {
		t.Fatalf("got %+v, %v, %v", products, skipped, err)
	}
	for i, field := range []string{"link", "id", "price", "availability", ""} {
		if skipped[i].Line != i+2 || skipped[i].Err.Field != field {
			t.Errorf("got %v, want a fault in %q", skipped[i], field)
		}
	}
}

func TestProductsComeBeforeTheFeedEnds(t *testing.T) {
	header, row, _ := strings.Cut(tsv, "\n")
	for head, item := range map[string]string{rssHead: rssItem, header + "\n": row} {
		n := 0
		for _, err := range adfile.Products(io.MultiReader(strings.NewReader(head), &copies{text: item, left: 1 << 30}), adfile.FeedOptions{Now: now}) {
			if err != nil {
				t.Fatal(err)
			}
			if n++; n == 5000 {
				break
			}
		}
		if n != 5000 {
			t.Errorf("got %d products", n)
		}
	}
}

// copies reads as left copies of its text.
type copies struct {
	text, rest string
	left       int
}

func (c *copies) Read(p []byte) (int, error) {
	if c.rest == "" {
		if c.left--; c.left < 0 {
			return 0, io.EOF
		}
		c.rest = c.text
	}
	n := copy(p, c.rest)
	c.rest = c.rest[n:]
	return n, nil
}

// BenchmarkProducts reports the largest heap seen while 100,000 products stream by.
func BenchmarkProducts(b *testing.B) {
	var peak uint64
	for b.Loop() {
		n := 0
		for _, err := range adfile.Products(io.MultiReader(strings.NewReader(rssHead), &copies{text: rssItem, left: 100_000}, strings.NewReader(rssTail)), adfile.FeedOptions{Now: now}) {
			if err != nil {
				b.Fatal(err)
			}
			if n++; n%1000 == 0 {
				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				peak = max(peak, memory.HeapInuse)
			}
		}
	}
	b.ReportMetric(float64(peak)/(1<<20), "peak-heap-MB")
}

func FuzzProducts(f *testing.F) {
	for _, feed := range []string{rss, atomFeed, "<offers>" + ceneoOffer + "</offers>", tsv} {
		f.Add(feed)
	}
	f.Fuzz(func(t *testing.T, feed string) {
		products, _, _ := collect(strings.NewReader(feed), "")
		for _, product := range products {
			if err := product.Ad.Validate(); err != nil || product.Ad.Ref == "" {
				t.Errorf("%+v: %v", product, err)
			}
		}
	})
}
