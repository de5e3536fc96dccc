package adfile_test

import (
	"archive/zip"
	"encoding/base64"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/trafny/trafny/internal/creative/adfile"
	"github.com/trafny/trafny/internal/market"
)

// zipped makes an archive of names and texts in turn.
func zipped(t *testing.T, files ...string) string {
	t.Helper()
	var packed strings.Builder
	w := zip.NewWriter(&packed)
	for file := range slices.Chunk(files, 2) {
		part, err := w.Create(file[0])
		if err == nil {
			_, err = io.WriteString(part, file[1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

// listed writes down a feed's products, one a line.
func listed(t *testing.T, feed string, layout market.FeedLayout) string {
	t.Helper()
	var lines []string
	for product, err := range adfile.Products(strings.NewReader(feed), adfile.FeedOptions{FeedLayout: layout, Now: now}) {
		switch ad := product.Ad; {
		case err != nil:
			lines = append(lines, err.Error())
		case product.Status != adfile.Offered:
			lines = append(lines, ad.Ref+" "+[]string{"", "adult", "upcoming", "withheld", "sold out"}[product.Status])
		default:
			lines = append(lines, strings.TrimRight(strings.Join([]string{ad.Ref, ad.Headline, ad.Body, ad.URL, ad.PictureURL, ad.PriceTag, strings.Join(ad.Keywords, ","), ad.Merchant}, "|"), "|"))
		}
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), "\u00a0", " ")
}

func TestFeedsOfOtherLayouts(t *testing.T) {
	const plain, mug = "id,title,link\n1,Mug,https://s.pl/1\n", "1|Mug||https://s.pl/1"
	bzipped, _ := base64.StdEncoding.DecodeString("QlpoOTFBWSZTWfjk63AAAAldgAAQAAWgEAACBu1OACAAMUyYmQZGFDNQeoB6mRAk9O8Qu52EwZeUxXrEAOl8XckU4UJD45OtwA==")
	shop := market.FeedLayout{ShopURL: "https://s.pl/", Currency: "PLN"}
	for name, c := range map[string]struct {
		feed   string
		layout market.FeedLayout
		want   string
	}{
		"ZIP":   {feed: zipped(t, "__MACOSX/._f.csv", "x", "f.csv", plain), want: mug},
		"bzip2": {feed: string(bzipped), want: mug},
		"xlsx":  {feed: workbook(t, nil, []any{"id", "title", "link"}, []any{1, "Mug", "https://s.pl/1"}), want: mug},
		"Awin": {feed: `merchant_deep_link,aw_deep_link,product_name,aw_product_id,merchant_category,search_price,merchant_name,currency,in_stock,stock_status,valid_from
https://s.pl/1,https://aw.example/1,Mug,1,Kitchen,9.5,Kubex,EUR,1,ships in 2 days,
https://s.pl/2,https://aw.example/2,Cup,2,Kitchen,9.5,Kubex,EUR,0,,
https://s.pl/3,https://aw.example/3,Jug,3,Kitchen,9.5,Kubex,EUR,1,,2027-05-01 00:00:00
`, want: "1|Mug||https://aw.example/1||9,50 €|Kitchen|Kubex\n2 sold out\n3 upcoming"},
		"Tradedoubler's XML": {feed: `<products><product><TDProductId>1</TDProductId><name>Mug</name><productUrl>https://td.example/1</productUrl><price>9</price>
<currency>PLN</currency><programName>Kubex</programName></product></products>`, want: "1|Mug||https://td.example/1||9,00 zł||Kubex"},
		"Shopify": {`Handle,Title,Body (HTML),Vendor,Type,Published,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,Image Src,Status
mug,Mug,<p>Big</p>,Kubex,Kitchen,TRUE,shopify,0,deny,10.00,,active
mug,,,,,,shopify,3,deny,12.00,https://s.pl/m.jpg,
mug,,,,,,,,,,https://s.pl/n.jpg,
cup,Cup,,,,TRUE,shopify,0,deny,10.00,,active
jug,Jug,,,,TRUE,,0,deny,10.00,,draft
`, shop, "mug|Mug|Big|https://s.pl/products/mug|https://s.pl/m.jpg|12,00 zł|Kubex,Kitchen\ncup sold out\njug withheld"},
		"WooCommerce": {`ID,Type,SKU,Name,Published,Short description,Description,Date sale price ends,In stock?,Sale price,Regular price,Categories,Images,External URL
1,simple,A,Mug,1,,Big\nand red,2027-03-01 23:59:59,1,8,10,"Home > Kitchen, Gifts","https://s.pl/m.jpg, https://s.pl/n.jpg",
2,variation,B,Mug - red,1,,,,1,,10,,,
3,simple,C,Cup,'-1,,,,1,,10,,,
4,simple,D,Jug,1,,,,backorder,,10,,,
`, shop, "1|Mug|Big and red|https://s.pl/?p=1|https://s.pl/m.jpg|10,00 zł|Home,Kitchen,Gifts\n3 withheld\n4 sold out"},
		"chosen columns": {"Cennik;\nKod;Nazwa;Towar;Strona;Cena;Brutto;Stan\n1;x;Mug;s.pl/1;8;9,84;4\n2;x;Cup;s.pl/2;8;9,84;0\n",
			market.FeedLayout{Columns: map[string]string{"id": "Kod", "title": "towar", "link": "Strona", "price": "Brutto", "availability": "Stan"}}, mug + "||9.84\n2 sold out"},
		"a cut letter": {feed: plain + "2,Ma\xc5,https://s.pl/2\n", want: mug + "\nline 3, product \"2\": the text holds bytes that are not UTF-8"},
	} {
		if got := listed(t, c.feed, c.layout); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestGoogleMerchantsLimitingAttributes(t *testing.T) {
	const offered = "1|Phone||https://s.pl/1"
	for attributes, want := range map[string]string{
		`<g:adult>yes</g:adult>`:   "1 adult",
		`<g:adult>FALSE</g:adult>`: offered + "||1,00 zł",
		`<g:pause>all</g:pause>`:   "1 withheld",
		`<g:excluded_destination>Free_listings</g:excluded_destination><g:excluded_destination>Display Ads</g:excluded_destination>`: "1 withheld",
		`<g:excluded_destination>Shopping_ads</g:excluded_destination>`:                                                              "1 withheld",
		`<g:excluded_destination>Local_inventory_ads</g:excluded_destination>`:                                                       offered + "||1,00 zł",
		`<g:expiration_date>2027-03-09</g:expiration_date>`:                                                                          "1 withheld",
		`<g:expiration_date>2027-03-10</g:expiration_date>`:                                                                          offered + "||1,00 zł",
		`<g:installment><g:months>24</g:months><g:amount>99 PLN</g:amount></g:installment>`:                                          offered,
		`<g:subscription_cost>month:24:99.00 PLN</g:subscription_cost>`:                                                              offered,
		`<g:installment><g:months/><g:amount>0.00 PLN</g:amount></g:installment>`:                                                    offered + "||1,00 zł",
		`<g:ads_redirect>https://t.example/?k={keyword}&amp;amp;u={lpurl}</g:ads_redirect>`:                                          "1|Phone||https://t.example/?k=&u=https%3A%2F%2Fs.pl%2F1||1,00 zł",
	} {
		feed := rssHead + `<item><g:id>1</g:id><title>Phone</title><link>https://s.pl/1</link><g:price>1.00 PLN</g:price>` + attributes + `</item>` + rssTail
		if got := listed(t, feed, market.FeedLayout{}); got != want {
			t.Errorf("%s: got %q, want %q", attributes, got, want)
		}
	}
}
