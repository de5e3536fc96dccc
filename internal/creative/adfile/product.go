package adfile

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/trafny/trafny/internal/market"
)

// The limits of the keywords that a product gets from its brand and categories.
const (
	maxKeywords      = 20
	maxKeywordLength = 100
)

// inStock reads the values of availability, folded. A feed that gives none lists what it sells.
var inStock = map[string]bool{
	"": true, "instock": true, "limitedavailability": true, "availablefororder": true, "available": true, "wmagazynie": true, "dostepny": true, "dostepne": true, "nastanie": true,
	"outofstock": false, "preorder": false, "backorder": false, "onbackorder": false, "buildtoorder": false, "discontinued": false, "soldout": false,
	"unavailable": false, "notavailable": false, "notinstock": false, "niedostepny": false, "niedostepne": false, "brak": false, "wyprzedany": false, "brakwmagazynie": false,
}

// entry is a product as a feed of any format gives it.
type entry struct {
	line   int
	values [fieldCount]string
	ranks  [fieldCount]int
	// categories are paths such as "Parts > Brakes".
	categories []string
	// dotIsDecimal says that 84.915 is a price that was not rounded. anyAvailability takes words that are not known for "in stock".
	dotIsDecimal, anyAvailability bool
	// soldOut and unpublished are what a format says in its own way.
	soldOut, unpublished bool
	fault                error
}

// set keeps the best-ranked value of a field that is not blank, and every value of one that may repeat.
func (e *entry) set(column feedColumn, value string) {
	switch f, value := column.field, strings.TrimSpace(value); {
	case value == "":
	case f == categoryField:
		e.categories = append(e.categories, plainText(value))
	case f == excludedField, f == paymentsField:
		e.values[f] += " " + value
	case e.values[f] == "" || column.rank < e.ranks[f]:
		e.values[f], e.ranks[f] = value, column.rank
	}
}

func (e *entry) text(f productField) string { return oneLine(e.values[f]) }

// product returns the entry as an ad, or a *SkippedError.
func (e *entry) product(options FeedOptions) (Product, error) {
	product := Product{Ad: market.Ad{Ref: e.text(idField)}}
	expires, err := e.moment(expirationField, "expiration_date", options.Now, true)
	if err == nil {
		product.Status, err = e.status(options.Now, expires)
	}
	if err == nil && product.Status <= Adult {
		err = e.fillAd(&product.Ad, options, expires)
	}
	if err := cmp.Or(e.fault, market.CheckRequiredLine("id", product.Ad.Ref, 200), err); err != nil {
		return Product{}, &SkippedError{Line: e.line, Ref: product.Ad.Ref, Err: userError(err)}
	}
	return product, nil
}

// moment reads a field's date, or returns the zero time if it has none.
func (e *entry) moment(f productField, name string, now time.Time, isEnd bool) (time.Time, error) {
	// Shops' databases write a missing date as zeros.
	if strings.Trim(e.values[f], "0-: ") == "" {
		return time.Time{}, nil
	}
	moment, err := parseMoment(e.text(f), now.Location(), isEnd)
	return moment, inField(name, err)
}

// inField says which field an error, if there is one, is about.
func inField(name string, err error) error {
	if err == nil {
		return nil
	}
	fault := *userError(err)
	fault.Field = name
	return &fault
}

func (e *entry) status(now, expires time.Time) (Status, error) {
	available, err := e.available()
	if err != nil || !available {
		return OutOfStock, err
	}
	pause, excluded := fold(e.values[pauseField]), fold(e.values[excludedField])
	if e.unpublished || pause != "" && !noWords[pause] || noWords[fold(e.values[forSaleField])] || !expires.IsZero() && !now.Before(expires) ||
		strings.Contains(excluded, "display") || strings.Contains(strings.ReplaceAll(excluded, "localshopping", ""), "shoppingads") || excluded == "shopping" {
		return Withheld, nil
	}
	from, err := e.moment(validFromField, "valid_from", now, false)
	switch adult := fold(e.values[adultField]); {
	case from.After(now):
		return Upcoming, err
	case adult != "" && !noWords[adult]:
		return Adult, err
	}
	return Offered, err
}

func (e *entry) available() (bool, error) {
	flag := e.text(inStockField)
	if said, known := inStock[fold(flag)]; e.soldOut || known && !said || noWords[fold(flag)] || isNoStock(flag) || yesWords[fold(e.values[preorderField])] {
		return false, nil
	}
	text := e.text(availabilityField)
	key := fold(text[strings.LastIndexByte(text, '/')+1:]) // schema.org's values are addresses
	available, known := inStock[key]
	switch {
	case known:
		return available, nil
	case noWords[key], isNoStock(text):
		return false, nil
	case yesWords[key], strings.Trim(key, "0123456789") == "", e.anyAvailability:
		return true, nil
	}
	return false, market.Invalidf("availability", "%.40q is not in_stock, out_of_stock, preorder or backorder", text)
}

// isNoStock reports whether a count of items is given, and is zero or less.
func isNoStock(count string) bool {
	count = strings.TrimPrefix(count, "'")
	return count != "" && (strings.Trim(count, "0.,") == "" || len(count) > 1 && count[0] == '-')
}

func (e *entry) fillAd(ad *market.Ad, options FeedOptions, expires time.Time) (err error) {
	ad.Headline = cutAtWord(plainText(withoutSourceType(e.values[titleField])), market.MaxHeadline)
	ad.Body = cutAtWord(plainText(withoutShortcodes(withoutSourceType(e.values[descriptionField]))), market.MaxBody)
	ad.URL, ad.Keywords = e.address(linkField), e.keywords()
	ad.Merchant = cutAtWord(plainText(e.values[merchantField]), maxAdvertiserName)
	if redirect := e.text(redirectField); redirect != "" {
		if strings.HasPrefix(redirect, "{") {
			redirect = strings.NewReplacer("{lpurl}", ad.URL, "{unescapedlpurl}", ad.URL).Replace(redirect)
		}
		e.values[redirectField] = strings.NewReplacer("{lpurl}", url.QueryEscape(ad.URL), "{escapedlpurl}", url.QueryEscape(ad.URL), "{unescapedlpurl}", ad.URL).Replace(redirect)
		ad.URL = e.address(redirectField)
	}
	// A bad picture costs the ad only its picture.
	if picture := e.address(imageField); picture != "" {
		if _, err := market.ParseWebURL("image", picture); err == nil {
			ad.PictureURL = picture
		}
	}
	if isBroken(ad.Headline) || isBroken(ad.Body) || isBroken(ad.URL) {
		return market.Invalidf("", "the text holds bytes that are not UTF-8")
	}
	if err := ad.Validate(); err != nil {
		field := userError(err).Field
		return inField(cmp.Or(map[string]string{"headline": "title", "body": "description", "url": "link"}[field], field), err)
	}
	if ad.PriceTag, ad.Schedule, err = e.prices(options); err != nil || expires.IsZero() {
		return err
	}
	ad.Schedule = slices.DeleteFunc(ad.Schedule, func(change market.ProductChange) bool { return !change.At.Before(expires) })
	ad.Schedule = append(ad.Schedule, market.ProductChange{At: expires.UTC(), Ends: true})
	return nil
}

// escapedAmpersand is what is left of an address that a shop escaped once too often.
var escapedAmpersand = regexp.MustCompile(`&(amp;|#0?38;)+`)

func (e *entry) address(f productField) string {
	text := e.text(f)
	if strings.Contains(text, ";") {
		text = escapedAmpersand.ReplaceAllString(text, "&")
	}
	if text == "" {
		return ""
	}
	return webAddress(withoutValueTrack(text))
}

// withoutSourceType takes the words out of Google's structured_title or structured_description, as XML or a table gives it.
func withoutSourceType(text string) string {
	if _, content, ok := strings.Cut(text, "<content>"); ok {
		content, _, _ = strings.Cut(content, "</content>")
		return content
	}
	for _, source := range []string{"trained_algorithmic_media:", "default:", ":"} {
		if content, ok := strings.CutPrefix(text, source); ok && (source != ":" || strings.HasPrefix(content, `"`)) {
			return strings.Trim(content, `" `)
		}
	}
	return text
}

// keywords returns the brand and each level of the categories, but not a category that is given by its number.
func (e *entry) keywords() []string {
	var keywords []string
	for _, word := range splitList(plainText(e.values[brandField])+">"+strings.Join(e.categories, ">"), ">|") {
		word = cutAtWord(word, maxKeywordLength)
		repeated := slices.ContainsFunc(keywords, func(earlier string) bool { return strings.EqualFold(earlier, word) })
		if !repeated && strings.Trim(word, "0123456789") != "" && !isBroken(word) && len(keywords) < maxKeywords {
			keywords = append(keywords, word)
		}
	}
	return keywords
}
