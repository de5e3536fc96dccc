package topic

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/words"
)

// Matcher makes profiles. It is safe for concurrent use.
type Matcher struct {
	set             *Set
	english, polish func() *lexicon
	space           atomic.Pointer[space]
}

// NewMatcher returns a matcher that goes by terms. Each language's terms are prepared on first use.
func NewMatcher(set *Set) *Matcher {
	return &Matcher{
		set:     set,
		english: sync.OnceValue(func() *lexicon { return newLexicon(set, words.English) }),
		polish:  sync.OnceValue(func() *lexicon { return newLexicon(set, words.Polish) }),
	}
}

// Prepare does now what the first texts would otherwise wait for.
func (m *Matcher) Prepare() {
	m.english()
	m.polish()
	words.PolishLemma("gotowe")
}

// Set returns the matcher's topics.
func (m *Matcher) Set() *Set { return m.set }

// Version names the topic files and the model in use. Every profile carries it.
func (m *Matcher) Version() string { return m.version(m.UsesModel()) }

const byModel = "+model"

func (m *Matcher) version(model bool) string {
	if model {
		return m.set.digest + byModel
	}
	return m.set.digest
}

// Stale reports whether a profile of the given version should be made again.
func (m *Matcher) Stale(version string) bool {
	return version != m.Version() && version != m.version(true)
}

// Analysis is a profile with its reasons.
type Analysis struct {
	market.Profile
	// Evidence has an entry for each of Profile.Topics.
	Evidence []Evidence
	// SensitiveEvidence has an entry for each of Profile.Sensitive.
	SensitiveEvidence []Evidence
}

// ByModel reports whether the model took part in the analysis.
func (a *Analysis) ByModel() bool { return strings.HasSuffix(a.Version, byModel) }

// Evidence is what in a text speaks for a topic.
type Evidence struct {
	Words   []string
	Passage string
}

// Page analyses a page.
func (m *Matcher) Page(content market.Content) Analysis {
	lead := words.Split(content.Title + ".\n" + content.Stressed)
	body := words.Split(content.Text + ".\n" + content.Summary)
	language := words.Language(slices.Concat(lead, body), content.Language)
	analysis := m.analyse(lead, body, language, m.space.Load().cosines(content.Title+" "+content.Text))
	analysis.Words = words.Index(slices.Concat(lead, body), language)
	return analysis
}

// Ad analyses an ad.
func (m *Matcher) Ad(ad *market.Ad) Analysis {
	return m.ad(ad, m.space.Load().cosines(ad.Headline+" "+ad.Body))
}

// AdByTerms analyses an ad without the model, which is hundreds of times as quick.
func (m *Matcher) AdByTerms(ad *market.Ad) Analysis { return m.ad(ad, nil) }

func (m *Matcher) ad(ad *market.Ad, cosines []float64) Analysis {
	lead, body := words.Split(ad.Headline+".\n"+strings.Join(ad.Keywords, ", ")), words.Split(ad.Body)
	analysis := m.analyse(lead, body, cmp.Or(ad.Language, words.Language(slices.Concat(lead, body), "")), cosines)
	if len(ad.Topics) > 0 {
		analysis.Topics, analysis.Evidence = Declared(ad.Topics).Topics, make([]Evidence, len(ad.Topics))
	}
	return analysis
}

// URL returns the profile of the words in an address's path and query.
func (m *Matcher) URL(address string) market.Profile {
	u, err := url.Parse(address)
	if err != nil {
		return market.Profile{}
	}
	query, _ := url.QueryUnescape(u.RawQuery)
	text := words.Split(u.Path + " . " + query)
	profile := m.analyse(text, nil, "", nil).Profile
	profile.Words = words.Index(text, "")
	return profile
}

func (m *Matcher) analyse(lead, body []words.Word, language string, cosines []float64) Analysis {
	var hits []hit
	if language != words.Polish {
		hits = m.english().find(m.english().find(hits, lead, 2), body, 1)
	}
	if language == words.Polish || language == "" {
		hits = m.polish().find(m.polish().find(hits, lead, 2), body, 1)
	}
	analysis := Analysis{Profile: market.Profile{Version: m.version(cosines != nil), Language: language}}
	if len(hits) == 0 && cosines == nil {
		return analysis
	}
	sums, areaSums := make([]float64, m.set.Len()), make([]float64, len(m.set.areas))
	for _, h := range hits {
		for _, v := range h.term.votes {
			part := float64(v.weight) * (1 + math.Log(float64(h.count)))
			sums[v.topic] += part
			areaSums[m.set.areaOf[v.topic]] += part
		}
		if h.term.name {
			analysis.Names = append(analysis.Names, words.Hash(h.key))
		}
	}
	slices.Sort(analysis.Names)
	total := 0.0
	for n := range sums {
		sums[n] = math.Pow(1+sums[n]+0.15*areaSums[m.set.areaOf[n]], 4)
		if cosines != nil {
			sums[n] *= math.Exp(10 * cosines[n])
		}
		total += sums[n]
	}
	for n, odds := range sums {
		if weight := float32(odds / total); weight >= leastWeight {
			analysis.Topics = append(analysis.Topics, market.TopicWeight{ID: m.set.topics[n].ID, Weight: weight})
		}
	}
	analysis.Topics = strongest(analysis.Topics)
	for _, t := range analysis.Topics {
		var evidence Evidence
		for _, h := range hits {
			if len(evidence.Words) < 8 && slices.ContainsFunc(h.term.votes, func(v vote) bool { return v.topic == m.set.numbers[t.ID] }) {
				evidence.Words = append(evidence.Words, h.text)
			}
		}
		analysis.Evidence = append(analysis.Evidence, evidence)
	}
	return analysis
}
