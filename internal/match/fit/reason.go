package fit

import (
	"cmp"
	"slices"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/match/topic"
	"github.com/trafny/trafny/internal/match/words"
)

// Reason is why an ad suits a page, in terms that people can check.
type Reason struct {
	// Link is the pair of topics that joins them. It is zero if the topics had little part in the fit.
	topic.Link
	// Kind is what the ad sells, if that is a kind which the page calls for.
	Kind string
	// Words are those of the ad that the page shares, the most telling first.
	Words []string
}

// What counts as a reason: a topic fit, the page's call for a kind, and the product of a word's two weights.
const (
	tellingTopic = 0.2
	tellingKind  = 0.25
	tellingWord  = 0.012
	maxWords     = 3
)

// Explain gives the reason for an ad on a page. A profile holds no words, so they are sought in the ad's texts.
func Explain(set *topic.Set, page, ad *market.Profile, texts ...string) Reason {
	prepared := NewPage(set, page)
	defer prepared.Release()
	signs := prepared.Signs(new(NewAd(set, ad)))
	reason := Reason{Words: SharedWords(page, ad, texts...)}
	if signs.Topic >= tellingTopic {
		reason.Link = set.Explain(page, ad)
	}
	if signs.Apt+signs.Acceptable+signs.Cued >= tellingKind {
		reason.Kind = ad.MainKind()
	}
	return reason
}

// AppendTellingTerms appends the hashes of the terms behind Reason.Words, the most telling first. The page's other terms have no part in those words.
func AppendTellingTerms(hashes []uint32, page, ad *market.Profile) []uint32 {
	type telling struct {
		hash   uint32
		weight float32
	}
	shared := make([]telling, 0, 16)
	eachShared(page, ad, func(onPage, inAd market.Term) {
		if weight := float32(onPage.Text) * float32(inAd.Text) / (market.TermScale * market.TermScale); weight >= tellingWord {
			shared = append(shared, telling{inAd.Hash, weight})
		}
	})
	slices.SortStableFunc(shared, func(a, b telling) int { return cmp.Compare(b.weight, a.weight) })
	for _, term := range shared[:min(len(shared), maxWords)] {
		hashes = append(hashes, term.hash)
	}
	return hashes
}

// SharedWords returns Reason.Words alone.
func SharedWords(page, ad *market.Profile, texts ...string) []string {
	shared := AppendTellingTerms(make([]uint32, 0, maxWords), page, ad)
	if len(shared) == 0 {
		return nil
	}
	found := make([]string, len(shared))
	var room [48]words.Word
	for _, text := range texts {
		if !slices.Contains(found, "") {
			break
		}
		for _, word := range words.Append(room[:0], text) {
			if i := slices.Index(shared, words.Stem(word.Text, page.Language)); i >= 0 && found[i] == "" {
				found[i] = word.Text
			}
		}
	}
	return slices.DeleteFunc(found, func(word string) bool { return word == "" })
}

// Placeable reports whether enough is known of an ad for any page to get it: its topic, or what it sells.
func Placeable(set *topic.Set, ad *market.Profile) bool {
	if len(ad.Topics) == 0 {
		return false
	}
	aim, page := set.Aim(ad), topic.Declared([]string{ad.MainTopic()})
	return set.Reach(&page, nil).Fit(&aim) >= topic.Close || len(ad.Kinds) > 0 && ad.Kinds[0].Weight >= sureKind
}

// sureKind is the chance from which an ad's kind counts as known.
const sureKind = 0.6
