package adfile

import (
	"bytes"
	"cmp"
	"io"
	"iter"
	"regexp"
	"strings"
	"time"
	"unicode"

	xunicode "golang.org/x/text/encoding/unicode"

	"github.com/trafny/trafny/internal/market"
)

// MaxFeedSize bounds a feed once it is unpacked, in bytes.
const MaxFeedSize = 2 << 30

// The errors that end a feed, beside those of its reader and those that name a line.
var (
	ErrCutOff  = market.Invalidf("file", "the file is cut off before its end")
	ErrNotFeed = market.Invalidf("file", "this is not a product feed: use Google Merchant's RSS or Atom, Ceneo's XML, or a table with a header")
)

// FeedOptions say how a feed is read.
type FeedOptions struct {
	// Encoding names a legacy code page. It may be empty.
	Encoding string
	market.FeedLayout
	// Now decides which prices hold and which offers have ended. A date with no offset is in its zone.
	Now time.Time
	// OnHeader, if set, is given the names of a table's columns, even if the table is then refused.
	OnHeader func([]string)
}

// Status says whether a product may run and, if not, why.
type Status int

// The statuses. Of several that apply, a product has the last.
const (
	Offered Status = iota
	// Adult products are offered, but for adults only.
	Adult
	// Upcoming products are offered from a later date.
	Upcoming
	// Withheld products are paused, unpublished, expired or kept from ads by the shop.
	Withheld
	OutOfStock
)

// Product is one product of a feed.
type Product struct {
	// Ad has the product's id as its Ref. It is valid, and has more than that, only if the product is Offered or Adult.
	Ad     market.Ad
	Status Status
}

// Products streams a product feed in constant memory. A ZIP archive or a workbook must be given as a Source.
// A *SkippedError stands for one bad product, and the stream goes on. Any other error is
// the last thing yielded, and means that the products before it are not the whole feed.
// An id that the feed repeats is yielded again.
func Products(r io.Reader, options FeedOptions) iter.Seq2[Product, error] {
	return func(yield func(Product, error) bool) {
		var damage textDamage
		stopped := false
		err := readFeed(r, options, func(e *entry) bool {
			damage.count(e)
			stopped = !yield(e.product(options))
			return !stopped
		})
		if err == nil && damage.isCodePage() {
			err = &NotUTF8Error{Line: damage.firstLine}
		}
		if err != nil && !stopped {
			yield(Product{}, explainPacking(err))
		}
	}
}

// textDamage tells a few texts that were cut inside a letter, which cost only their products, from a whole feed in a legacy code page.
type textDamage struct {
	products, broken, firstLine int
	soundLetters                bool
}

func (d *textDamage) count(e *entry) {
	d.products++
	title, description := e.values[titleField], e.values[descriptionField]
	beyondASCII := func(r rune) bool { return r > unicode.MaxASCII }
	if isBroken(title) || isBroken(description) {
		d.broken, d.firstLine = d.broken+1, cmp.Or(d.firstLine, e.line)
	} else if !d.soundLetters {
		d.soundLetters = strings.ContainsFunc(title, beyondASCII) || strings.ContainsFunc(description, beyondASCII)
	}
}

func (d *textDamage) isCodePage() bool {
	return !d.soundLetters && (d.broken > 1 || d.broken == d.products) && d.broken*20 > d.products
}

// isBroken reports whether decoding found bytes in a text that are no letter.
func isBroken(text string) bool { return strings.Contains(text, "\ufffd") }

var (
	// xmlStart finds where XML begins. A shop's PHP often prints its warnings first.
	xmlStart    = regexp.MustCompile(`<\?xml\s+version|<(rss|feed|offers|products)[\s>]`)
	phpWarning  = regexp.MustCompile(`^(PHP )?(Warning|Notice|Deprecated|Strict Standards): `)
	xmlEncoding = regexp.MustCompile(`<\?xml\s+version[^>]*encoding\s*=\s*["']([^"']*)`)
)

// readFeed passes each entry to emit. It returns nil at the feed's end, or as soon as emit returns false.
func readFeed(r io.Reader, options FeedOptions, emit func(*entry) bool) error {
	text, book, err := unpack(r, MaxFeedSize, market.Invalidf("file", "the feed is larger than %d GB", MaxFeedSize>>30))
	if err != nil {
		return err
	}
	columns := tableColumns{options.Columns}
	if book != nil {
		t, err := book.openTable(columns.count, completeHeader)
		if err != nil {
			return err
		}
		defer t.close()
		return readTableFeed(t, columns, options, emit)
	}
	text, head, err := peekHead(text)
	if err != nil {
		return err
	}
	encoding := options.Encoding
	// A declaration that can be read without decoding is not in UTF-16, whatever it says.
	if declared := xmlEncoding.FindSubmatch(head); encoding == "" && declared != nil && looksLikeXML(head) && !bytes.HasPrefix(bytes.ToLower(declared[1]), []byte("utf")) {
		encoding = string(declared[1])
	}
	if text, err = decode(text, encoding); err != nil {
		return err
	}
	if text, head, err = peekHead(xunicode.UTF8.NewDecoder().Reader(text)); err != nil {
		return err
	}
	if looksLikeXML(head) {
		return readXMLFeed(text, head, emit)
	}
	t, err := openTable(text, columns.count)
	if err != nil {
		return err
	}
	return readTableFeed(t, columns, options, emit)
}

func looksLikeXML(head []byte) bool {
	head = bytes.TrimSpace(head)
	return bytes.HasPrefix(head, []byte("<")) || phpWarning.Match(head) && xmlStart.Match(head)
}
