package catalog

import (
	"hash/maphash"
	"net/url"
	"slices"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/match/words"
)

// TitleVerdict is what the title that a reader's browser shows says of a page. It holds a hash of the title, and none of its words.
type TitleVerdict uint64

const (
	titleSensitive TitleVerdict = 1 << iota
	titleChanged
	titleFlags = titleSensitive | titleChanged
)

// Sensitive reports whether the title points to a sensitive subject that the page is not known to have.
func (v TitleVerdict) Sensitive() bool { return v&titleSensitive != 0 }

// Changed reports whether the title is so unlike the one that was read that the page must have changed.
func (v TitleVerdict) Changed() bool { return v&titleChanged != 0 }

var titleSeed = maphash.MakeSeed()

// maxTitle, in bytes, is more than the tag sends. The rest of a longer title is not looked at.
const maxTitle = 1200

// JudgeTitle takes a title as it stands in a query. Nearly all of a page's readers send the same one, so the page keeps the last verdict.
func (c *Catalog) JudgeTitle(page *Page, escaped string) TitleVerdict {
	if escaped == "" {
		return 0
	}
	verdict := TitleVerdict(maphash.String(titleSeed, escaped)) &^ titleFlags
	if kept := TitleVerdict(page.title.Load()); kept&^titleFlags == verdict {
		return kept
	}
	title, err := url.QueryUnescape(escaped)
	if err != nil {
		title = escaped // its plain words still count
	}
	title = words.Cut(title, maxTitle)
	if slices.ContainsFunc(c.config.Matcher.Title(title), func(subject string) bool { return !slices.Contains(page.Profile.Sensitive, subject) }) {
		verdict |= titleSensitive
	}
	whole := c.Whole(page, c.config.Now())
	if whole == nil {
		return verdict
	}
	if whole.Context == market.ContextPage && retitled(whole.Record.Crawled, title, verdict.Sensitive()) {
		verdict |= titleChanged
	}
	whole.title.Store(uint64(verdict))
	return verdict
}

// retitled allows for a site's name beside the title, and for a title that differs from the heading but is made of the page's words.
func retitled(read *market.Profile, title string, sensitive bool) bool {
	var stems []uint32
	for _, word := range words.Split(title) {
		stems = append(stems, words.Stem(word.Text, read.Language))
	}
	slices.Sort(stems)
	newWords, keptShare := 0, float32(0)
	for _, stem := range slices.Compact(stems) {
		if _, known := slices.BinarySearch(read.Words, stem); !known && stem != 0 {
			newWords++
		}
		weight := float32(read.Term(stem).Title) / market.TermScale
		keptShare += weight * weight
	}
	return sensitive && newWords > 0 || keptShare < 0.5 && newWords > 1
}
