package market

import "slices"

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

// KeepSensitive adds the sensitive subjects of a crawl, if there was one: a publisher's own text never clears them.
func (p *Profile) KeepSensitive(crawled *Profile) {
	if crawled != nil {
		p.Sensitive = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.Sensitive, crawled.Sensitive))))
	}
}
