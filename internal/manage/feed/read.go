package feed

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/trafny/trafny/internal/crawl/fetch"
	"github.com/trafny/trafny/internal/creative/adfile"
	"github.com/trafny/trafny/internal/manage/core"
	"github.com/trafny/trafny/internal/market"
)

// fileHosts keep files for anyone, so a shop's export that comes from one says nothing of the shop's address.
var fileHosts = []string{"google.com", "googleapis.com", "googleusercontent.com", "dropbox.com", "dropboxusercontent.com", "amazonaws.com", "githubusercontent.com", "cdn.shopify.com"}

// shopOf returns the origin of a feed's address, if that can be its shop's.
func shopOf(source string) string {
	u, err := url.Parse(source)
	if err != nil || u.Host == "" || slices.ContainsFunc(fileHosts, func(host string) bool { return strings.HasSuffix("."+u.Hostname(), "."+host) }) {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// download copies a feed to a temporary file, and returns a digest of its bytes.
func download(ctx context.Context, feed *market.Feed, client *fetch.Client) (*adfile.TempFile, string, error) {
	source, err := openFeed(ctx, feed, client)
	if err != nil {
		return nil, "", err
	}
	defer source.Close()
	sum := sha256.New()
	file, err := adfile.NewTempFile(io.TeeReader(source, sum), adfile.MaxFeedSize)
	return file, string(sum.Sum(nil)), err
}

func openFeed(ctx context.Context, feed *market.Feed, client *fetch.Client) (io.ReadCloser, error) {
	if IsFileFeed(feed.Source) {
		file, err := os.Open(feed.Source)
		if err != nil {
			return nil, market.Invalidf("file", "the feed's file cannot be read: %v", err)
		}
		return file, nil
	}
	response, err := client.Open(ctx, fetch.Request{URL: feed.Source, Trusted: feed.Trusted, MaxBytes: adfile.MaxFeedSize, Timeout: feedDownloadTime})
	if err != nil {
		return nil, err
	}
	if err := response.Err(); err != nil {
		response.Body.Close()
		return nil, err
	}
	return response.Body, nil
}

// build names the program, since another one may read the same file differently.
var build = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.String()
	}
	return ""
})

// settingsOf writes down all but the file that decides what a feed's products are.
func settingsOf(feed *market.Feed) string {
	return fmt.Sprintln(feed.Encoding, feed.FeedLayout, feed.AllowAdult, feed.Trusted, feed.Review == market.Approved)
}

func digestOf(feed *market.Feed, fileSum string) string {
	return hex.EncodeToString(core.Digest(fileSum + settingsOf(feed) + build()))
}

// reading is a feed that was read to its end. Its products wait on disk, so that a fault anywhere in the file changes none of them.
type reading struct {
	counts market.FeedCounts
	header []string
	// digest is empty if the same file would give other products later.
	digest   string
	products []spooled
	spool    *os.File
}

// spooled is where a product's JSON stands in the spool.
type spooled struct {
	id     market.ID
	offset int64
	size   int
}

// spooledAd is all that a feed gives of an ad.
type spooledAd struct {
	Ref, Headline, Body, URL, PictureURL, PriceTag, Merchant string
	Keywords                                                 []string
	Schedule                                                 market.Schedule
}

func spooledAdOf(ad *market.Ad) spooledAd {
	return spooledAd{ad.Ref, ad.Headline, ad.Body, ad.URL, ad.PictureURL, ad.PriceTag, ad.Merchant, ad.Keywords, ad.Schedule}
}

// applyTo changes what the feed gives, and nothing else.
func (p *spooledAd) applyTo(ad *market.Ad) {
	ad.Ref, ad.Headline, ad.Body, ad.URL, ad.PictureURL = p.Ref, p.Headline, p.Body, p.URL, p.PictureURL
	ad.PriceTag, ad.Merchant, ad.Keywords, ad.Schedule = p.PriceTag, p.Merchant, p.Keywords, p.Schedule
}

func (r *reading) load(product spooled) (ad spooledAd, err error) {
	record := make([]byte, product.size)
	if _, err = r.spool.ReadAt(record, product.offset); err == nil {
		err = json.Unmarshal(record, &ad)
	}
	if err != nil {
		err = fmt.Errorf("read a product back from the temporary file: %w", err)
	}
	return ad, err
}

func (r *reading) close() {
	if r.spool != nil {
		r.spool.Close()
		os.Remove(r.spool.Name())
	}
}

// read parses a feed, once. Of two products with one id, the first counts. The reading must be closed, even after an error.
func (s *Service) read(ctx context.Context, feed *market.Feed, file *adfile.TempFile, r *reading) (err error) {
	if r.spool, err = os.CreateTemp("", "trafny-products-"); err != nil {
		return fmt.Errorf("make a temporary file for the products: %w", err)
	}
	options := adfile.FeedOptions{Encoding: feed.Encoding, FeedLayout: feed.FeedLayout, Now: s.core.Now(), OnHeader: func(header []string) { r.header = header }}
	options.ShopURL = cmp.Or(options.ShopURL, shopOf(feed.Source))
	w, counts, seen := bufio.NewWriterSize(r.spool, 256<<10), &r.counts, map[market.ID]bool{}
	var firstFault error
	var offset int64
	for product, err := range adfile.Products(file.Open(), options) {
		_, skipped := errors.AsType[*adfile.SkippedError](err)
		id := productID(feed.ID, product.Ad.Ref)
		if err == nil && product.Status <= adfile.Adult && seen[id] {
			skipped, err = true, market.Invalidf("id", "the id %.60q stands twice", product.Ad.Ref)
		}
		switch {
		case skipped:
			if counts.Skipped++; counts.Skipped <= keptSkipExamples {
				firstFault, counts.FirstSkipped = cmp.Or(firstFault, withPlace(err)), append(counts.FirstSkipped, s.inEachLanguage(withPlace(err)))
			}
		case err != nil || ctx.Err() != nil:
			return cmp.Or(err, ctx.Err())
		case product.Status == adfile.OutOfStock:
			counts.OutOfStock++
		case product.Status == adfile.Upcoming:
			counts.Withheld, r.digest = counts.Withheld+1, ""
		case product.Status == adfile.Withheld:
			counts.Withheld++
		case product.Status == adfile.Adult && !feed.AllowAdult:
			counts.Adult++
		case counts.Products == MaxFeedProducts:
			return market.Invalidf("file", "the feed has more than %d products in stock", MaxFeedProducts)
		default:
			if counts.Products, seen[id] = counts.Products+1, true; counts.Products > storedOf(feed, counts.Products) {
				continue
			}
			record, err := json.Marshal(spooledAdOf(&product.Ad))
			if err != nil {
				return fmt.Errorf("write down a product: %w", err)
			}
			_, _ = w.Write(record) // Flush returns its error
			r.products, offset = append(r.products, spooled{id, offset, len(record)}), offset+int64(len(record))
		}
	}
	switch err := w.Flush(); {
	case err != nil:
		return fmt.Errorf("write the products to a temporary file: %w", err)
	case counts.Products == 0 && counts.Skipped > counts.Listed():
		return market.Invalidf("file", "none of the feed's products can become an ad; the first: %v", firstFault)
	case counts.Listed() == 0:
		return market.Invalidf("file", "the feed lists no products")
	}
	return nil
}

// storedOf returns how many of a feed's products are stored.
func storedOf(feed *market.Feed, products int) int {
	if feed.Review != market.Approved {
		return min(products, sampleProducts)
	}
	return products
}

// withPlace puts where a skipped product stands into the part of its error that is translated.
func withPlace(err error) error {
	if skipped, ok := errors.AsType[*adfile.SkippedError](err); ok {
		return market.Invalidf("file", "line %d, product %.60q, %s: %v", skipped.Line, skipped.Ref, cmp.Or(skipped.Err.Field, "item"), skipped.Err)
	}
	return err
}
