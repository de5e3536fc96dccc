package market

import (
	"slices"
	"time"
)

// Profile is what a page or an ad is about. It is all that matching needs, and holds none of the text.
type Profile struct {
	// Version names the topic files and the model that made the profile. One with another version is made again.
	Version string
	// Language is an ISO 639-1 code, or empty if it is not known.
	Language string
	// Topics come best first. Their weights add up to at most 1, and to less where the evidence is thin.
	Topics []TopicWeight
	// Sensitive lists the sensitive subjects of a page, such as "death-injury".
	Sensitive []string
	// Names are the sorted hashes of the makes, products and places that the text names.
	Names []uint32
	// Words are the sorted hashes that keyword targeting looks up. Only pages have them.
	Words []uint32
}

// TopicWeight is one topic of a profile.
type TopicWeight struct {
	ID     string
	Weight float32
}

// MainTopic returns the id of the best topic, or "".
func (p *Profile) MainTopic() string {
	if len(p.Topics) == 0 {
		return ""
	}
	return p.Topics[0].ID
}

// Context is a rung of the ladder: the source from which a decision knew the page's subject.
type Context string

// The rungs, best first.
const (
	ContextPushed  Context = "pushed"
	ContextPage    Context = "page"
	ContextCopy    Context = "copy"
	ContextOutside Context = "outside"
	ContextSection Context = "section"
	ContextSite    Context = "site"
	ContextURL     Context = "url"
	ContextNone    Context = "none"
)

// Ladder lists the rungs, best first. Signed offers hold positions in it, so it only grows at its end.
var Ladder = []Context{ContextPushed, ContextPage, ContextCopy, ContextOutside, ContextSection, ContextSite, ContextURL, ContextNone}

// Depth returns the rung's position in Ladder, or -1.
func (c Context) Depth() int { return slices.Index(Ladder, c) }

// Read reports whether the rung rests on the page's own text, so that its safety is known.
func (c Context) Read() bool { return c == ContextPushed || c == ContextPage || c == ContextCopy }

// Page is what serving needs to know of one URL.
type Page struct {
	ID     ID
	SiteID ID
	URL    string
	// AliasOf is the page that this one redirects to or names as canonical, whose profiles it uses.
	AliasOf ID
	// Crawled is the last good read, Pushed the text that the publisher sent, and Outside
	// the outside service's answer. Each is nil until it exists.
	Crawled, Pushed, Outside *Profile
	// Corrected are the topics that the publisher set in place of those found.
	Corrected []string
	// Failing is set while the latest attempt to read the page was blocked or failed.
	Failing bool
	// ReadAt is the time of the last good read.
	ReadAt time.Time
	// DueAt is the time from which an ad request should be reported to the crawler again.
	DueAt time.Time
}
